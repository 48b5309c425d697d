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

from lexrel_dist.mwe.forms.capitals import restore_case
from lexrel_dist.mwe.forms.fragments import find_fragments, print_fragments
from lexrel_dist.text.tagged.sentences import Sentences
from lexrel_dist.text.tagged.tags import VERBS, universal

SAMPLE_SIZE = 40
NOUNS = {"NOUN", "PROPN"}

_LONGEST_GAP = 4
_AFTER_A_VERB = 2
_FIELD_END, _WORD_END = "\x1f", "\x1e"
_FIELDS = ("form", "lemma", "pos", "text", "features", "case_is_sure")
_READ_AT_ONCE = 200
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
    is_finite: bool = False


# The words in the order of the entry, each after the end of the gap before it. One that opens with
# a verb also has the tokens just before and after it.
Sighting = list[Word]
# Distinct sightings, each with its count.
Sightings = list[tuple[Sighting, int]]


def collect_sightings(
    occurrences: pa.Table, parts: Iterable[Sentences]
) -> Iterator[tuple[str, Sightings | str]]:
    """Yield each expression with its sightings or, if it is a fragment, with its printed form.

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
    grouped = (
        _keep_majority(counted)
        .group_by("id", use_threads=False)
        .aggregate([("sighting", "list"), ("count_all", "list")])
    )
    names = expressions.dictionary.take(grouped["id"])
    columns = {"name": names, "texts": grouped["sighting_list"], "n": grouped["count_all_list"]}
    for batch in pa.table(columns).to_batches(_READ_AT_ONCE):
        for name, texts, counts in zip(*batch.to_pydict().values(), strict=True):
            if _FIELD_END not in texts[0]:
                yield name, texts[0]
                continue
            sightings = [list(map(_read_word, text.split(_WORD_END))) for text in texts]
            yield name, list(zip(sightings, counts, strict=True))


def _keep_majority(counted: pa.Table) -> pa.Table:
    """Keep an expression's commonest fragment if it mostly is one, and else its whole sightings."""
    counted = counted.sort_by([("count_all", "descending")])
    ids = counted["id"].to_numpy()
    counts = counted["count_all"].to_numpy()
    is_whole = np.asarray(pc.match_substring(counted["sighting"], _FIELD_END))
    is_mostly_whole = (2 * np.bincount(ids, counts * is_whole) >= np.bincount(ids, counts))[ids]
    is_kept = is_whole & is_mostly_whole
    fragments = np.flatnonzero(~is_whole & ~is_mostly_whole)
    is_kept[fragments[np.unique(ids[fragments], return_index=True)[1]]] = True
    return counted.filter(is_kept)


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
    """Return each occurrence as one string: a fragment as it is printed, or else a sighting."""
    columns = {name: sentences.column(name) for name in ("lemma", "pos", "upos", "features")}
    columns |= restore_case(sentences, columns["upos"])
    tokens = pa.table(columns)
    owner = pc.list_parent_indices(words).to_numpy()
    places = pa.ListArray.from_arrays(
        np.append(0, np.cumsum(np.bincount(owner))),
        words.flatten().to_numpy() + sentences.starts[rows][owner],
    )
    is_fragment = find_fragments(tokens, places)
    bounds = sentences.starts[rows[~is_fragment]], sentences.starts[rows[~is_fragment] + 1]
    whole = _spell_sightings(tokens, places.filter(~is_fragment), *bounds)
    fragments = print_fragments(tokens, places.filter(is_fragment))
    fragments = pc.replace_substring(fragments, _FIELD_END, " ")
    order = np.argsort(np.argsort(is_fragment, kind="stable"))
    return pa.concat_arrays([whole, fragments]).take(order)


def _spell_sightings(
    tokens: pa.Table, places: pa.ListArray, starts: Indices, stops: Indices
) -> pa.Array:
    """Join the fields of the tokens at ``places``, whose sentences have these bounds."""
    if not len(places):
        return pa.array([], pa.string())
    owner = pc.list_parent_indices(places).to_numpy()
    own = places.flatten().to_numpy()
    is_first = np.diff(owner, prepend=-1) != 0
    is_last = np.append(is_first[1:], True)
    is_verbal = np.asarray(pc.is_in(tokens["upos"].take(own[is_first]), pa.array(VERBS)))[owner]

    # Each word brings some tokens before it and after it.
    steps = np.diff(own, prepend=0)
    gaps = (steps - 1).clip(0, _LONGEST_GAP)
    before = np.where(is_first, is_verbal & (own > starts[owner]), gaps)
    after = np.where(is_last & is_verbal, (stops[owner] - own - 1).clip(max=_AFTER_A_VERB), 0)
    word, place = _count_up(before + 1 + after)
    distance = place - before[word]
    roles = np.where(distance, CONTEXT, np.where((steps < 0) & ~is_first, MOVED, OWN)[word])

    fields = [column.chunk(0) for column in tokens.select(_FIELDS).take(own[word] + distance)]
    fields = [column.cast(pa.string()) for column in (*fields, pa.array(roles))]
    described = pc.binary_join_element_wise(*fields, _FIELD_END)
    offsets = np.append(0, np.cumsum(np.bincount(owner[word])))
    return pc.binary_join(pa.ListArray.from_arrays(offsets, described), _WORD_END)


@lru_cache(2**18)
def _read_word(described: str) -> Word:
    fields = described.split(_FIELD_END)
    if len(fields) != len(_FIELDS) + 1:  # The token itself holds one of our control characters.
        return Word(fields[0], fields[0], "X", f"{fields[0]} ", False, None, True, OWN)
    form, lemma, pos, text, features, case_is_sure, role = fields
    upos = universal(pos)
    is_plural, gender = _read_morphology(form, lemma, pos, features)
    is_sure = case_is_sure == "true"
    is_finite = "VerbForm=Fin" in features
    return Word(form, lemma, upos, text, is_plural, gender, is_sure, int(role), is_finite)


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
