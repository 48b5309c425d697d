"""Prints the first 100 headwords of two presets, for a reader to check.

python -m benchmarks.headwords corpus=FILE language=pt
"""

import sys

from benchmarks.measuring import make_context
from jobs import extract_mwe
from lexrel_dist.mwe.patterns.pattern_sets import load_patterns
from lexrel_dist.pipelines.expressions.extraction import extract_candidates
from lexrel_dist.pipelines.expressions.tagged_text import tag_corpus
from lexrel_dist.pipelines.text_jobs import open_text_runner
from lexrel_dist.text.splits import Reading


def main(*keys: str) -> None:
    context = make_context(extract_mwe.JOB, keys)
    settings = context.settings
    language = settings.language
    files = context.list_text_files(settings.corpus)
    with context, open_text_runner(context, files) as runner:
        text = tag_corpus(
            files, Reading(settings.corpus_format, settings.encoding), language, runner
        )
        for preset in ("compounds", "light_verbs"):
            patterns = load_patterns(preset, language.presets(), settings.encoding)
            found = extract_candidates(text, patterns, "shortest", 2, runner, language)
            for row in found.read_candidates().sort_by([("t", "descending")])[:100].to_pylist():
                print(preset, row["expression"], row["headword"], row["gender"] or "", sep="\t")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(*sys.argv[1:])
