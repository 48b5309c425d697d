"""Loading a tokenizer from the cache, without transformers and without most of its pieces.

LaBSE's half a million pieces take most of a second to load, which a few thousand words do not
repay. Their pieces are looked up one by one, by WordPiece's own rule.
"""

import json
from collections.abc import Iterable
from functools import cache, cached_property, partial
from importlib import metadata
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import tokenizers

from lexrel_dist.files.cache import Arrays, TextMap, pack_text, recall, unpack_text
from lexrel_dist.models.runtime import BERT_FAMILY
from lexrel_dist.models.vocabulary import Split, Vocabulary, load_vocabulary, make_splitter

# Splitting so many characters here takes about as long as loading one piece.
_CHARACTERS_PER_PIECE = 1
_FIELDS = ("mask", "unknown", "special", "framed_mask", "max_length")


def recall_vocabulary(folder: Path, revision: str) -> tuple[Vocabulary, Any]:
    """Return what ``load_vocabulary`` does, which runs once for each revision of a model."""
    load = cache(partial(load_vocabulary, folder))
    identity = [revision, tokenizers.__version__, metadata.version("transformers")]
    arrays = recall("tokenizer-1", identity, lambda: _pack(*load()))
    if load.cache_info().currsize or not arrays:
        return load()
    described = json.loads(unpack_text(arrays["described"]))
    backend = unpack_text(arrays["backend"])
    if "entries" in arrays:
        split: Split = _LightWordPiece(backend, TextMap(arrays), folder)
    else:
        split = make_splitter(tokenizers.Tokenizer.from_str(backend))
    vocabulary = Vocabulary(split, *(described[name] for name in _FIELDS))
    return vocabulary, SimpleNamespace(**described["config"])


def _pack(vocabulary: Vocabulary, config: Any) -> Arrays:
    """Other families' configurations compute some of their values, and so are not cached."""
    if not vocabulary.backend or config.model_type not in BERT_FAMILY:
        return {}
    described = {name: getattr(vocabulary, name) for name in _FIELDS}
    described["config"] = config.to_dict() if hasattr(config, "to_dict") else vars(config)
    backend, arrays = json.loads(vocabulary.backend.to_str()), {}
    model, added = backend["model"], [token["content"] for token in backend["added_tokens"]]
    is_special = all(token["special"] for token in backend["added_tokens"])
    if (
        model["type"] == "WordPiece"
        and is_special
        and backend["pre_tokenizer"]
        and backend["normalizer"]
    ):
        pieces = model["vocab"]
        arrays = TextMap.pack({piece: str(number) for piece, number in pieces.items()})
        model["vocab"] = {each: pieces[each] for each in {*added, model["unk_token"]} & {*pieces}}
    texts = {"described": described, "backend": backend}
    return arrays | {name: pack_text(json.dumps(each)) for name, each in texts.items()}


class _LightWordPiece:
    """Looks pieces up in the cache's map, until loading them all would have been quicker."""

    def __init__(self, bare: str, pieces: TextMap, folder: Path) -> None:
        self._bare, self._pieces, self._folder = tokenizers.Tokenizer.from_str(bare), pieces, folder
        self._characters_left = _CHARACTERS_PER_PIECE * len(pieces)
        self._split_word = cache(self._split_any_word)

    def __call__(self, texts: list[str]) -> Iterable[list[int]]:
        self._characters_left -= sum(map(len, texts))
        if self._characters_left < 0:
            return self._split_with_all(texts)
        normalised = map(self._bare.normalizer.normalize_str, texts)
        by_text = map(self._bare.pre_tokenizer.pre_tokenize_str, normalised)
        return [[each for word, _ in words for each in self._split_word(word)] for words in by_text]

    def _split_any_word(self, word: str) -> list[int]:
        """Take the longest piece that fits, again and again. A word with a gap is unknown."""
        model, ids = self._bare.model, []
        start, stop = 0, len(word) if len(word) <= model.max_input_chars_per_word else 0
        prefix = ""
        while start < stop:
            if number := self._pieces.get(prefix + word[start:stop]):
                ids.append(int(number))
                start, stop, prefix = stop, len(word), model.continuing_subword_prefix
            else:
                stop -= 1
        return ids if start == len(word) else [int(self._pieces[model.unk_token])]

    @cached_property
    def _split_with_all(self) -> Split:
        return load_vocabulary(self._folder)[0].split
