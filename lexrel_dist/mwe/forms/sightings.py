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

from lexrel_dist.mwe.forms.capitals import BORROWED, DOUBTFUL, GENUINE, judge_capitals
from lexrel_dist.text.tagged.sentences import Sentences
from lexrel_dist.text.tagged.tags import VERBS, universal

SAMPLE_SIZE = 40
NOUNS = {"NOUN", "PROPN"}

_LONGEST_GAP = 4
_AFTER_A_VERB = 2
_FIELD_END, _WORD_END = "\x1f", "\x1e"
_FIELDS = ("form", "lemma", "pos", "text", "features")
_DIGITS = pa.array(list("0123456789"))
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
    tags = sentences.column("pos").take(tokens[is_first]).dictionary_encode()
    is_verb = np.array([universal(tag) in VERBS for tag in tags.dictionary.to_pylist()])
    is_verbal = is_verb[tags.indices.to_numpy()][owner]

    # Each word brings some tokens before it and after it.
    steps = np.diff(tokens, prepend=0)
    before = np.where(is_first, is_verbal & (positions > 0), (steps - 1).clip(0, _LONGEST_GAP))
    remaining = sentences.starts[rows + 1][owner] - tokens - 1
    after = np.where(is_last & is_verbal, remaining.clip(max=_AFTER_A_VERB), 0)
    word, place = _count_up(before + 1 + after)
    distance = place - before[word]
    roles = np.where(distance, CONTEXT, np.where((steps < 0) & ~is_first, MOVED, OWN)[word])

    shown = tokens[word] + distance
    fields = [sentences.column(name).take(shown) for name in _FIELDS]
    fields += [_DIGITS.take(judge_capitals(sentences)[shown]), _DIGITS.take(roles)]
    described = pc.binary_join_element_wise(*fields, _FIELD_END)
    offsets = np.append(0, np.cumsum(np.bincount(owner[word])))
    return pc.binary_join(pa.ListArray.from_arrays(offsets, described), _WORD_END)


@lru_cache(2**18)
def _read_word(described: str) -> Word:
    fields = described.split(_FIELD_END)
    if len(fields) != len(_FIELDS) + 2:  # The token itself holds one of our control characters.
        return Word(fields[0], fields[0], "X", f"{fields[0]} ", False, None, True, OWN)
    form, lemma, pos, text, features, capital, role = fields
    upos = universal(pos)
    is_plural, gender = _read_morphology(form, lemma, pos, features)
    if int(capital) == BORROWED or (int(capital) == DOUBTFUL and upos != "PROPN"):
        form, text = form.lower(), text.lower()
    return Word(form, lemma, upos, text, is_plural, gender, int(capital) == GENUINE, int(role))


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
