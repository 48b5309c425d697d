"""Reading Princeton WordNet's data files, and other languages' words for the same synsets."""

import re
import tarfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.locations import Location
from lexrel_dist.files.text import DAMAGED_ARCHIVE, normalise_term, read_lines, tidy
from lexrel_dist.hypernymy.datasets.taxonomy import Taxonomy

PartOfSpeech = Literal["noun", "verb"]

_HYPERNYM_POINTERS = ("@", "@i")
_OTHER_POINTERS = {
    **dict.fromkeys(["%m", "%p", "%s"], "meronym"),
    **dict.fromkeys(["#m", "#p", "#s"], "holonym"),
    **{"!": "antonym", ";c": "topic", "*": "entailment", ">": "cause"},
}
_SYNSET_ID = re.compile(r"\d{8}-[a-z]")
_LEAST_SHARE_KNOWN = 0.9


def read_wordnet(
    princeton: Location,
    parts: Sequence[PartOfSpeech],
    translated: Location | None = None,
    encoding: str = "utf-8",
) -> Taxonomy:
    """Princeton's links, with its words or those of an Open Multilingual Wordnet tab file."""
    words, links, relations = {}, [], []
    for part in parts:
        for synset, members, pointers in _synsets(princeton, f"data.{part}"):
            words[synset] = members
            for symbol, target in pointers:
                if symbol in _HYPERNYM_POINTERS:
                    links.append((synset, target))
                elif symbol in _OTHER_POINTERS:
                    relations.append((synset, _OTHER_POINTERS[symbol], target))
    if translated is None:
        return Taxonomy(words, links, relations)
    lemmas = {
        s: found for s, found in _lemmas(translated, encoding).items() if s[-1] in _letters(parts)
    }
    # Offsets change with every edition, and a chance match would give a word the wrong hypernym.
    if len(lemmas.keys() & words.keys()) <= _LEAST_SHARE_KNOWN * len(lemmas):
        raise LexrelError(
            f"The synsets of {translated} are not those of {princeton}. Pass Princeton's own "
            "WordNet 3.0 as princeton=: other editions, Debian's too, number them differently."
        )
    return Taxonomy(lemmas, links, relations)


def _letters(parts: Sequence[PartOfSpeech]) -> set[str]:
    return {part[0] for part in parts}


def _synsets(source: Location, name: str) -> Iterator[tuple[str, list[str], list[tuple[str, str]]]]:
    for number, line in enumerate(_data_lines(source, name), 1):
        if line.startswith(" ") or not line.strip():  # The licence is indented.
            continue
        try:
            offset, _, letter, size, *rest = line.partition("|")[0].split()
            after_words = 2 * int(size, 16)
            starts = range(after_words + 1, after_words + 1 + 4 * int(rest[after_words]), 4)
            pointers = [(rest[at], f"{rest[at + 1]}-{rest[at + 2]}") for at in starts]
        except (IndexError, ValueError) as error:
            raise LexrelError(
                f"{source}, {name}, line {number}: not a WordNet synset. Pass it as published."
            ) from error
        members = list(map(normalise_term, rest[:after_words:2]))
        yield f"{offset}-{letter}", members, pointers


def _data_lines(source: Location, name: str) -> Iterable[str]:
    remedy = f"Pass WordNet's folder or tar archive, with {name} somewhere inside."
    if source.fs.isdir(source.path):
        for path in source.fs.find(source.path, maxdepth=3):
            if (file := Location(source.fs, path)).name == name:
                return read_lines(file)
    else:
        source.require_file()
        try:
            with source.fs.open(source.path) as stream, tarfile.open(fileobj=stream) as archive:
                for member in archive:
                    if member.name.split("/")[-1] == name and (data := archive.extractfile(member)):
                        return data.read().decode().splitlines()
        except (tarfile.TarError, UnicodeError, *DAMAGED_ARCHIVE) as error:
            raise LexrelError(f"{source} is not a whole tar archive. {remedy}") from error
    raise LexrelError(f"{source} has no {name}. {remedy}")


def _lemmas(source: Location, encoding: str) -> dict[str, list[str]]:
    lemmas = defaultdict(list)
    for number, line in enumerate(read_lines(source, encoding), 1):
        if line.startswith("#") or not line.strip():
            continue
        synset, *fields = map(tidy, line.split("\t"))
        if len(fields) < 2 or not _SYNSET_ID.fullmatch(synset):
            raise LexrelError(
                f"{source}, line {number}: expected a synset such as 02084071-n, 'lemma' and a "
                "word, separated by tabs. Pass an Open Multilingual Wordnet tab file."
            )
        if fields[0].rpartition(":")[2].lower() == "lemma" and fields[1]:
            lemmas[synset].append(normalise_term(fields[1]))
    return lemmas
