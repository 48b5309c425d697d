"""Extraction from a tagged corpus at 1 and 10 times its size, beside NLTK's collocation finder.

    python -m benchmarks.extraction corpus=PATH [key=value ...]

Both start from tagged text, and count and score all bigrams; we also keep their occurrences.
Spark is warm, and each copy of the corpus is matched anew.
"""

import sys
import tempfile
import time
from dataclasses import replace
from functools import partial
from itertools import chain

import pyarrow as pa
from nltk.collocations import BigramAssocMeasures, BigramCollocationFinder

from lexrel_dist.cli.config import compose, settings_from
from lexrel_dist.files.locations import Location
from lexrel_dist.mwe.patterns.pattern_sets import pattern_set
from lexrel_dist.pipelines.expressions.extract_mwe import ExtractionSettings, extracted
from lexrel_dist.pipelines.expressions.tagged_text import TaggedText, read_files, tagged
from lexrel_dist.pipelines.spark_stages import open_stages
from lexrel_dist.store.stages import Draft, Stage, Store
from lexrel_dist.tasks.tagging import TextReading

NLTK_MEASURES = ("raw_freq", "pmi", "student_t", "dice", "likelihood_ratio")


def copies(text: TaggedText, count: int, draft: Draft) -> None:
    """Each turns its parts' sentences round by another step, so that no stage can be reused."""
    for copy in range(count):
        for table in (each.table for each in text.in_parts()):
            draft.add(pa.concat_tables([table[copy:], table[:copy]]))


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
    settings = settings_from(compose("extract_mwe", keys), ExtractionSettings)
    reading = TextReading(settings.corpus_format, settings.encoding)
    patterns = partial(pattern_set, presets=settings.language.presets(), encoding="utf-8")
    with open_stages(settings) as stages:
        files = read_files([(file, reading) for file in settings.files], stages)
        text = tagged(files, settings.language, stages)
        for times in (0, 1, 10):
            with tempfile.TemporaryDirectory() as folder:
                fresh = replace(stages, store=Store(Location.parse(folder)))
                made = fresh.store.build(Stage("copies", 1), partial(copies, text, times))
                larger = TaggedText(made.parts or text.parts[:4])  # The first round warms up.
                for name in ("light_verbs", "2grams"):
                    start = time.perf_counter()
                    found = extracted(larger, patterns(name), "shortest", settings.min_count, fresh)
                    seconds = time.perf_counter() - start
                    print(f"{times} times, {name}: {seconds:.1f} s; {found.stats.kept}", flush=True)
            if times:
                print(f"{times} times, NLTK: {nltk_seconds(text, times, settings.min_count):.1f} s")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(*sys.argv[1:])
