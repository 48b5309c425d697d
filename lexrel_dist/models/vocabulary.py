"""Loading a model's configuration, and the function that splits text into its pieces.

Importing transformers takes longer than a small job does. So BERT's own WordPiece tokenizer is
loaded by the ``tokenizers`` library alone, and only the others go through transformers.
"""

import json
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import tokenizers

from lexrel_dist.errors import LexrelError
from lexrel_dist.models.checkpoint import HOW_TO_PASS_A_MODEL

Split = Callable[[list[str]], Iterable[list[int]]]

_BERT_TOKENS = {name: f"[{name.upper()}]" for name in ("cls", "mask", "pad", "sep", "unk")}
_BERT_CLASSES = (None, "BertTokenizer", "BertTokenizerFast")
# transformers has defaults for these, so a config.json that lacks one is left to it.
_CONFIG_KEYS = {
    *("hidden_act", "hidden_size", "layer_norm_eps", "max_position_embeddings"),
    *("num_attention_heads", "num_hidden_layers"),
}
_CAPITALISED = re.compile("[A-Z][a-z]")
# Cased vocabularies have a tenth of such pieces or more. Uncased ones have a few strays at most.
_MOST_CAPITALISED_IF_UNCASED = 0.02


@dataclass(frozen=True)
class Vocabulary:
    """A tokenizer, whichever library has loaded it.

    Attributes:
        split: Gives the ids of each text. It reads "[MASK]" as text, and adds no special token.
        framed_mask: The ids of a sentence that is just the mask, with the tokens that frame it.
        max_length: The tokenizer's own limit on a sentence's tokens.
        backend: The tokenizer of the ``tokenizers`` library that does the work, if one does.
    """

    split: Split
    mask: int
    unknown: int | None
    special: list[int]
    framed_mask: list[int]
    max_length: float
    backend: tokenizers.Tokenizer | None = None

    @classmethod
    def of_transformers(cls, backend: Any) -> "Vocabulary":
        """Wrap one of the tokenizers of transformers."""
        if backend.mask_token_id is None:
            raise LexrelError(f"The model's tokenizer has no mask token. {HOW_TO_PASS_A_MODEL}")

        def split(texts: list[str]) -> list[list[int]]:
            encoded = backend(
                texts,
                add_special_tokens=False,
                split_special_tokens=True,
                return_attention_mask=False,
                return_token_type_ids=False,
                verbose=False,
            )
            return encoded["input_ids"]

        return cls(
            split,
            mask=backend.mask_token_id,
            unknown=backend.unk_token_id,
            special=backend.all_special_ids,
            framed_mask=backend(backend.mask_token, split_special_tokens=False)["input_ids"],
            max_length=backend.model_max_length,
            backend=getattr(backend, "backend_tokenizer", None),
        )


def load_vocabulary(folder: Path) -> tuple[Vocabulary, Any]:
    """Return the tokenizer in a model's folder, and the model's configuration."""
    try:
        return _load_plain_bert(folder) or _load_by_transformers(folder)
    except (ImportError, OSError, ValueError) as error:
        raise LexrelError(
            f"Cannot load the tokenizer in {folder}: {error} {HOW_TO_PASS_A_MODEL}"
        ) from error


def _load_plain_bert(folder: Path) -> tuple[Vocabulary, Any] | None:
    """Load BERT's tokenizer as transformers would, or return None if the files ask for more."""
    files = [folder / f"{name}.json" for name in ("config", "tokenizer_config", "tokenizer")]
    if not all(file.is_file() for file in files) or (folder / "added_tokens.json").exists():
        return None
    config, options = (json.loads(file.read_bytes()) for file in files[:2])
    is_plain = (
        config.get("model_type") == "bert"
        and config.keys() >= _CONFIG_KEYS
        and all(each.get("tokenizer_class") in _BERT_CLASSES for each in (config, options))
        and all(options.get(f"{name}_token", text) == text for name, text in _BERT_TOKENS.items())
    )
    if not is_plain:
        return None
    try:
        backend = tokenizers.Tokenizer.from_file(str(files[2]))
    except Exception as error:  # The library raises no narrower kind.
        raise ValueError(str(error)) from error
    added = {token.content for token in backend.get_added_tokens_decoder().values()}
    has_pieces = backend.get_vocab_size(with_added_tokens=False) > len(added)
    if added != {*_BERT_TOKENS.values()} or not has_pieces:
        return None

    lowers = options.get("do_lower_case", True)
    if lowers:
        _refuse_capitals(backend.get_vocab(), folder)
    backend.normalizer = tokenizers.normalizers.BertNormalizer(
        handle_chinese_chars=options.get("tokenize_chinese_chars", True),
        strip_accents=options.get("strip_accents"),
        lowercase=lowers,
    )
    ids: dict[str, Any] = {name: backend.token_to_id(text) for name, text in _BERT_TOKENS.items()}
    vocabulary = Vocabulary(
        make_splitter(backend),
        mask=ids["mask"],
        unknown=ids["unk"],
        special=list(ids.values()),
        framed_mask=[ids["cls"], ids["mask"], ids["sep"]],
        max_length=options.get("model_max_length") or float("inf"),
        backend=backend,
    )
    return vocabulary, SimpleNamespace(**config)


def make_splitter(backend: tokenizers.Tokenizer) -> Split:
    """Return the ``split`` of a ``Vocabulary``, from a tokenizer that it takes over."""
    backend.encode_special_tokens = True
    backend.no_padding()
    backend.no_truncation()

    def split(texts: list[str]) -> Iterable[list[int]]:
        return (each.ids for each in backend.encode_batch_fast(texts, add_special_tokens=False))

    return split


def _load_by_transformers(folder: Path) -> tuple[Vocabulary, Any]:
    import transformers

    config = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)
    backend = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
    # transformers makes an empty tokenizer when the vocabulary file is missing.
    if len(backend) <= len(backend.all_special_ids):
        raise LexrelError(
            f"{folder} has no vocabulary. Add the model's tokenizer.json or vocab.txt."
        )
    if backend.tokenize("A E O") == backend.tokenize("a e o"):
        _refuse_capitals(backend.get_vocab().keys() - backend.get_added_vocab().keys(), folder)
    return Vocabulary.of_transformers(backend), config


def _refuse_capitals(pieces: Iterable[str], folder: Path) -> None:
    """Refuse the pieces of a tokenizer that lowers all text, if many of them have a capital.

    BERT's tokenizer does that by default, when a cased model comes with a bare ``vocab.txt``.
    """
    is_capitalised = [bool(_CAPITALISED.search(piece)) for piece in pieces]
    if sum(is_capitalised) > _MOST_CAPITALISED_IF_UNCASED * len(is_capitalised):
        raise LexrelError(
            f"{folder} has a vocabulary with capitals, but its tokenizer puts all text in "
            "lower case, and may strip accents too. Pass a folder with the model's own "
            'tokenizer files, or whose tokenizer_config.json has {"do_lower_case": false}.'
        )
