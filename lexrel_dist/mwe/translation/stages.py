"""The stages in which an expression's occurrences vote on its translations, and on their forms."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa

from lexrel_dist.mwe.extraction.keys import Indices, hash_texts, mix_keys, number_keys, sum_earlier
from lexrel_dist.mwe.extraction.occurrences import (
    PACKED,
    Occurrence,
    pack_occurrences,
    unpack_occurrences,
)
from lexrel_dist.mwe.forms.entries import (
    ENTRIES,
    choose_entries,
    sample_translations,
    spell_translations,
)
from lexrel_dist.mwe.forms.rules import FormRules
from lexrel_dist.mwe.forms.sightings import SIGHTINGS
from lexrel_dist.mwe.reports.entries import choose_examples
from lexrel_dist.mwe.translation.idiomaticity import VOTERS, summarise_voters
from lexrel_dist.mwe.translation.lexicon import LEXICON, tabulate_translations
from lexrel_dist.mwe.translation.methods import EVIDENCE, Method, Translated
from lexrel_dist.mwe.translation.parallel_blocks import ParallelBlock
from lexrel_dist.store.group_by import GroupBy, assign_by_range
from lexrel_dist.store.parts import Part, Stored
from lexrel_dist.store.stages import StageWriter

# The translation of an occurrence that was aligned. ``index`` is its row among its block's.
TARGETS = pa.schema(
    {
        "block": pa.int32(),
        "index": pa.int32(),
        "target_words": pa.string(),
        "target_positions": pa.string(),
    }
)
# One number orders occurrences as the text does: its bits hold the block and then the index. Spare
# examples come after all others, and the lowest bits tell apart those of one occurrence.
_PLACE = pa.field("place", pa.int64())
_INDEX_BITS, _BLOCK_BITS, _SPARE = 12, 40, 1 << 62
_PLACED = PACKED.append(_PLACE)
_OCCURRENCES_AT_ONCE = 2000
# Capitals are judged among so many sampled sentences.
SENTENCES_IN_A_PASSAGE = 2000


@dataclass(frozen=True)
class VoteOnTranslations(GroupBy[ParallelBlock]):
    """Translates the occurrences of each expression together.

    It writes the ranked ``translations``, what the ``voters`` show, each occurrence's ``targets``,
    the ``sample`` that votes on dictionary forms, and the ``examples`` that reports may print.
    """

    name, version = "translations", 4
    tables = {
        "translations": LEXICON.names,
        "voters": VOTERS.names,
        "targets": TARGETS.names,
        "sample": _PLACED.names,
        "places": ["place"],
        "examples": _PLACED.names,
    }
    schema = pa.schema([*list(PACKED)[:5], _PLACE, *EVIDENCE])
    keys = ["expression"]
    unit = "matches"
    size_per_task = 100_000

    text: str
    method: Method

    def parameters(self) -> Mapping[str, Any]:
        return self.method.describe()

    def inputs(self) -> Mapping[str, str]:
        return {"text": self.text}

    def map(self, source: ParallelBlock, writer: StageWriter) -> Iterator[pa.Table]:
        loaded = source.load()
        writer.totals.update(too_long=int(loaded.is_too_long.sum()))
        for indices, rows in self.method.send(loaded):
            places = (source.source.number << _BLOCK_BITS) + (
                indices.astype(np.int64) << _INDEX_BITS
            )
            yield rows.append_column("place", pa.array(places))

    def reduce(self, rows: pa.Table, writer: StageWriter) -> None:
        translate = self.method.load()
        results = defaultdict(list)
        for some in _batch_by_expression(rows):
            translated = translate(unpack_occurrences(some.select(PACKED.names[:5])), some)
            for name, table in _tabulate(translated, some["place"].to_numpy()).items():
                results[name].append(table)
            writer.totals.update(
                aligned=sum(not each.is_skipped for each in translated.occurrences),
                translated=sum(bool(each.translated_by) for each in translated.occurrences),
            )
        for name, tables in results.items():
            writer.add(pa.concat_tables(tables), name)


@dataclass(frozen=True)
class SpellTranslations(GroupBy[Part]):
    """Puts the sample in the order of the text, and makes sightings of it, passage by passage.

    ``starts`` has the place at which each passage begins.
    """

    name, version = "translation_sightings", 2
    tables = {"": SIGHTINGS.names}
    schema = _PLACED
    keys = ()
    unit = "occurrences"
    size_per_task = 100_000

    votes: str
    starts: Indices
    rules: FormRules

    def parameters(self) -> Mapping[str, Any]:
        return {"forms": asdict(self.rules)}

    def inputs(self) -> Mapping[str, str]:
        return {"votes": self.votes}

    def map(self, source: Part, writer: StageWriter) -> Iterator[pa.Table]:
        yield source.read()

    def assign(self, rows: pa.Table, partitions: int) -> Indices:
        passages = np.searchsorted(self.starts, rows["place"], "right") - 1
        return assign_by_range(passages, len(self.starts), partitions)

    def reduce(self, rows: pa.Table, writer: StageWriter) -> None:
        rows = rows.sort_by("place")
        sightings = [SIGHTINGS.empty_table()]
        for start in range(0, len(rows), SENTENCES_IN_A_PASSAGE):
            passage = unpack_occurrences(rows.slice(start, SENTENCES_IN_A_PASSAGE))
            sightings.append(spell_translations(passage, self.rules))
        writer.add(pa.concat_tables(sightings))


@dataclass(frozen=True)
class ChooseTranslationForms(GroupBy[Part]):
    """Gives each pair of an expression and a translation the translation's dictionary form."""

    name, version = "translation_forms", 3
    tables = {"": ENTRIES.names}
    schema = SIGHTINGS
    keys = ["key"]
    libraries = ("simplemma", "wordfreq")
    unit = "sightings"

    sightings: str
    rules: FormRules

    def inputs(self) -> Mapping[str, str]:
        return {"sightings": self.sightings}

    def map(self, source: Part, writer: StageWriter) -> Iterator[pa.Table]:
        yield source.read()

    def reduce(self, rows: pa.Table, writer: StageWriter) -> None:
        writer.add(choose_entries(rows, self.rules))


