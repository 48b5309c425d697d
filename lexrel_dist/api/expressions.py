"""Extracting and translating expressions, by the functions of the jobs."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Literal

import pyarrow as pa

from lexrel_dist.api.session import PathOrUrl, Session, api_method, is_path, keys_in
from lexrel_dist.errors import LexrelError
from lexrel_dist.files.delimited import escape_cell
from lexrel_dist.files.headers import match_headings
from lexrel_dist.files.text import tidy
from lexrel_dist.hypernymy.datasets.frames import TABLES, convert_to_text, split_table
from lexrel_dist.models.runtime import Device, Precision
from lexrel_dist.mwe.reports.table_notes import add_notes
from lexrel_dist.pipelines.context import RunContext
from lexrel_dist.pipelines.expressions.check_terms import check_terms
from lexrel_dist.pipelines.expressions.extract_mwe import extract_mwe
from lexrel_dist.pipelines.expressions.translate_mwe import translate_mwe
from lexrel_dist.pipelines.run_stats import RunStats
from lexrel_dist.settings.checking import CheckSettings
from lexrel_dist.settings.expressions import ALIGNING_MODEL, ExtractionSettings, TranslationSettings
from lexrel_dist.store.scratch import temporary_scratch
from lexrel_dist.text.parallel import Codes
from lexrel_dist.text.parallel.two_columns import make_parallel_layout

Paths = PathOrUrl | Sequence[PathOrUrl]

_TEXT_HEADINGS = ("text", "sentence")


class Expressions:
    """Extracts and translates the expressions of one language. Models load once, on first use.

    Args:
        language: ``en``, ``es``, ``pt``, or a language in ``config_dir``. It may have a region, as
            ``pt-BR`` has.
        target_language: The language of the translations.
        model: The multilingual encoder that aligns words and ranks terms, on the Hub or in a
            folder.
        device: ``cpu``, ``cuda``, or ``auto`` for a GPU if there is one.
        precision: ``fp32``, ``bf16``, ``int16``, or ``auto`` for the fastest that suits.
        batch_tokens: The tokens in a batch of the encoder.
        config_dir: A folder with your own languages, as for ``--config-dir``.
        store: Where to keep finished work for later calls and jobs. By default none is kept.

    Raises:
        LexrelError: For any mistake that the caller can mend, here and in the methods.

    >>> texts = ["They made a decision.", "We must make a decision."]
    >>> Expressions("en").extract(texts)["headword"].to_pylist()
    ['make a decision']
    """

    def __init__(
        self,
        language: str = "en",
        target_language: str = "en",
        model: PathOrUrl = ALIGNING_MODEL,
        device: Literal["auto", Device] = "auto",
        precision: Precision | Literal["auto"] = "auto",
        *,
        batch_tokens: int | None = None,
        config_dir: PathOrUrl | None = None,
        store: PathOrUrl | None = None,
    ) -> None:
        self._session = Session(**keys_in(locals()))
        self._has_store = store is not None

    @api_method
    def extract(
        self,
        texts: Any,
        *,
        patterns: Paths = "light_verbs",
        match: Literal["shortest", "longest"] = "shortest",
        min_count: int = 2,
        rank_by: str = "auto",
        termbase: Any = None,
        decisions: Paths | None = None,
        check_language: bool = True,
        corpus_format: str = "auto",
        text_field: str = "text",
        encoding: str = "utf-8",
        columns: str | Sequence[str] | None = None,
        out: PathOrUrl | None = None,
        accepted_only: bool = False,
        report_size: int = 20_000,
        judging_size: int = 200,
        max_terms: int | None = None,
    ) -> pa.Table:
        """Find and rank expressions, as ``extract_mwe`` does. The keys are that job's.

        Args:
            texts: A file, a folder or a glob; a list of strings, which are read as the lines of a
                text file; or a DataFrame or an Arrow table that has one column, or a column named
                ``text``.
            termbase: A path, a list of paths, or a DataFrame or an Arrow table.
            out: A folder for the job's files. Without one, no file is written.

        Returns:
            The rows of ``candidates.tsv``. The schema's metadata has, as JSON, the counts of what
            was ``kept`` and ``dropped``, and the ``contexts`` of the headwords.
        """
        keys = keys_in(locals())
        keys["corpus"] = keys.pop("texts")
        if is_path(texts) and isinstance(texts, list | tuple):
            raise LexrelError("texts is a list of paths. Pass one file, a folder or a glob.")
        in_memory = {} if is_path(texts) else {"corpus": _convert_texts(texts, "texts")}
        return self._run(extract_mwe, ExtractionSettings, keys, in_memory)

    @api_method
    def translate(
        self,
        source: Any,
        target: Any = None,
        *,
        patterns: Paths = "light_verbs",
        match: Literal["shortest", "longest"] = "shortest",
        min_count: int = 2,
        rank_by: str = "auto",
        termbase: Any = None,
        decisions: Paths | None = None,
        check_language: bool = True,
        check_alignment: bool = True,
        corpus_format: Literal["auto", "text", "conllu", "treetagger"] = "auto",
        encoding: str = "utf-8",
        columns: str | Sequence[str] | None = None,
        method: Literal["contextual", "pairing", "neighbours"] = "contextual",
        layer: int | None = None,
        min_similarity: float | None = None,
        target_patterns: Paths | None = None,
        neighbours: int = 20,
        source_vectors: PathOrUrl | None = None,
        target_vectors: PathOrUrl | None = None,
        bivec: Mapping[str, Any] | None = None,
        threads: int | None = None,
        checkpoint_seconds: float = 60,
        seed: int = 0,
        out: PathOrUrl | None = None,
        accepted_only: bool = False,
        report_size: int = 20_000,
        judging_size: int = 200,
        max_terms: int | None = None,
    ) -> pa.Table:
        """Find expressions and their translations, as ``translate_mwe`` does, by that job's keys.

        Args:
            source: The sentences, in the forms that ``extract`` takes, or a list of paths. Without
                ``target``, a file with both sides, such as TMX; a list of pairs; or a table whose
                columns are named by language or by side.
            target: Their translations, one for each. No string is ever joined to another or cut.
            bivec: The job's keys that start with ``bivec.``, as in ``{"dimensions": 100}``.
            termbase: A path, a list of paths, or a DataFrame or an Arrow table.
            out: A folder for the job's files. Without one, no file is written.

        Returns:
            The rows of ``lexicon.tsv``. The schema's metadata has, as JSON, the counts of what was
            ``kept`` and ``dropped``.
        """
        keys = keys_in(locals())
        keys["bivec"] = {} if bivec is None else bivec
        return self._run(translate_mwe, TranslationSettings, keys, self._hold_sides(source, target))

    @api_method
    def check(
        self,
        source: Any,
        target: Any = None,
        *,
        termbase: Paths | None = None,
        decisions: Paths | None = None,
        max_issues: int | None = None,
        unlisted_terms: int = 1000,
        max_in_context: int = 5000,
        check_language: bool = True,
        check_alignment: bool = True,
        corpus_format: Literal["auto", "text", "conllu", "treetagger"] = "auto",
        encoding: str = "utf-8",
        columns: str | Sequence[str] | None = None,
        layer: int | None = None,
        min_similarity: float | None = None,
        out: PathOrUrl | None = None,
        report_size: int = 20_000,
    ) -> pa.Table:
        """Check a translation's terms, as ``check_terms`` does, by that job's keys.

        Args:
            source: The sentences, in the forms that ``translate`` takes.
            target: Their translations. Sentences that are in no file have their numbers as units.
            max_issues: With more issues than this, any files are written and then the call fails.
            out: A folder for the job's files. Without one, no file is written.

        Returns:
            The rows of ``issues.tsv``. The schema's metadata has, as JSON, the counts of what was
            ``kept`` and ``dropped``.
        """
        keys = keys_in(locals())
        return self._run(check_terms, CheckSettings, keys, self._hold_sides(source, target))

    def _hold_sides(self, source: Any, target: Any) -> dict[str, list[str]]:
        """Return the sentences of both sides, or nothing if they are in files."""
        are_paths = {is_path(side) for side in (source, target) if side is not None}
        if len(are_paths) > 1:
            raise LexrelError(
                "One side names files and the other does not. Check both paths, or pass the "
                "sentences of both sides."
            )
        if are_paths == {True}:
            return {}
        languages = self._session.keys
        tags = languages["language"].tag, languages["target_language"].tag
        return _convert_sides(source, target, tags)

    def _run(
        self,
        job: Callable[[RunContext[Any]], tuple[RunStats, pa.Table | None]],
        kind: type,
        keys: dict[str, Any],
        in_memory: Mapping[str, list[str]],
    ) -> pa.Table:
        with ExitStack() as stack:
            # One store for all the calls would grow with each, and texts seldom repeat.
            if not self._has_store:
                keys["store"] = str(stack.enter_context(temporary_scratch()))
            if isinstance(keys["termbase"], TABLES):
                folder = stack.enter_context(temporary_scratch())
                keys["termbase"] = _save_termbase(keys["termbase"], Path(folder.path))
            stats, table = self._session.run(job.__name__, kind, job, keys, in_memory)
        return add_notes(table, kept=stats.kept, dropped=stats.dropped)


def _save_termbase(table: Any, folder: Path) -> Path:
    """Write a table as a file, so that it is read by the same rules. Its headings may repeat."""
    headings, columns = split_table(table)
    cells = (convert_to_text(column, "termbase").to_pylist() for column in columns)
    file = folder / "termbase.tsv"
    rows = (map(escape_cell, map(tidy, row)) for row in (headings, *zip(*cells, strict=True)))
    file.write_text("".join("\t".join(row) + "\n" for row in rows), "utf-8-sig")
    return file


def _convert_texts(given: Any, key: str) -> list[str]:
    """Return the strings of a list, or of a table's only column or the one named ``text``."""
    if isinstance(given, TABLES):
        headings, columns = split_table(given)
        named = [at for at, heading in enumerate(headings) if heading.lower() in _TEXT_HEADINGS]
        if len(named) != 1 and len(headings) != 1:
            raise LexrelError(
                f"{key}: cannot tell which column holds the text ({', '.join(headings)}). Name it "
                "text, or pass that column alone."
            )
        given = columns[named[0] if named else 0]
    if not isinstance(given, Iterable):
        raise LexrelError(f"{key}={given} is not valid. Pass a list of strings.")
    return convert_to_text([given] if isinstance(given, str) else given, key).to_pylist()


