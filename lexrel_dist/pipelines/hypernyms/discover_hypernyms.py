"""Discovering the hypernyms of a list of terms, and exporting the accepted ones as a taxonomy."""

import zlib
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from lexrel_dist.files.columns import count_reasons
from lexrel_dist.files.locations import Location
from lexrel_dist.files.writing import tsv_bytes
from lexrel_dist.hypernymy.discovery.hierarchy import build_acyclic_graph
from lexrel_dist.hypernymy.discovery.search import SCHEMA, Discovery, load_worker, make_discovery
from lexrel_dist.hypernymy.discovery.skos import serialise_skos
from lexrel_dist.hypernymy.discovery.vocabulary import Candidates, list_model_words
from lexrel_dist.hypernymy.probing.accents import warn_of_lost_accents
from lexrel_dist.hypernymy.probing.answers import stable_shard_count
from lexrel_dist.hypernymy.probing.pattern_files import read_patterns
from lexrel_dist.pipelines.context import RunContext
from lexrel_dist.pipelines.hypernyms.stored_prober import StoredProber, open_prober
from lexrel_dist.settings.hypernyms import DiscoverySettings
from lexrel_dist.store.parts import digest
from lexrel_dist.store.stages import ModelTask, StageWriter
from lexrel_dist.text.word_lists import read_terms, read_words

_FILES = ("hypernyms.tsv", "skipped.tsv", "taxonomy.ttl")
# A term costs as much as about this many pairs, so its shards are smaller.
_PAIRS_PER_TERM = 16
# So many are searched for in this process, unless a cluster was chosen.
FEW_TERMS = 50


Search = Callable[[Sequence[str]], pa.Table]


@dataclass(frozen=True)
class DiscoverForTerms(ModelTask[Search]):
    """Ranks a vocabulary for each of some terms. ``vocabulary`` is the entries' checksum."""

    name, version = "discovery", 2
    tables = {"": SCHEMA.names}
    unit = "terms"

    terms: Sequence[str]
    discovery: Discovery
    vocabulary: str
    revision: str
    precision: str

    def parameters(self) -> Mapping[str, Any]:
        return self.discovery.settings() | {"precision": self.precision}

    def inputs(self) -> Mapping[str, str]:
        terms = digest(pa.table({"t": self.terms}))
        return {"model": self.revision, "candidates": self.vocabulary, "terms": terms}

    def size(self) -> int:
        return len(self.terms)

    def run(self, model: Search, writer: StageWriter) -> None:
        rows = model(self.terms)
        writer.add(rows)
        writer.dropped.update(count_reasons(rows))


@dataclass(frozen=True)
class Discovered:
    hypernyms: pa.Table
    skipped: pa.Table
    candidates: Candidates
    accepted: int
    links: int
    out: Location


def discover_hypernyms(context: RunContext[DiscoverySettings]) -> Discovered:
    """Write each term's hypernyms, the terms that got none, and the taxonomy of the accepted."""
    settings = context.settings
    language = settings.language
    context.check_out(_FILES)
    code = settings.language.code
    terms = read_terms(*context.user_table(settings.terms, is_main=True), code)
    entries = None
    if settings.vocabulary:
        entries = read_words(*context.user_table(settings.vocabulary), code)
    stopwords = context.read_stop_words(settings.stopwords)
    patterns = read_patterns(settings.patterns, context.user_table)
    discovery = make_discovery(language, settings.top_k, patterns)
    with open_prober(context, settings.model) as prober:
        warn_of_lost_accents([*terms, *(entries or ())], prober)
        candidates = Candidates.among(
            entries or list_model_words(prober.tokenizer, language.code),
            stopwords,
            prober.tokenizer,
            settings.max_pieces,
        )
        rows = _run(discovery, candidates, terms, prober)
    hypernyms = rows.filter(pc.field("reason").is_null()).drop_columns("reason")
    skipped = rows.filter(pc.field("reason").is_valid()).select(["term", "reason"])
    accepted = _accepted(hypernyms, settings)
    hierarchy = build_acyclic_graph(accepted)
    turtle = serialise_skos(hierarchy, language.code, settings.scheme_iri)
    files = dict(zip(_FILES, (tsv_bytes(hypernyms), tsv_bytes(skipped), turtle), strict=True))
    context.write_results(files, discovery.settings() | prober.settings())
    return Discovered(
        hypernyms, skipped, candidates, len(accepted), len(hierarchy.edges), context.out
    )


def _run(
    discovery: Discovery, candidates: Candidates, terms: list[str], prober: StoredProber
) -> pa.Table:
    count, shards = stable_shard_count(_PAIRS_PER_TERM * len(terms)), defaultdict(list)
    for term in sorted(terms):
        shards[zlib.crc32(term.encode()) % count].append(term)
    vocabulary = digest(pa.table({"entry": candidates.entries}))
    revision, precision = prober.checkpoint.revision, prober.runtime.precision
    stages = [
        DiscoverForTerms(shard, discovery, vocabulary, revision, precision)
        for shard in shards.values()
    ]
    shared = prober.runner.share(prober.checkpoint)
    load = partial(load_worker, discovery, candidates, shared, prober.runtime)
    stored = prober.runner.stages(FEW_TERMS).build("Discovering", stages, load)
    rows = pa.concat_tables(each.read() for each in stored)
    return rows.take(pc.sort_indices(pc.index_in(rows["term"], pa.array(terms))))


def _accepted(hypernyms: pa.Table, settings: DiscoverySettings) -> list[tuple[str, str, float]]:
    wanted = pc.field("rank") <= settings.accept_rank
    if settings.accept_score is not None:
        wanted &= pc.field("score") >= settings.accept_score
    return [(r["term"], r["hypernym"], r["score"]) for r in hypernyms.filter(wanted).to_pylist()]
