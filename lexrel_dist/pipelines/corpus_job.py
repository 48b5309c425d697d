"""What the jobs that read a corpus share: their keys, and the account that they give."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cache, cached_property
from typing import Annotated, Literal

from pydantic import Field

from lexrel_dist.corpus.files import corpus_files
from lexrel_dist.corpus.formats import FormatName
from lexrel_dist.files.locations import Content, Location
from lexrel_dist.pipelines.settings import JobSettings
from lexrel_dist.store.results import RUN_RECORD, check_out, recorded_files, write_results
from lexrel_dist.store.stages import Stored

Count = Annotated[int, Field(ge=1, le=10**15)]


@dataclass(frozen=True)
class Tally:
    """What a job kept, what it dropped by reason, and where its results are."""

    kept: dict[str, int]
    dropped: Counter[str]
    results: tuple[Location, ...] = ()

    def plus(self, stages: Iterable[Stored]) -> "Tally":
        kept, dropped = Counter(self.kept), self.dropped.copy()
        for stored in stages:
            kept.update(stored.totals)
            dropped.update(stored.dropped)
        return Tally(dict(kept), dropped)


@dataclass(frozen=True)
class DocumentSettings(JobSettings):
    corpus: str
    corpus_format: Literal["auto", FormatName]
    text_field: str
    max_words: Count | None

    @cached_property
    def files(self) -> list[Location]:
        given, store = Location.parse(self.corpus), f"{Location.parse(self.store)}/"
        in_folder = cache(recorded_files)

        def is_ours(file: Location) -> bool:
            if str(file).startswith(store) and not str(given).startswith(store):
                return True
            return any(
                file.path.removeprefix(f"{out.path}/") in (RUN_RECORD, *names)
                for out in (file.parent, file.parent.parent)
                for names in in_folder(out).values()
            )

        return corpus_files(given, is_ours)

    def check_out(self, names: Sequence[str]) -> None:
        inputs = [*map(str, self.files), getattr(self, "stopwords", None)]
        check_out(Location.parse(self.out), names, inputs)

    def write(self, job: str, files: Mapping[str, Content], tally: Tally) -> Tally:
        out, general = Location.parse(self.out), JobSettings.__annotations__
        keys = {
            key.name: getattr(self, key.name) for key in fields(self) if key.name not in general
        }
        keys |= {"language": self.language.code, "encoding": self.encoding, "seed": self.seed}
        write_results(out, job, files, keys | {"kept": tally.kept, "dropped": tally.dropped})
        names = dict.fromkeys(name.partition("/")[0] for name in files)
        return replace(tally, results=tuple(out / name for name in names))
