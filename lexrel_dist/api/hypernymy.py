"""Scoring and discovering hypernyms, and building taxonomies, by the jobs' own functions."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

import pyarrow as pa

from lexrel_dist.api.session import PathOrUrl, Session, api_method, is_path, keys_in
from lexrel_dist.files.columns import decode_columns
from lexrel_dist.hypernymy.datasets.frames import as_in_a_file, convert_pairs, convert_terms
from lexrel_dist.hypernymy.datasets.pair_layout import TERMS
from lexrel_dist.hypernymy.datasets.unread_labels import Use
from lexrel_dist.hypernymy.scorers.keys import Combine, Normalise
from lexrel_dist.hypernymy.scoring import with_scores
from lexrel_dist.hypernymy.taxonomy.skos import DEFAULT_SCHEME
from lexrel_dist.models.runtime import Device, Precision
from lexrel_dist.pipelines.context import RunContext
from lexrel_dist.pipelines.hypernyms.score_pairs import score_pairs
from lexrel_dist.settings.hypernyms import MIN_PROBABILITY, DiscoverySettings, ScoringSettings
from lexrel_dist.settings.taxonomy import TaxonomySettings

if TYPE_CHECKING:  # Each method imports what only it needs, so that scoring starts sooner.
    from lexrel_dist.api.taxonomy import BuiltTaxonomy


class Hypernymy:
    """Scores and discovers hypernyms, and builds taxonomies. Models load once, on first use.

    The keys of the methods are those of the jobs, which ``lexrel JOB --help`` explains. With
    ``out=``, a method also writes its job's files there.

    Args:
        language: ``en``, ``es``, ``pt``, one with a region such as ``pt-BR``, or your own.
        model: A model on the Hugging Face Hub or in a folder, as the jobs' ``model=``. Giving
            one makes contrast the default scorer.
        device: ``cpu``, ``cuda``, or ``auto`` for a GPU if there is one.
        precision: ``fp32``, ``bf16``, ``int16``, or ``auto`` for the scorer's default.
        batch_tokens: The tokens in one batch of a model.
        config_dir: A folder with your own languages, as the jobs' ``--config-dir``.
        store: A store to keep finished work in, which jobs may share. By default it is a
            temporary folder, which is removed with this object.
        data_dir: A folder that is searched for published sets before they are downloaded.

    Raises:
        LexrelError: For any mistake that the caller can mend, here and in the methods.

    >>> scores = Hypernymy("en").score([("tiger", "animal"), ("animal", "tiger")])
    >>> [probability > 0.5 for probability in scores["probability"].to_pylist()]
    [True, False]
    """

    def __init__(
        self,
        language: str = "en",
        model: PathOrUrl | None = None,
        device: Literal["auto", Device] = "auto",
        precision: Precision | Literal["auto"] = "auto",
        *,
        batch_tokens: int | None = None,
        config_dir: PathOrUrl | None = None,
        store: PathOrUrl | None = None,
        data_dir: PathOrUrl | None = None,
    ) -> None:
        self._session = Session(**keys_in(locals()))

    @api_method
    def score(
        self,
        pairs: Any,
        *,
        scorer: str = "auto",
        weights: PathOrUrl | None = None,
        counts: PathOrUrl | None = None,
        calibration: PathOrUrl | None = None,
        positive_share: float = 0.5,
        patterns: PathOrUrl | Sequence[str] | None = None,
        top_k: int | None = None,
        normalise: Normalise = "balanced",
        combine: Combine | None = None,
        vocabulary: PathOrUrl | Sequence[str] | None = None,
        vectors: PathOrUrl | None = None,
        word2vec_vectors: PathOrUrl | None = None,
        svd_rank: int = 50,
        columns: str | Sequence[str] | None = None,
        encoding: str = "utf-8",
        seed: int = 0,
        out: PathOrUrl | None = None,
    ) -> pa.Table:
        """Score pairs, as ``jobs.score_pairs`` does.

        Args:
            pairs: A list of ``(hyponym, hypernym)``; a DataFrame or an Arrow table whose columns
                are named as in a file of pairs; or such a file, or the name of a published set.

        Returns:
            A row for each pair, in order: ``hyponym``, ``hypernym``, ``score``, the input's other
            columns, any ``probability``, and the ``reason`` why a row has no score.
        """
        keys = keys_in(locals())
        rows, in_memory = None, {}
        if not (isinstance(pairs, str) or is_path(pairs)):
            rows = convert_pairs(pairs, Use.NEUTRAL)
            in_memory["pairs"] = rows.select(TERMS) if out is None else as_in_a_file(rows)
        score = partial(_read_scores, rows=rows)
        return self._session.run("score_pairs", ScoringSettings, score, keys, in_memory)

    @api_method
    def discover(
        self,
        terms: Any,
        top_k: int = 15,
        vocabulary: Any = None,
        max_pieces: int = 6,
        *,
        weights: PathOrUrl | None = None,
        encoder: PathOrUrl | None = None,
        counts: PathOrUrl | None = None,
        wordnet: PathOrUrl = "auto",
        min_probability: float = MIN_PROBABILITY,
        patterns: PathOrUrl | Sequence[str] | None = None,
        stopwords: PathOrUrl | None = None,
        accept_rank: int = 1,
        accept_score: float | None = None,
        scheme_iri: str = DEFAULT_SCHEME,
        columns: str | Sequence[str] | None = None,
        encoding: str = "utf-8",
        seed: int = 0,
        out: PathOrUrl | None = None,
    ) -> pa.Table:
        """Propose hypernyms for terms, as ``jobs.discover_hypernyms`` does.

        If this object was given a ``model``, it adds its opinion of each term's short list.

        Args:
            terms: A term, a list of them, a DataFrame or an Arrow table that has one column or a
                column named ``term``, or a file.
            top_k: How many hypernyms to give for each term.
            vocabulary: The words to choose among, in the same forms. By default, nouns and noun
                phrases of the language.
            max_pieces: With a ``model``, entries of more pieces than this are left out.

        Returns:
            Rows of ``term``, ``rank``, ``hypernym``, ``score`` and ``evidence``. The score is the
            logarithm of a probability. A term that has no hypernym gets one row with a ``reason``.
        """
        keys = keys_in(locals())
        in_memory = {
            name: convert_terms(keys[name], name)
            for name in ("terms", "vocabulary")
            if keys[name] is not None and not is_path(keys[name], takes_folders=False)
        }
        from lexrel_dist.pipelines.hypernyms.discover_hypernyms import discover_hypernyms

        job = "discover_hypernyms"
        return self._session.run(job, DiscoverySettings, discover_hypernyms, keys, in_memory).rows

    @api_method
    def build_taxonomy(
        self,
        terms: Any = None,
        *,
        corpus: PathOrUrl | None = None,
        root: str | None = None,
        tops: str | Sequence[str] | None = None,
        add_words: bool = False,
        base: Any = None,
        outside_links: Literal["refuse", "keep"] = "refuse",
        weights: PathOrUrl | None = None,
        encoder: PathOrUrl | None = None,
        second_encoder: PathOrUrl | None = None,
        wordnet: PathOrUrl = "auto",
        counts: PathOrUrl | None = None,
        decisions: PathOrUrl | Sequence[PathOrUrl] | None = None,
        max_terms: int | None = None,
        title: str | None = None,
        scheme_iri: str = DEFAULT_SCHEME,
        judging_size: int = 200,
        corpus_format: str = "auto",
        text_field: str = "text",
        min_count: int = 2,
        check_language: bool = True,
        columns: str | Sequence[str] | None = None,
        encoding: str = "utf-8",
        seed: int = 0,
        out: PathOrUrl | None = None,
    ) -> "BuiltTaxonomy":
        """Arrange terms in a taxonomy, as ``jobs.build_taxonomy`` does.

        Args:
            terms: A list of terms; a DataFrame or an Arrow table of them, such as
                ``Expressions.extract`` returns; or the path of a list, of a termbase or of the
                ``out`` of ``jobs.extract_mwe``. Without terms or a corpus, ``base`` is checked.
            corpus: In the place of ``terms``, the files of a text to extract them from.
            base: A taxonomy to extend: a file, or pairs in the forms that ``score`` takes.

        Returns:
            The job's tables, such as ``links`` and ``unplaced``. Its ``save(folder)`` writes the
            job's files.
        """
        keys = keys_in(locals())
        from lexrel_dist.api.taxonomy import BuiltTaxonomy
        from lexrel_dist.hypernymy.taxonomy.terms import convert_given_terms

        in_memory: dict[str, Any] = {}
        if not (isinstance(terms, str | None) or is_path(terms)):
            in_memory["terms"] = convert_given_terms(terms, self._session.keys["language"].code)
        if not (isinstance(base, str | None) or is_path(base)):
            in_memory["base"] = convert_pairs(base)
        return self._session.run("build_taxonomy", TaxonomySettings, BuiltTaxonomy, keys, in_memory)


def _read_scores(context: RunContext[ScoringSettings], rows: pa.Table | None) -> pa.Table:
    """Run the job. The scores join the caller's own ``rows``, if any, which keep their types."""
    blocks = score_pairs(context).blocks
    if rows is None:
        return pa.concat_tables(decode_columns(block.read()) for block in blocks)
    scores = pa.concat_tables(decode_columns(block.scores.read()) for block in blocks)
    return with_scores(rows, scores)
