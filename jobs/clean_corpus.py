"""Clean a corpus: no markup, no duplicates, and only alphabetic words in lower case.

example:
  lexrel clean_corpus corpus=ptwiki-latest-pages-articles-multistream.xml.bz2 language=pt
"""

from lexrel_dist.cli.job import Job
from lexrel_dist.cli.main import run_job
from lexrel_dist.pipelines.context import RunContext
from lexrel_dist.settings.corpus import CorpusSettings


def main(context: RunContext[CorpusSettings]) -> str:
    from lexrel_dist.cli.corpus_summaries import summarise_run
    from lexrel_dist.pipelines.corpus.clean_corpus import clean_corpus

    return summarise_run(clean_corpus(context))


JOB = Job("clean_corpus", __doc__, CorpusSettings, main)

if __name__ == "__main__":
    run_job(JOB)
