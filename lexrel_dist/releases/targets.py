"""A target of the nightly build: one job with its settings, and the files that these name."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from importlib import metadata
from typing import Any

from lexrel_dist.files.locations import Location
from lexrel_dist.nested import leaves
from lexrel_dist.releases.gates import Gates
from lexrel_dist.releases.records import Recipe, TargetRecord

# A value such as target:dive/vectors.txt stands for a file of an earlier target.
REFERENCE = "target:"
# These say where and how fast a job runs, not what it writes.
_NO_EFFECT = {"out", "store", "data_dir", "cluster", "batch_tokens", "checkpoint_seconds"}
_MAY_NAME_FILES = {
    *("calibration", "corpus", "counts", "datasets", "development", "exclude", "gold", "input"),
    *("ontopt", "pairs", "patterns", "princeton", "result", "sheets", "source", "source_vectors"),
    *("stopwords", "target", "target_patterns", "target_vectors", "terms", "vectors"),
    *("vocabulary", "word2vec_vectors", "language.stop_words"),
}
_FILE_READERS = 8


@dataclass(frozen=True)
class Target:
    name: str
    job: str
    config: dict[str, Any]
    gates: Gates

    @property
    def needs(self) -> list[str]:
        """The targets whose files it reads."""
        values = (each for value in self.config.values() for each in _items(value))
        found = (v.removeprefix(REFERENCE) for v in values if v.startswith(REFERENCE))
        return list(dict.fromkeys(path.partition("/")[0] for path in found))

    def recipe(self, earlier: Mapping[str, TargetRecord], ours: Sequence[Location]) -> Recipe:
        """Files under ``ours``, the store and the releases, are nobody's input."""
        settings = dict(leaves({k: v for k, v in self.config.items() if k not in _NO_EFFECT}))
        named = [
            each for key in _MAY_NAME_FILES & settings.keys() for each in _items(settings[key])
        ]
        files = [file for path in named for file in _files_at(path, ours)]
        with ThreadPoolExecutor(_FILE_READERS) as threads:
            inputs = dict(
                zip(map(str, files), threads.map(Location.content_id, files), strict=True)
            )
        for name in self.needs:
            for file, record in earlier[name].files.items() if name in earlier else ():
                inputs[f"{REFERENCE}{name}/{file}"] = record.sha256
        return Recipe(self.job, metadata.version("lexrel-dist"), settings, inputs)

    def config_in(self, release: Location) -> dict[str, Any]:
        def placed(value: Any) -> Any:
            if isinstance(value, list):
                return list(map(placed, value))
            is_reference = isinstance(value, str) and value.startswith(REFERENCE)
            return str(release / value.removeprefix(REFERENCE)) if is_reference else value

        return {key: placed(v) for key, v in self.config.items()} | {
            "out": str(release / self.name)
        }


def _items(value: Any) -> list[str]:
    return [
        each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)
    ]


def _files_at(value: str, ours: Sequence[Location]) -> list[Location]:
    """Nothing for a value that is a name or a pattern."""
    if value.startswith((REFERENCE, "[", "(", "^")) or len(value) > 1000:
        return []
    if (given := Location.parse(value)).is_file():
        return [given]
    apart = tuple(f"{place}/" for place in ours if not str(given).startswith(f"{place}/"))
    roots = [given.path] if given.is_folder() else given.fs.glob(given.path)
    found = [(file, root) for root in roots for file in Location(given.fs, root).files_inside()]
    files = [
        f for f, root in found if "/." not in f.path[len(root) :] and not str(f).startswith(apart)
    ]
    # As in "a.tsv,b.tsv" and "a.tsv@reversed".
    pieces = value.split(",") if "," in value else value.rpartition("@")[:1]
    return files or [
        file for piece in filter(None, pieces) for file in _files_at(piece.strip(), ours)
    ]
