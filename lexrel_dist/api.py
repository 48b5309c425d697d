"""The library's front door, for notebooks: one model in this process, and no engine."""

from collections.abc import Iterable
from importlib import resources
from typing import Any, Literal

import pyarrow as pa
import torch
import yaml
from pydantic import PositiveInt, TypeAdapter, ValidationError

from lexrel_dist.errors import LexrelError
from lexrel_dist.hypernymy.calibration import Share, calibration_for
from lexrel_dist.hypernymy.candidates import Candidates, own_words
from lexrel_dist.hypernymy.discovery import discovery_for
from lexrel_dist.hypernymy.local import LocalProber
from lexrel_dist.hypernymy.scorers import ScorerChoice
from lexrel_dist.hypernymy.scoring import score_tables
from lexrel_dist.language import Language
from lexrel_dist.models.checkpoint import Checkpoint
from lexrel_dist.models.model import MaskedLm
from lexrel_dist.models.runtime import Device, Precision, Runtime


class Hypernymy:
    """A language's model, loaded once.

    >>> Hypernymy("en").score([("tiger", "animal"), ("animal", "tiger")]).to_pandas()
    """

    def __init__(
        self,
        language: str = "en",
        model: str | None = None,
        device: Literal["auto", Device] = "auto",
        precision: Precision | Literal["auto"] = "auto",
    ) -> None:
        self._language = packaged_language(language)
        if device == "auto":
            device = "cuda" if torch.cuda.is_available() else "cpu"
        runtime = Runtime.on(
            _checked(device, Device), _checked(precision, Literal["auto", Precision])
        )
        self._checkpoint = Checkpoint.find(str(model or self._language.model))
        self._model = MaskedLm.load(self._checkpoint.folder(), runtime)

    def score(
        self,
        pairs: Iterable[tuple[str, str]],
        *,
        calibration: str | None = None,
        positive_share: float = 0.5,
        **choices: Any,
    ) -> pa.Table:
        """``hyponym``, ``hypernym``, ``score``, any ``probability``, and ``reason``, in order.

        ``choices`` are the keys of ``jobs.score_pairs`` that choose a scorer, with lists for
        ``patterns`` and ``vocabulary``.
        """
        scorer = _checked(choices, ScorerChoice).build(self._language)
        checked = _checked(pairs, list[tuple[str, str]])
        columns = [pa.array([pair[side] for pair in checked], pa.string()) for side in (0, 1)]
        rows = pa.table(columns, ["hyponym", "hypernym"])
        signature = scorer.settings() | {"revision": self._checkpoint.revision}
        curve = calibration_for(calibration and str(calibration), signature)
        (scored,) = score_tables([(scorer, rows)], LocalProber(self._model))
        return curve.add_probability(scored, _checked(positive_share, Share)) if curve else scored

    def discover(
        self,
        terms: Iterable[str],
        top_k: int = 15,
        vocabulary: Iterable[str] | None = None,
        max_pieces: int = 6,
    ) -> pa.Table:
        """``term``, ``rank``, ``hypernym`` and ``score``; a term with none has a ``reason``."""
        tokenizer, language = self._model.tokenizer, self._language
        entries = own_words(tokenizer, language.code) if vocabulary is None else vocabulary
        candidates = Candidates.among(
            _checked(entries, list[str]),
            set(language.stopwords()),
            tokenizer,
            _checked(max_pieces, PositiveInt),
        )
        discovery = discovery_for(language, _checked(top_k, PositiveInt), patterns=None)
        return discovery.run(self._model, candidates, _checked(terms, list[str]))


def _checked(value: Any, kind: Any) -> Any:
    try:
        return TypeAdapter(kind).validate_python(value, extra="forbid")
    except ValidationError as error:
        raise LexrelError(str(error)) from error


def packaged_language(code: str) -> Language:
    folder = resources.files("lexrel_dist.conf") / "language"
    if not (file := folder / f"{code}.yaml").is_file():
        codes = sorted(entry.name.removesuffix(".yaml") for entry in folder.iterdir())
        raise LexrelError(f"There is no language '{code}'. Choose one of {', '.join(codes)}.")
    return TypeAdapter(Language).validate_python(yaml.safe_load(file.read_bytes()))
