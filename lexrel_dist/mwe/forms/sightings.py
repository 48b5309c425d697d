"""The ways in which an expression is written, from a bounded sample of its occurrences.

Arrow gathers and counts them, so that Python sees each distinct one only once.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexrel_dist.text.tagged.sentences import Sentences
from lexrel_dist.text.tagged.tags import VERBS, universal

SAMPLE_SIZE = 40
NOUNS = {"NOUN", "PROPN"}

_LONGEST_GAP = 4
_FIELD_END, _WORD_END = "\x1f", "\x1e"
_BEFORE_A_CAPITAL = pa.array([*".!?:…\"“«¿¡—\u2013•*", "...", "-"])
_EAGLES_FEATURES = re.compile(r"(?:N[CP]|A[QO].)([MFC])([SPN])", re.IGNORECASE)
_GENDERS = {"Masc": "masculine", "Fem": "feminine", "M": "masculine", "F": "feminine"}

# A token's role in a sighting. A moved word stood before the word that it follows in the entry.
OWN, MOVED, CONTEXT = range(3)

Indices = NDArray[np.int64]


class Word(NamedTuple):
    """A token of a sighting. ``text`` is as in ``Token``.

    ``form`` has lost any capital that only its place explains, and ``case_is_sure`` is false there.
    """

    form: str
    lemma: str
    upos: str
    text: str
    is_plural: bool
    gender: str | None
    case_is_sure: bool
    role: int


# The words in the order of the entry, each after the end of the gap before it. One that opens with
# a verb also has the tokens just before and after it.
Sighting = list[Word]
# Distinct sightings, each with its count.
Sightings = list[tuple[Sighting, int]]


def collect_sightings(
    occurrences: pa.Table, parts: Iterable[Sentences]
) -> Iterator[tuple[str, Sightings]]:
    """Yield each expression with its sightings.

    ``occurrences`` has ``expression``, ``words`` and ``sentence``, which counts from 1 through
    all the ``parts``.
    """
    if not len(occurrences):
        return
    expressions = occurrences["expression"].combine_chunks().dictionary_encode()
    ids = expressions.indices.to_numpy()
    numbers = occurrences["sentence"].to_numpy()
    sample = _sample_evenly(ids)
    sample = sample[np.argsort(numbers[sample], kind="stable")]
    numbers = numbers[sample]
    words = occurrences["words"].combine_chunks().take(sample)

    spelled = []
    first = 1
    for sentences in parts:
        start, stop = np.searchsorted(numbers, [first, first + len(sentences)])
        if start < stop:
            spelled.append(_spell_out(sentences, numbers[start:stop] - first, words[start:stop]))
        first += len(sentences)

    table = pa.table({"id": ids[sample], "sighting": pa.chunked_array(spelled)})
    counted = table.group_by(["id", "sighting"], use_threads=False).aggregate([([], "count_all")])
    grouped = counted.group_by("id", use_threads=False).aggregate(
        [("sighting", "list"), ("count_all", "list")]
    )
    names = expressions.dictionary.to_pylist()
    for batch in grouped.select(["id", "sighting_list", "count_all_list"]).to_batches(10_000):
        for at, texts, counts in zip(*batch.to_pydict().values(), strict=True):
            sightings = [list(map(_read_word, text.split(_WORD_END))) for text in texts]
            yield names[at], list(zip(sightings, counts, strict=True))


def _sample_evenly(ids: Indices) -> Indices:
    """Return up to ``SAMPLE_SIZE`` rows for each id, spread over all its rows."""
    totals = np.bincount(ids)
    sizes = np.minimum(totals, SAMPLE_SIZE)
    owner, step = _count_up(sizes)
    ranks = (np.cumsum(totals) - totals)[owner] + step * totals[owner] // sizes[owner]
    return np.argsort(ids, kind="stable")[ranks]


def _count_up(sizes: Indices) -> tuple[Indices, Indices]:
    """For runs of these sizes end to end, return each item's run and its place in that run."""
    run = np.repeat(np.arange(len(sizes)), sizes)
    return run, np.arange(len(run)) - (np.cumsum(sizes) - sizes)[run]


