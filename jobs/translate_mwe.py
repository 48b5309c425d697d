"""Find multiword expressions and their translations in a parallel text.

example:
  lexrel translate_mwe source=examples/parallel.pt target=examples/parallel.en
"""

from lexrel_dist.cli.job import Job
from lexrel_dist.cli.main import run_job
from lexrel_dist.pipelines.context import RunContext
from lexrel_dist.settings.expressions import TranslationSettings


def main(context: RunContext[TranslationSettings]) -> str:
    from lexrel_dist.cli.corpus_summaries import summarise_lexicon
    from lexrel_dist.pipelines.expressions.translate_mwe import translate_mwe

    return summarise_lexicon(*translate_mwe(context))


JOB = Job("translate_mwe", __doc__, TranslationSettings, main)

if __name__ == "__main__":
    run_job(JOB)
