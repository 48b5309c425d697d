"""What the jobs that read a corpus share: their keys, and the account that they give."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cache, cached_property
from typing import Annotated, Any, Literal

from pydantic import Field
from pydantic_core import to_jsonable_python

from lexrel_dist.files.locations import Content, Location
from lexrel_dist.language import Language
from lexrel_dist.pipelines.settings import JobSettings
from lexrel_dist.store.results import RUN_RECORD, check_out, recorded_files, write_results
from lexrel_dist.store.stages import Stored
from lexrel_dist.text.corpus_files import corpus_files
from lexrel_dist.text.formats import FormatName

Count = Annotated[int, Field(ge=1, le=10**15)]


@dataclass(frozen=True)
class RunStats:
    """What a job kept, what it dropped by reason, and where its results are."""

    kept: dict[str, int] = field(default_factory=dict)
    dropped: Counter[str] = field(default_factory=Counter)
    results: tuple[Location, ...] = ()

    def plus(self, stages: Iterable[Stored]) -> "RunStats":
        kept, dropped = Counter(self.kept), self.dropped.copy()
        for stored in stages:
            kept.update(stored.totals)
            dropped.update(stored.dropped)
        return RunStats(dict(kept), +dropped)


@dataclass(frozen=True)
class TextSettings(JobSettings):
    @property
    def files(self) -> list[Location]:
        """The text that the job reads."""
        raise NotImplementedError

    def files_in(self, path: str, tables: bool = False) -> list[Location]:
        given, store = Location.parse(path), f"{Location.parse(self.store)}/"
        in_folder = cache(recorded_files)

        def is_ours(file: Location) -> bool:
            if str(file).startswith(store) and not str(given).startswith(store):
                return True
            return any(
                file.path.removeprefix(f"{out.path}/") in (RUN_RECORD, *names)
                for out in (file.parent, file.parent.parent)
                for names in in_folder(out).values()
            )

        return corpus_files(given, is_ours, tables)

    def check_out(self, names: Sequence[str]) -> None:
        inputs = [*map(str, self.files), getattr(self, "stopwords", None)]
        check_out(Location.parse(self.out), names, inputs)

    def write(
        self, job: str, files: Mapping[str, Content], tally: RunStats, **more: Any
    ) -> RunStats:
        """``more`` adds to the settings that ``run.json`` records."""
        out, general = Location.parse(self.out), {"out", "store", "data_dir", "cluster"}
        keys = {
            key.name: _as_recorded(getattr(self, key.name))
            for key in fields(self)
            if key.name not in general
        }
        write_results(out, job, files, keys | more | {"kept": tally.kept, "dropped": tally.dropped})
        names = dict.fromkeys(name.partition("/")[0] for name in files)
        return replace(tally, results=tuple(out / name for name in names))


@dataclass(frozen=True)
class DocumentSettings(TextSettings):
    corpus: str
    corpus_format: Literal["auto", FormatName]
    text_field: str
    max_words: Count | None

    @cached_property
    def files(self) -> list[Location]:
        return self.files_in(self.corpus)


def _as_recorded(value: Any) -> Any:
    return value.code if isinstance(value, Language) else to_jsonable_python(value)
