"""The order of the stages that read, check and tag both sides of a parallel text."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.encodings import choose_encoding
from lexrel_dist.files.locations import Location
from lexrel_dist.keys import report_idle_keys
from lexrel_dist.pipelines.context import RunContext
from lexrel_dist.pipelines.expressions.tagged_text import ReadFile, ReadText, read_parts, tag_texts
from lexrel_dist.pipelines.runner import StageRunner
from lexrel_dist.settings.expressions import ParallelSettings
from lexrel_dist.store.sources import identify_files
from lexrel_dist.text.corpus.given_lines import store_lines
from lexrel_dist.text.corpus.places import Stretch, fit_stretches, list_stretches, name_files
from lexrel_dist.text.parallel.file_pairs import FilePair, advise_on_swap, files_of, pair_by_name
from lexrel_dist.text.parallel.languages import add_region
from lexrel_dist.text.parallel.side_checks import (
    SidePair,
    check_alignment,
    check_languages,
    plan_inspection,
    read_findings,
    require_translations,
)
from lexrel_dist.text.parallel.stages import SIDES, ReadUnits, even_out
from lexrel_dist.text.splits import Reading
from lexrel_dist.text.tagged.tagged_text import TaggedText


def pair_files(context: RunContext[ParallelSettings]) -> list[FilePair]:
    """Pair each source file with its translation. Lines that the API was given have no files."""
    settings = context.settings
    codes = settings.language.code, settings.target_language.code
    if codes[0] == codes[1]:
        raise LexrelError(
            f"Both sides are in '{codes[0]}'. Name their languages, as in language=pt "
            "target_language=en."
        )
    if context.in_memory:
        return []
    sources = [context.list_text_files(path, tables=True) for path in settings.source]
    targets = [context.list_text_files(path, tables=True) for path in settings.target or ()]
    return pair_by_name(sources, targets or sources, codes)


def tag_sides(
    context: RunContext[ParallelSettings], file_pairs: Sequence[FilePair], runner: StageRunner
) -> tuple[TaggedText, TaggedText]:
    """Read and tag both sides, and first refuse any that are swapped or shifted."""
    settings = context.settings
    dropped: Counter[str] = Counter()
    stretches: tuple[list[Stretch], list[Stretch]] = [], []
    stated: set[str] = set()
    if context.in_memory:
        texts = [_store_given_sides(context, runner)]
    else:
        texts = _read_sides(context, file_pairs, runner, dropped, stretches, stated)
    # Empty lists give the API empty tables.
    if file_pairs or context.in_memory["source"]:
        _check_sides(texts, settings, runner, dropped)
    sources = [part for text in texts for part in text.sources]
    targets = [part for text in texts for part in text.targets]
    sides = [
        ReadText(sources, settings.language, dropped, True, stretches[0]),
        ReadText(targets, settings.target_language, Counter(), True, stretches[1]),
    ]
    source, target = tag_texts(sides, runner)
    # The source's counts are the ones that a job reports.
    source.dropped.update({f"{why}, in the translation": n for why, n in target.dropped.items()})
    return (
        replace(source, tag=add_region(settings.language.tag, stated)),
        replace(target, tag=add_region(settings.target_language.tag, stated)),
    )


def _store_given_sides(context: RunContext[ParallelSettings], runner: StageRunner) -> SidePair:
    settings = context.settings
    report_idle_keys(settings, ["corpus_format"], "texts that are not in files")
    sources = store_lines(context.in_memory["source"], runner.store, is_aligned=True)
    targets = store_lines(context.in_memory["target"], runner.store, is_aligned=True)
    swapped = f'"{settings.target_language.tag}", target_language="{settings.language.tag}"'
    return SidePair(SIDES, sources, targets, f"Swap them, or use Expressions({swapped}).")


def _read_sides(
    context: RunContext[ParallelSettings],
    file_pairs: Sequence[FilePair],
    runner: StageRunner,
    dropped: Counter[str],
    stretches: Sequence[list[Stretch]],
    stated: set[str],
) -> list[SidePair]:
    """Return both sides of each pair of files. Add to ``dropped``, ``stretches`` and ``stated``."""
    settings = context.settings
    names = name_files(files_of(file_pairs))
    apart = {file: names[file] for pair in file_pairs if pair[0] != pair[1] for file in pair}
    reading = Reading(settings.corpus_format, settings.encoding, is_aligned=True)
    side_of = dict(zip(apart, read_parts(apart, reading, runner, dropped), strict=True))
    together = {source: names[source] for source, target in file_pairs if source == target}
    units = _read_units(context, together, runner, dropped, stated)
    sides_of = dict(zip(together, units, strict=True))

    texts = []
    tags = settings.language.tag, settings.target_language.tag
    for files in file_pairs:
        source, target = files
        read = sides_of[source] if source == target else [side_of[source], side_of[target]]
        sides = even_out(files, (read[0].parts, read[1].parts), runner.store)
        for of_side, file, parts in zip(stretches, read, sides, strict=True):
            of_side.extend(fit_stretches(file.stretches, parts))
        texts.append(SidePair((str(source), str(target)), *sides, advise_on_swap(files, tags)))
    return texts


def _read_units(
    context: RunContext[ParallelSettings],
    files: Mapping[Location, str],
    runner: StageRunner,
    dropped: Counter[str],
    stated: set[str],
) -> list[list[ReadFile]]:
    settings = context.settings
    tags = settings.language.tag, settings.target_language.tag
    stages = [
        ReadUnits(
            source,
            tags,
            choose_encoding(settings.encoding, file),
            context.choose_columns(file, is_main=True),
        )
        for file, source in zip(files, identify_files(list(files), runner.store), strict=True)
    ]
    sides = []
    for name, stored in zip(files.values(), runner.build("Reading", stages), strict=True):
        dropped.update(stored.dropped)
        stated.update(stored.totals)
        stretches = list_stretches(name, [stored], SIDES[:1])
        sides.append([ReadFile(stored.parts_of(side), stretches) for side in SIDES])
    return sides


def _check_sides(
    texts: Sequence[SidePair],
    settings: ParallelSettings,
    runner: StageRunner,
    dropped: Counter[str],
) -> None:
    """Fail if any one of the texts would be misread, or if none has a translation."""
    codes = settings.language.code, settings.target_language.code
    planned = [plan_inspection(text, codes) for text in texts]
    inspected = runner.build_together("Checking", planned)
    require_translations(texts, list(chain.from_iterable(inspected)), dropped)
    for text, stages, stored in zip(texts, planned, inspected, strict=True):
        findings = read_findings(stages, stored)
        if settings.check_language:
            check_languages(text, findings, codes)
        if settings.check_alignment:
            check_alignment(text, findings)
