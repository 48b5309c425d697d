"""The stages that group the variants of each term, and score its termhood."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from lexrel_dist.mwe.extraction.keys import hash_texts
from lexrel_dist.mwe.extraction.matched_blocks import MatchedBlock
from lexrel_dist.mwe.extraction.phrases import Phrases
from lexrel_dist.mwe.forms.rules import FormRules
from lexrel_dist.mwe.terms.spellings import (
    KINDS,
    SPELLINGS,
    add_up_spellings,
    drop_rare_spellings,
    gather_spellings,
)
from lexrel_dist.mwe.terms.termhood import LEMMAS, add_up_lemmas, measure_keyness, score_termhood
from lexrel_dist.mwe.terms.usage import USAGE, USES, describe_usage, summarise_usage
from lexrel_dist.mwe.terms.variants import find_families, group_variants
from lexrel_dist.store.group_by import GroupBy, sum_by
from lexrel_dist.store.parts import Part, Stored, join_checksums
from lexrel_dist.store.stages import StageWriter
from lexrel_dist.text.morphology import Morphology

_KEYNESS = pa.field("keyness", pa.float64())
_TERMS = pa.schema({"term": pa.string(), "variants": pa.string()}).append(_KEYNESS)
# The hash of each expression in a term, with the expression that stands for that term.
_MEMBERS = pa.schema({"key": pa.uint64(), "term": pa.string()})


@dataclass(frozen=True)
class CountSpellings(GroupBy[MatchedBlock]):
    """Counts how each expression is written, each word's forms, and the definitions of acronyms.

    A term's spellings meet in one task, which drops them if they are too rare together, unless
    its key is among those that the text has ``defined``.
    """

    name, version = "term_spellings", 5
    tables = {"spellings": SPELLINGS.names, "definitions": SPELLINGS.names, "words": LEMMAS.names}
    schema = SPELLINGS
    keys = ["key"]
    libraries = ("simplemma", "wordfreq")
    unit = "words"

    matches: str
    min_count: int
    morphology: Morphology
    defined: Sequence[str] = ()

    def parameters(self) -> Mapping[str, Any]:
        return {"min_count": self.min_count, "defined": join_checksums(self.defined)}

    def inputs(self) -> Mapping[str, str]:
        return {"matches": self.matches}

    def map(self, source: MatchedBlock, writer: StageWriter) -> Iterator[pa.Table]:
        phrases = Phrases.of(source.read_matches()["tokens"])
        yield gather_spellings(phrases, source.text.read(), self.morphology, source.number)

    def combine(self, rows: pa.Table) -> pa.Table:
        return add_up_spellings(rows)

    def reduce(self, rows: pa.Table, writer: StageWriter) -> None:
        kept = drop_rare_spellings(add_up_spellings(rows), self.min_count, self.defined)
        spellings, words, definitions = (kept.filter(pc.field("kind") == kind) for kind in KINDS)
        writer.add(spellings, "spellings")
        writer.add(definitions, "definitions")
        writer.add(add_up_lemmas(words.sort_by("first"), self.morphology.code), "words")


@dataclass(frozen=True)
class GroupVariants(GroupBy[Part]):
    """Makes terms of the spellings and acronyms, and keeps those that are common or defined.

    The sources are the spellings and the definitions of ``counted``. Those that an acronym may join
    meet in one task. In a language with no ``endings`` any two may, so one task takes them all.
    """

    name, version = "terms", 3
    tables = {"terms": _TERMS.names, "members": _MEMBERS.names}
    schema = SPELLINGS.append(pa.field("family", pa.string()))
    keys = ["family"]
    libraries = ("simplemma", "wordfreq")
    unit = "spellings"
    size_per_task = 500_000

    counted: Stored
    min_count: int
    morphology: Morphology
    defined: Sequence[str] = ()

    def inputs(self) -> Mapping[str, str]:
        return {"spellings": self.counted.fingerprint}

    def count_partitions(self, cores: int) -> int:
        return super().count_partitions(cores) if self.morphology.endings else 1

    def map(self, source: Part, writer: StageWriter) -> Iterator[pa.Table]:
        rows = source.read()
        families = find_families(self.counted.read_cached("definitions"), self.morphology)
        joined = pc.index_in(rows["key"], pa.array(families, pa.string()))
        family = pa.array(families.values(), pa.string()).take(joined)
        yield rows.append_column("family", pc.coalesce(family, rows["key"]))

    def reduce(self, rows: pa.Table, writer: StageWriter) -> None:
        spellings = rows.filter(pc.field("kind") == "spellings")
        definitions = rows.filter(pc.field("kind") == "definitions")
        grouped = group_variants(spellings, definitions, self.morphology)
        is_defined = pc.is_in(spellings["key"], pa.array(self.defined, pa.string()))
        defined = set(spellings["expression"].filter(is_defined).to_pylist())
        terms = [
            term
            for term in grouped
            if term.total >= self.min_count or not defined.isdisjoint(term.expressions)
        ]
        names = [term.expressions[0] for term in terms]
        variants = ["; ".join(term.variants) for term in terms]
        keyness = measure_keyness(names, self.counted.read_cached("words"))
        writer.add(pa.table([names, variants, keyness], _TERMS), "terms")

        keys = hash_texts([each for term in terms for each in term.expressions])
        owners = [term.expressions[0] for term in terms for _ in term.expressions]
        writer.add(pa.table([keys, owners], _MEMBERS), "members")


@dataclass(frozen=True)
class ScoreTerms(GroupBy[MatchedBlock | Part]):
    """Gives each term its count and its termhood, from its uses and its words' keyness.

    The sources are the blocks, and the ``terms`` of ``GroupVariants``.
    """

    name, version = "termhood", 7
    tables = {"": [*USAGE.names, "keyness", "termhood"]}
    schema = USES.append(_KEYNESS)
    keys = ["term"]
    libraries = ("simplemma", "wordfreq")
    unit = "words"

    terms: str
    rules: FormRules

    def parameters(self) -> Mapping[str, Any]:
        return {"genitive": self.rules.genitive, "morphology": asdict(self.rules.morphology)}

    def inputs(self) -> Mapping[str, str]:
        return {"terms": self.terms}

    def map(self, source: MatchedBlock | Part, writer: StageWriter) -> Iterator[pa.Table]:
        if isinstance(source, Part):
            yield source.read(["term", "keyness"])
            return
        kept = source.read_kept()
        sentences = source.text.read(["form", "lemma", "pos"])
        yield describe_usage(kept.phrases, kept.list_terms(), sentences, self.rules)

    def combine(self, rows: pa.Table) -> pa.Table:
        return sum_by(rows, ["term", "feature", "value", "keyness"]).select(self.schema.names)

    def reduce(self, rows: pa.Table, writer: StageWriter) -> None:
        terms = rows.filter(rows["keyness"].is_valid())
        usage = summarise_usage(self.combine(rows.filter(rows["keyness"].is_null())))
        keyness = terms["keyness"].take(pc.index_in(usage["term"], terms["term"]))
        usage = usage.append_column("keyness", keyness)
        writer.add(usage.append_column("termhood", pa.array(score_termhood(usage).round(4))))


def add_termhood(candidates: pa.Table, terms: Stored, scores: Stored) -> pa.Table:
    """Return one candidate for each term, given the results of the last two stages.

    A term's ``count`` includes its variants, and its other columns are those of its main form.
    """
    listed, scored = terms.read("terms").sort_by("term"), scores.read()
    scored = scored.take(pc.index_in(listed["term"], scored["term"]))
    merged = candidates.take(pc.index_in(listed["term"], candidates["expression"]))
    merged = merged.set_column(merged.column_names.index("count"), "count", scored["count"])
    merged = merged.append_column("termhood", scored["termhood"])
    return merged.append_column("variants", listed["variants"])
