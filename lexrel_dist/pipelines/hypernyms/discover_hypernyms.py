"""Discovering the hypernyms of a list of terms, and exporting the accepted ones as a taxonomy."""

import zlib
from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from typing import Annotated

import pyarrow as pa
import pyarrow.compute as pc
from pydantic import AfterValidator, Field, FiniteFloat, PositiveInt

from lexrel_dist.files.locations import Location
from lexrel_dist.files.writing import tsv_bytes
from lexrel_dist.hypernymy.discovery.hierarchy import cycle_free
from lexrel_dist.hypernymy.discovery.search import Discovery, discovery_for, load_worker
from lexrel_dist.hypernymy.discovery.skos import checked_scheme, skos_turtle
from lexrel_dist.hypernymy.discovery.vocabulary import Candidates, own_words
from lexrel_dist.hypernymy.probing.answers import stable_shard_count
from lexrel_dist.hypernymy.scorers.choosing import patterns_from
from lexrel_dist.pipelines.hypernyms.stored_prober import StoredProber, open_prober
from lexrel_dist.pipelines.settings import ModelSettings
from lexrel_dist.store.results import check_out, write_results
from lexrel_dist.store.stages import Stage, digest
from lexrel_dist.text.word_lists import read_terms, read_words

_FILES = ("hypernyms.tsv", "skipped.tsv", "taxonomy.ttl")
# A term costs as much as about this many pairs, so its shards are smaller.
_PAIRS_PER_TERM = 16


@dataclass(frozen=True)
class DiscoverySettings(ModelSettings):
    terms: str
    vocabulary: str | None
    top_k: PositiveInt
    patterns: str | tuple[str, ...] | None
    stopwords: str | None
    max_pieces: Annotated[int, Field(ge=1, le=32)]
    accept_rank: PositiveInt
    accept_score: FiniteFloat | None
    scheme_iri: Annotated[str, AfterValidator(checked_scheme)]


@dataclass(frozen=True)
class Discovered:
    hypernyms: pa.Table
    skipped: pa.Table
    candidates: Candidates
    accepted: int
    links: int
    out: Location


def discover_hypernyms(settings: DiscoverySettings) -> Discovered:
    out, language = Location.parse(settings.out), settings.language
    check_out(out, _FILES, inputs=[settings.terms, settings.vocabulary, settings.stopwords])
    terms = read_terms(*settings.with_encoding(settings.terms))
    entries = None
    if settings.vocabulary:
        entries = read_words(*settings.with_encoding(settings.vocabulary))
    stopwords = settings.stop_words(settings.stopwords)
    discovery = discovery_for(
        language, settings.top_k, patterns_from(settings.patterns, settings.with_encoding)
    )
    with open_prober(settings) as prober:
        candidates = Candidates.among(
            entries or own_words(prober.tokenizer, language.code),
            stopwords,
            prober.tokenizer,
            settings.max_pieces,
        )
        rows = _run(discovery, candidates, terms, prober)
    hypernyms = rows.filter(pc.field("reason").is_null()).drop_columns("reason")
    skipped = rows.filter(pc.field("reason").is_valid()).select(["term", "reason"])
    accepted = _accepted(hypernyms, settings)
    hierarchy = cycle_free(accepted)
    turtle = skos_turtle(hierarchy, language.code, settings.scheme_iri)
    files = dict(zip(_FILES, (tsv_bytes(hypernyms), tsv_bytes(skipped), turtle), strict=True))
    keys = {key: getattr(settings, key) for key in DiscoverySettings.__annotations__}
    write_results(out, "discover_hypernyms", files, keys | discovery.settings() | prober.settings())
    return Discovered(hypernyms, skipped, candidates, len(accepted), len(hierarchy.edges), out)


def _run(
    discovery: Discovery, candidates: Candidates, terms: list[str], prober: StoredProber
) -> pa.Table:
    count, shards = stable_shard_count(_PAIRS_PER_TERM * len(terms)), defaultdict(list)
    for term in sorted(terms):
        shards[zlib.crc32(term.encode()) % count].append(term)
    parameters = discovery.settings() | {"precision": prober.runtime.precision}
    inputs = {
        "model": prober.checkpoint.revision,
        "candidates": digest(pa.table({"entry": candidates.entries})),
    }
    work = [
        (Stage("discovery", 1, parameters, inputs | {"terms": digest(pa.table({"t": s}))}), s)
        for s in shards.values()
    ]
    shared = prober.runner.share(prober.checkpoint)
    make_worker = partial(load_worker, discovery, candidates, shared, prober.runtime)
    rows = pa.concat_tables(prober.runner.run_stages(make_worker, work, len, "terms"))
    return rows.take(pc.sort_indices(pc.index_in(rows["term"], pa.array(terms))))


def _accepted(hypernyms: pa.Table, settings: DiscoverySettings) -> list[tuple[str, str, float]]:
    wanted = pc.field("rank") <= settings.accept_rank
    if settings.accept_score is not None:
        wanted &= pc.field("score") >= settings.accept_score
    return [(r["term"], r["hypernym"], r["score"]) for r in hypernyms.filter(wanted).to_pylist()]
