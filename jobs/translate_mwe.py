"""Find multiword expressions and their translations in a parallel text.

example:
  lexrel translate_mwe source=examples/parallel.pt target=examples/parallel.en

keys:
  source=PATH target=PATH    line-aligned text, CoNLL-U or TreeTagger: files, folders or globs;
                             or source= alone: TMX, or a table of two columns
  language=pt target_language=en
  patterns=light_verbs, match, min_count=2    as for extract_mwe
  method=contextual          or pairing, neighbours (Vargas 2018)
  for contextual:            model=sentence-transformers/LaBSE, layer, min_similarity, precision
  for the other two:         source_vectors=FILE target_vectors=FILE, or they train bivec
                             target_patterns (pairing), neighbours=20
"""

from typing import Any

from lexrel_dist.cli.main import run_job

SETTINGS = "lexrel_dist.pipelines.expressions.translate_mwe:TranslationSettings"


def main(settings: Any) -> str:
    from lexrel_dist.cli.corpus_summaries import lexicon_summary
    from lexrel_dist.pipelines.expressions.translate_mwe import translate_mwe

    return lexicon_summary(*translate_mwe(settings))


if __name__ == "__main__":
    run_job("translate_mwe")
