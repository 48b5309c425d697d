"""Build a labelled set of pairs from a lexicon.

example:
  lexrel build_dataset source=wordnet input=WordNet-3.0 negatives=switched,cohyponym

keys:
  source=            ontopt, conceptnet or wordnet
  input=FILE         the lexicon; ontopt and conceptnet default to their downloads
  princeton=FOLDER   WordNet 3.0, when input= is an Open Multilingual Wordnet tab file
  negatives=random   or relations, switched, cohyponym, reversed, or several with commas
  positives=N        a sample; negatives_per_positive=1
  height=1           links between a hyponym and its hypernym, at most
  common_words=N     only the language's N commonest words, and no names
  senses=N           only words with at most N senses; phrases=true admits phrases
  exclude=test_sets  files or published sets whose pairs are left out, in either order
  split=random       or lexical, which shares no word; validation_share=0.1
"""

from collections import Counter
from typing import Any

from lexrel_dist.cli.main import run_job

SETTINGS = "lexrel_dist.pipelines.hypernyms.build_dataset:DatasetSettings"


def main(settings: Any) -> str:
    from lexrel_dist.pipelines.hypernyms.build_dataset import build_dataset

    built = build_dataset(settings)
    lines = [f"Left out {count:,}: {reason}." for reason, count in built.dropped.items()]
    for column in ("relation", "split"):
        counts = Counter(built.rows[column].to_pylist()).most_common()
        lines.append(f"By {column}: {', '.join(f'{name} {count:,}' for name, count in counts)}.")
    lines.append(f"{len(built.rows):,} pairs: {settings.out}/pairs.tsv, validation.tsv, test.tsv")
    return "\n".join(lines)


if __name__ == "__main__":
    run_job("build_dataset")