def _convert_sides(source: Any, target: Any, codes: Codes) -> dict[str, list[str]]:
    """Return both sides, which come apart, as a table that names them, or as a list of pairs."""
    if target is None:
        source, target = _split_sides(source, codes)
    sources, targets = _convert_texts(source, "source"), _convert_texts(target, "target")
    if len(sources) != len(targets):
        raise LexrelError(
            f"source has {len(sources):,} sentences and target has {len(targets):,}. Pass an "
            "empty string where a sentence has no translation."
        )
    return {"source": sources, "target": targets}


def _split_sides(both: Any, codes: Codes) -> tuple[Any, Any]:
    if isinstance(both, TABLES):
        headings, columns = split_table(both)
        roles = match_headings(headings, make_parallel_layout(codes))
        if not roles:
            raise LexrelError(
                f"source: cannot tell the sentence from its translation ({', '.join(headings)}). "
                f"Name the columns {codes[0]} and {codes[1]}, or pass the two columns apart."
            )
        return columns[roles["source"]], columns[roles["target"]]
    pairs = list(both) if isinstance(both, Iterable) else [both]
    if not all(isinstance(pair, tuple | list) and len(pair) == 2 for pair in pairs):
        raise LexrelError("source is one side of a parallel text. Pass its translation as target.")
    return [first for first, _ in pairs], [second for _, second in pairs]
