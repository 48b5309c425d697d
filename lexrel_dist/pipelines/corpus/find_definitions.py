"""Finding the definitions in a corpus."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from lexrel_dist.definitions.stages import FindDefinitions, FoundDefinitions
from lexrel_dist.errors import LexrelError, describe_losses
from lexrel_dist.files.writing import stream_tsv
from lexrel_dist.language import Language
from lexrel_dist.pipelines.context import RunContext
from lexrel_dist.pipelines.expressions.tagged_text import read_corpus
from lexrel_dist.pipelines.run_stats import RunStats, write_with_stats
from lexrel_dist.pipelines.text_jobs import open_text_runner
from lexrel_dist.settings.corpus import DefinitionSettings
from lexrel_dist.store.parts import Part
from lexrel_dist.text.language_check import check_language
from lexrel_dist.text.splits import Reading

log = logging.getLogger(__name__)

FILE = "definitions.tsv"
_COLUMNS = ["term", "definition", "genus", "aliases", "kind", "source"]


def find_definitions(context: RunContext[DefinitionSettings]) -> RunStats:
    """Write every definition, in the order of the text."""
    settings = context.settings
    language = settings.language
    if not language.definition_reader:
        raise LexrelError(
            f"The language '{language.code}' has no patterns of definitions. Add the keys "
            "definitions, hearst and tagger to its file: see docs/reference/patterns.md."
        )
    language.require_tagger().versions()  # A missing tagger is named before the corpus is read.
    files = context.list_text_files(settings.corpus)
    context.check_out([FILE], files)
    reading = Reading(settings.corpus_format, settings.encoding, settings.text_field)
    dropped: Counter[str] = Counter()
    with open_text_runner(context, files, tags=False) as runner:
        read = read_corpus(files, reading, runner, dropped)
        parts = [part for each in read for part in each.parts]
        if not parts:
            raise LexrelError(
                f"{settings.corpus} has no text: {describe_losses(dropped)}. Check corpus= and "
                "corpus_format=."
            )
        if settings.check_language:
            check_language(parts, language.code, runner.store)
        stretches = [stretch for each in read for stretch in each.stretches]
        stored = runner.build("Finding definitions", plan_definitions(parts, language))
    found = FoundDefinitions(stored, stretches)
    stats = RunStats(dropped=dropped).plus(found.stages)
    if not stats.kept["definitions"]:
        log.warning("No definition was found.")
    return write_with_stats(context, {FILE: stream_tsv(_print(found))}, stats)


def plan_definitions(parts: Sequence[Part], language: Language) -> list[FindDefinitions]:
    """Return a stage for each part, or none if the language has no patterns of definitions."""
    reader = language.definition_reader
    return [FindDefinitions(part, reader) for part in parts] if reader else []


def _print(tables: Iterable[pa.Table]) -> Iterator[pa.Table]:
    for table in tables:
        aliases = pc.binary_join(table["aliases"], "; ")
        yield table.drop_columns("aliases").append_column("aliases", aliases).select(_COLUMNS)
