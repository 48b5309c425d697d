"""The library's front door, for notebooks: one model in this process, and no engine."""

from collections.abc import Iterable
from importlib import resources
from typing import Any, Literal

import pyarrow as pa
import torch
import yaml
from pydantic import TypeAdapter, ValidationError

from lexrel_dist.errors import LexrelError
from lexrel_dist.hypernymy.local import LocalProber
from lexrel_dist.hypernymy.scorers import Language, ScorerChoice
from lexrel_dist.hypernymy.scoring import score_tables
from lexrel_dist.mlm.checkpoint import Checkpoint
from lexrel_dist.mlm.model import MaskedLm
from lexrel_dist.mlm.runtime import Device, Precision, Runtime


class Hypernymy:
    """A language's model, loaded once.

    >>> Hypernymy("en").score([("tiger", "animal"), ("animal", "tiger")]).to_pandas()
    """

    def __init__(
        self,
        language: str = "en",
        model: str | None = None,
        device: Device | None = None,
        precision: Precision | Literal["auto"] = "auto",
    ) -> None:
        self._language = packaged_language(language)
        runtime = Runtime.on(device or ("cuda" if torch.cuda.is_available() else "cpu"), precision)
        folder = Checkpoint.find(str(model or self._language.model)).folder()
        self._prober = LocalProber(MaskedLm.load(folder, runtime))

    def score(self, pairs: Iterable[tuple[str, str]], **choices: Any) -> pa.Table:
        """``hyponym``, ``hypernym``, ``score`` and ``reason``, in the order given.

        ``choices`` are the keys of ``jobs.score_pairs`` that choose a scorer, with lists for
        ``patterns`` and ``vocabulary``.
        """
        try:
            choice = TypeAdapter(ScorerChoice).validate_python(choices, extra="forbid")
            checked = TypeAdapter(list[tuple[str, str]]).validate_python(list(pairs))
        except ValidationError as error:
            raise LexrelError(str(error)) from error
        columns = [pa.array([pair[side] for pair in checked], pa.string()) for side in (0, 1)]
        rows = pa.table(columns, ["hyponym", "hypernym"])
        return score_tables([(choice.build(self._language), rows)], self._prober)[0]


def packaged_language(code: str) -> Language:
    folder = resources.files("lexrel_dist.conf") / "language"
    if not (file := folder / f"{code}.yaml").is_file():
        codes = sorted(entry.name.removesuffix(".yaml") for entry in folder.iterdir())
        raise LexrelError(f"There is no language '{code}'. Choose one of {', '.join(codes)}.")
    return TypeAdapter(Language).validate_python(yaml.safe_load(file.read_bytes()))
