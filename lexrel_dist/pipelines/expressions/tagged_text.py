"""From files of raw or tagged text to tagged sentences in the store."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from lexrel_dist.files.locations import Location
from lexrel_dist.language import Language
from lexrel_dist.pipelines.corpus.documents import remove_duplicates
from lexrel_dist.pipelines.runner import StageRunner
from lexrel_dist.store.parts import Part
from lexrel_dist.text.corpus.blocks import KeptPart
from lexrel_dist.text.corpus.places import Places, Stretch, list_lines, list_stretches, name_files
from lexrel_dist.text.corpus.reading import TAGGED, TEXT_TABLES, SplitIntoWords, plan_reading
from lexrel_dist.text.language_check import check_language
from lexrel_dist.text.splits import Reading
from lexrel_dist.text.tagged.stages import CutIntoSentences, TagSentences
from lexrel_dist.text.tagged.tagged_text import TaggedText


class ReadFile(NamedTuple):
    """The parts of a file's text, where each stands in the file, and whether they hold documents.

    Those of plain and of tagged text hold sentences.
    """

    parts: list[Part]
    stretches: list[Stretch]
    has_documents: bool = False


def read_parts(
    files: Mapping[Location, str], reading: Reading, runner: StageRunner, dropped: Counter[str]
) -> list[ReadFile]:
    """Read each file, which is given with its name, and add what is left out to ``dropped``."""
    planned = plan_reading(list(files), reading, runner.store)
    read = iter(runner.build("Reading", [stage for stages in planned for stage in stages]))
    by_file = []
    for name, stages in zip(files.values(), planned, strict=True):
        splits = list(islice(read, len(stages)))
        parts = [part for split in splits for part in split.parts if part.table in TEXT_TABLES]
        has_documents = any(split.totals.get("documents") for split in splits)
        by_file.append(ReadFile(parts, list_stretches(name, splits, TEXT_TABLES), has_documents))
        for split in splits:
            dropped.update(split.dropped)
    return by_file


def read_corpus(
    files: Sequence[Location], reading: Reading, runner: StageRunner, dropped: Counter[str]
) -> list[ReadFile]:
    """Read the files of one language, and leave out each that has the very text of another."""
    distinct: dict[tuple[str, ...], ReadFile] = {}
    for each in read_parts(name_files(files), reading, runner, dropped):
        first = distinct.setdefault(tuple(part.sha256 for part in each.parts), each)
        if each.parts and first is not each:
            dropped["files: duplicate"] += 1
    return list(distinct.values())


def tag_parts(
    parts: Sequence[Part],
    language: Language,
    runner: StageRunner,
    dropped: Counter[str],
    is_aligned: bool = False,
    stretches: Sequence[Stretch] = (),
    kept: Sequence[KeptPart] = (),
) -> TaggedText:
    """Cut the parts of raw documents into sentences, and tag them. Tagged parts are kept.

    ``stretches`` has one for each part, unless the parts are lines that come from no file. The
    parts that are in ``kept`` lose their repeated documents.
    """
    stretches = list(stretches) or list_lines("", parts)
    raw = [part for part in parts if part.table != TAGGED]
    if not raw:
        return TaggedText(parts, dropped, [part.folder for part in parts], Places(stretches))
    tagger = language.require_tagger()
    kept_of = {id(each.raw): each for each in kept}
    cutting = [
        CutIntoSentences(part, language.code, language.sentences, is_aligned, kept_of.get(id(part)))
        for part in raw
    ]
    cut = runner.build("Cleaning", cutting)
    tagging = [
        TagSentences(part, tagger, language.sentences, language.morphology)
        for stored in cut
        for part in stored.parts_of("")
    ]
    tagged = iter(runner.build(f"Tagging {language.code}", tagging))

    # Each raw part gives way to its tagged sentences, in the order of the text.
    remaining = iter(cut)
    in_order: list[Part] = []
    origins: list[Hashable] = []
    for at, part in enumerate(parts):
        if part.table == TAGGED:
            in_order.append(part)
            origins.append(part.folder)
        else:
            stored = next(remaining)
            own = [each.parts[0] for each in islice(tagged, len(stored.parts_of("")))]
            in_order += own
            origins += [stored.fingerprint] * len(own)
            sizes = next(iter(stored.parts_of("sizes")), None)
            stretches[at] = replace(stretches[at], rows=sum(each.rows for each in own), sizes=sizes)
    dropped = sum((Counter(stored.dropped) for stored in cut), dropped)
    return TaggedText(in_order, dropped, origins, Places(stretches), parts)


def tag_corpus(
    files: Sequence[Location],
    reading: Reading,
    language: Language,
    runner: StageRunner,
    checks_language: bool = True,
) -> TaggedText:
    """Read, clean and tag the files of one language, and refuse those of another."""
    dropped: Counter[str] = Counter()
    read = read_corpus(files, reading, runner, dropped)
    parts = [part for each in read for part in each.parts]
    stretches = [stretch for each in read for stretch in each.stretches]
    if checks_language:
        check_language(parts, language.code, runner.store)
    # A sentence that repeats is part of a language's use, but a document that repeats is a copy.
    documents = [part for each in read if each.has_documents for part in each.parts]
    words = runner.build("Cleaning", [SplitIntoWords(part, language.code) for part in documents])
    kept, _ = remove_duplicates(documents, words, runner)
    return tag_parts(parts, language, runner, dropped, stretches=stretches, kept=kept)
