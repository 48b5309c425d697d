"""From files of raw or tagged text to tagged sentences in the store."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import NamedTuple

from lexrel_dist.files.locations import Location
from lexrel_dist.language import Language
from lexrel_dist.pipelines.corpus.documents import remove_duplicates
from lexrel_dist.pipelines.runner import StageRunner
from lexrel_dist.store.parts import Part, Stored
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
    by_file = []
    for name, splits in zip(files.values(), runner.build_together("Reading", planned), strict=True):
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


@dataclass(frozen=True)
class ReadText:
    """The parts of a text in one language, of which some or all have yet to be tagged.

    Attributes:
        dropped: What was left out as it was read.
        is_aligned: Whether it is one side of a parallel text.
        stretches: One for each part, unless the parts are lines that come from no file.
        kept: The parts that are to lose their repeated documents.
    """

    parts: Sequence[Part]
    language: Language
    dropped: Counter[str] = field(default_factory=Counter)
    is_aligned: bool = False
    stretches: Sequence[Stretch] = ()
    kept: Sequence[KeptPart] = ()


def tag_texts(texts: Sequence[ReadText], runner: StageRunner) -> list[TaggedText]:
    """Cut the raw documents into sentences, and tag all the texts side by side."""
    cut = runner.build_together("Cleaning", list(map(_plan_cutting, texts)))
    codes = " and ".join(text.language.code for text in texts)
    tagged = runner.build_together(f"Tagging {codes}", list(map(_plan_tagging, texts, cut)))
    return list(map(_put_in_order, texts, cut, tagged))


def _plan_cutting(text: ReadText) -> list[CutIntoSentences]:
    language = text.language
    raw = [part for part in text.parts if part.table != TAGGED]
    if raw:
        language.require_tagger()  # A missing one is named before the text is cleaned.
    kept_of = {id(each.raw): each for each in text.kept}
    reading = language.code, language.sentences, text.is_aligned
    return [CutIntoSentences(part, *reading, kept_of.get(id(part))) for part in raw]


def _plan_tagging(text: ReadText, cut: Sequence[Stored]) -> list[TagSentences]:
    language = text.language
    return [
        TagSentences(part, language.require_tagger(), language.sentences, language.morphology)
        for stored in cut
        for part in stored.parts_of("")
    ]


def _put_in_order(text: ReadText, cut: Sequence[Stored], tagged: Sequence[Stored]) -> TaggedText:
    """Let each raw part give way to its tagged sentences. Parts that came tagged are kept."""
    stretches = list(text.stretches) or list_lines("", text.parts)
    remaining_cut, remaining_tagged = iter(cut), iter(tagged)
    in_order: list[Part] = []
    origins: list[Hashable] = []
    for at, part in enumerate(text.parts):
        if part.table == TAGGED:
            in_order.append(part)
            origins.append(part.folder)
        else:
            stored = next(remaining_cut)
            own = [each.parts[0] for each in islice(remaining_tagged, len(stored.parts_of("")))]
            in_order += own
            origins += [stored.fingerprint] * len(own)
            sizes = next(iter(stored.parts_of("sizes")), None)
            stretches[at] = replace(stretches[at], rows=sum(each.rows for each in own), sizes=sizes)
    dropped = sum((Counter(stored.dropped) for stored in cut), text.dropped)
    return TaggedText(in_order, dropped, origins, Places(stretches), text.parts if cut else ())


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
    (text,) = tag_texts([ReadText(parts, language, dropped, False, stretches, kept)], runner)
    return text
