"""Extraction from a tagged corpus at 1 and 10 times its size, beside NLTK's collocation finder.

    python -m benchmarks.extraction corpus=PATH [key=value ...]

Both start from tagged text, and count and score all bigrams; we also keep their occurrences.
Spark is warm, and each copy of the corpus is matched anew.
"""

import sys
import tempfile
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import Any, ClassVar

import pyarrow as pa
from nltk.collocations import BigramAssocMeasures, BigramCollocationFinder

from benchmarks.measuring import make_context, open_spark_runner
from jobs import extract_mwe
from lexrel_dist.files.locations import Location
from lexrel_dist.mwe.patterns.pattern_sets import load_patterns
from lexrel_dist.pipelines.expressions.extraction import extract_candidates
from lexrel_dist.pipelines.expressions.tagged_text import TaggedText, tag_corpus
from lexrel_dist.store.stages import Layout, StageWriter, Task
from lexrel_dist.store.store import Store
from lexrel_dist.text.splits import Reading
from lexrel_dist.text.tagged.sentences import Token

NLTK_MEASURES = ("raw_freq", "pmi", "student_t", "dice", "likelihood_ratio")


@dataclass(frozen=True)
class CopyText(Task):
    """Copies a text, and rotates each copy's parts by another step so that no stage is reused."""

    name, version = "copies", 1
    tables: ClassVar[Layout] = {"": Token._fields}

    text: TaggedText
    count: int

    def parameters(self) -> Mapping[str, Any]:
        return {"count": self.count}

    def inputs(self) -> Mapping[str, str]:
        return {f"part {number}": part.sha256 for number, part in enumerate(self.text.parts)}

    def run(self, writer: StageWriter) -> None:
        for copy in range(self.count):
            for table in (each.table for each in self.text.in_parts()):
                writer.add(pa.concat_tables([table[copy:], table[:copy]]))


def nltk_seconds(text: TaggedText, times: int, min_count: int) -> float:
    sentences = [
        list(zip(*words, strict=True))
        for part in text.in_parts()
        for words in zip(*part.table.select(["lemma", "pos"]).to_pydict().values(), strict=True)
    ]
    start = time.perf_counter()
    finder = BigramCollocationFinder.from_documents(chain.from_iterable([sentences] * times))
    finder.apply_freq_filter(min_count)
    for name in NLTK_MEASURES:
        finder.score_ngrams(getattr(BigramAssocMeasures, name))
    return time.perf_counter() - start


def main(*keys: str) -> None:
    context = make_context(extract_mwe.JOB, keys)
    settings = context.settings
    reading = Reading(settings.corpus_format, settings.encoding)
    patterns = partial(load_patterns, presets=settings.language.presets(), encoding="utf-8")
    files = context.list_text_files(settings.corpus)
    with context, open_spark_runner(context) as runner:
        text = tag_corpus(files, reading, settings.language, runner)
        for times in (0, 1, 10):
            with tempfile.TemporaryDirectory() as folder:
                fresh = replace(runner, store=Store(Location.parse(folder)))
                made = fresh.store.build(CopyText(text, times))
                larger = TaggedText(made.parts or text.parts[:4])  # The first round warms up.
                for name in ("light_verbs", "2grams"):
                    start = time.perf_counter()
                    found = extract_candidates(
                        larger,
                        patterns(name),
                        "shortest",
                        settings.min_count,
                        fresh,
                        settings.language,
                    )
                    seconds = time.perf_counter() - start
                    print(f"{times} times, {name}: {seconds:.1f} s; {found.stats.kept}", flush=True)
            if times:
                print(f"{times} times, NLTK: {nltk_seconds(text, times, settings.min_count):.1f} s")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(*sys.argv[1:])