def read_examples(votes: Stored) -> tuple[list[Occurrence], list[Occurrence]]:
    """Return the examples of the translations and the spare ones, each expression's in order."""
    examples: list[Occurrence] = []
    spares: list[Occurrence] = []
    for part in votes.parts_of("examples"):
        rows = part.read()
        for each, place in zip(unpack_occurrences(rows), rows["place"].to_numpy(), strict=True):
            (spares if place >= _SPARE else examples).append(each)
    return examples, spares


def _batch_by_expression(rows: pa.Table) -> Iterator[pa.Table]:
    """Yield at least one batch. Each has all the rows of its expressions, in their order."""
    ids, _ = number_keys(hash_texts(rows["expression"]))
    sizes = np.bincount(ids)
    batches = ((np.cumsum(sizes) - sizes) // _OCCURRENCES_AT_ONCE)[ids]
    order = np.argsort(batches, kind="stable")
    bounds = [0, *np.flatnonzero(np.diff(batches[order])) + 1, len(rows)]
    return (rows.take(order[start:stop]) for start, stop in pairwise(bounds))


def _tabulate(translated: Translated, places: Indices) -> dict[str, pa.Table]:
    """Return the tables of ``VoteOnTranslations``, given the places of the occurrences."""
    occurrences, best_first, spares = translated
    everything = [*occurrences, *spares]
    all_places = np.append(places, _place_spares(translated, places))

    def pack(rows: Sequence[int]) -> pa.Table:
        packed = pack_occurrences([everything[row] for row in rows])
        return packed.append_column(_PLACE, pa.array(all_places[list(rows)]))

    sample = pack(sample_translations(everything))
    return {
        "translations": tabulate_translations(best_first),
        "voters": summarise_voters(occurrences),
        "targets": _tabulate_targets(occurrences, places),
        "sample": sample,
        "places": sample.select(["place"]),
        "examples": pack(
            [*_choose_example_rows(occurrences), *range(len(places), len(everything))]
        ),
    }


def _place_spares(translated: Translated, places: Indices) -> Indices:
    """Return the place of each spare example, which follows from the occurrence that it copies."""

    def identify(each: Occurrence) -> tuple[object, ...]:
        return each.number, each.expression, *each.words

    place_of = dict(zip(map(identify, translated.occurrences), places.tolist(), strict=True))
    copied = np.array([place_of[identify(each)] for each in translated.spare_examples], np.int64)
    earlier = sum_earlier(number_keys(mix_keys(copied))[0])
    return _SPARE + copied + earlier.clip(max=2**_INDEX_BITS - 1)


def _choose_example_rows(occurrences: Sequence[Occurrence]) -> list[int]:
    """Return each expression's first occurrence, and the best examples of each translation."""
    row_of = {id(each): row for row, each in enumerate(occurrences)}
    firsts: dict[str, Occurrence] = {}
    by_translation = defaultdict(list)
    for each in occurrences:
        firsts.setdefault(each.expression, each)
        by_translation[each.expression, each.translation].append(each)
    chosen = [each for alike in by_translation.values() for each in choose_examples(alike)]
    return sorted({row_of[id(each)] for each in [*firsts.values(), *chosen]})


def _tabulate_targets(occurrences: Sequence[Occurrence], places: Indices) -> pa.Table:
    rows = [row for row, each in enumerate(occurrences) if not each.is_skipped]
    aligned = [occurrences[row] for row in rows]
    tokens = [[each.target[at] for at in sorted(each.translated_by)] for each in aligned]
    words = [" ".join(token.form for token in some) for some in tokens]
    positions = [" ".join(str(token.place) for token in some) for some in tokens]
    blocks, within = np.divmod(places[rows], 1 << _BLOCK_BITS)
    return pa.table([blocks, within >> _INDEX_BITS, words, positions], TARGETS)