def _spell_out(sentences: Sentences, rows: Indices, words: pa.ListArray) -> pa.Array:
    """Return the sighting of each occurrence as one string."""
    owner = pc.list_parent_indices(words).to_numpy()
    positions = words.flatten().to_numpy()
    tokens = positions + sentences.starts[rows][owner]
    is_first = np.diff(owner, prepend=-1) != 0
    is_last = np.append(is_first[1:], True)
    first_tags = sentences.column("upos").take(tokens[is_first])
    is_verbal = np.asarray(pc.is_in(first_tags, pa.array(VERBS)))[owner]

    # Each word brings some tokens before it and after it.
    steps = np.diff(tokens, prepend=0)
    before = np.where(is_first, is_verbal & (positions > 0), (steps - 1).clip(0, _LONGEST_GAP))
    after = is_last & is_verbal & (tokens + 1 < sentences.starts[rows + 1][owner])
    word, place = _count_up(before + 1 + after)
    distance = place - before[word]
    roles = np.where(distance, CONTEXT, np.where((steps < 0) & ~is_first, MOVED, OWN)[word])

    described = _describe_tokens(sentences).take(tokens[word] + distance)
    with_roles = pc.binary_join_element_wise(described, pa.array("012").take(roles), _FIELD_END)
    offsets = np.append(0, np.cumsum(np.bincount(owner[word])))
    return pc.binary_join(pa.ListArray.from_arrays(offsets, with_roles), _WORD_END)


def _describe_tokens(sentences: Sentences) -> pa.Array:
    """Return each token's fields as one string, with whether its place would explain a capital."""
    forms = sentences.column("form")
    lengths = np.diff(sentences.starts)
    opens = np.roll(np.asarray(pc.is_in(forms, _BEFORE_A_CAPITAL)), 1)
    # The opening word is the first with a letter, after any bracket or number of a list.
    has_letter = np.asarray(pc.or_(pc.utf8_is_title(forms), pc.utf8_is_lower(forms)))
    has_letter = has_letter | np.asarray(pc.utf8_is_upper(forms))
    row, _ = _count_up(lengths)
    lettered = np.flatnonzero(has_letter)
    opens[lettered[np.diff(row[lettered], prepend=-1) != 0]] = True
    in_capitals = np.asarray(pc.utf8_is_upper(pc.binary_join(sentences.table["form"], "")))
    places = np.where((in_capitals & (lengths > 1))[row], 2, opens)

    fields = [sentences.column(name) for name in ("form", "lemma", "pos", "text", "features")]
    names = pa.array(["", "opening", "heading"]).take(places)
    return pc.binary_join_element_wise(*fields, names, _FIELD_END)


@lru_cache(2**18)
def _read_word(described: str) -> Word:
    fields = described.split(_FIELD_END)
    if len(fields) != 7:  # The token itself holds one of our control characters.
        fields = [fields[0], fields[0], "X", f"{fields[0]} ", "", "", str(OWN)]
    form, lemma, pos, text, features, place, role = fields
    upos = universal(pos)
    is_plural, gender = _read_morphology(form, lemma, pos, features)
    # "IP", "pH" and the "T" of "T-cell" have their capitals anywhere.
    has_plain_capital = form == form.capitalize() and (form[1:2].isalpha() or upos not in NOUNS)
    case_is_sure = not (place == "heading" or (place == "opening" and has_plain_capital))
    if not case_is_sure and upos != "PROPN":
        form, text = form.lower(), text.lower()
    return Word(form, lemma, upos, text, is_plural, gender, case_is_sure, int(role))


def _read_morphology(form: str, lemma: str, pos: str, features: str) -> tuple[bool, str | None]:
    """Return whether a word is plural, and its gender, from its features or else from its tag."""
    if "Number=" in features or "Gender=" in features:
        values = dict(feature.partition("=")[::2] for feature in features.split("|"))
        return values.get("Number") == "Plur", _GENDERS.get(values.get("Gender", ""))
    if universal(pos) != pos and (eagles := _EAGLES_FEATURES.match(pos)):
        return eagles[2].upper() == "P", _GENDERS.get(eagles[1].upper())
    is_inflected = form.lower() != lemma.lower()
    has_plural_ending = any(part.endswith("s") for part in form.split("-"))
    return pos == "NNS" or (is_inflected and (has_plural_ending or universal(pos) == "NOUN")), None
