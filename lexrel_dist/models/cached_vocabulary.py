"""Loading a tokenizer from the cache, without transformers and without most of its pieces.

LaBSE's half a million pieces take most of a second to load. WordPiece looks up only parts of the
words that it is given, so a few words are split by a tokenizer that has just those parts.
"""

import json
from functools import cache, cached_property, partial
from importlib import metadata
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import tokenizers

from lexrel_dist.files.cache import Arrays, TextMap, pack_text, recall, unpack_text
from lexrel_dist.models.runtime import BERT_FAMILY
from lexrel_dist.models.vocabulary import Split, Vocabulary, load_vocabulary, make_splitter

# Looking up the parts of so many characters of text takes about as long as loading one piece.
_CHARACTERS_PER_PIECE = 0.1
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
        split: Split = _NarrowWordPiece(backend, TextMap(arrays), described["longest"], folder)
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
    if model["type"] == "WordPiece" and is_special and backend["pre_tokenizer"]:
        pieces = model["vocab"]
        arrays = TextMap.pack({piece: str(number) for piece, number in pieces.items()})
        described["longest"] = max(map(len, pieces))
        model["vocab"] = {each: pieces[each] for each in {*added, model["unk_token"]} & {*pieces}}
    texts = {"described": described, "backend": backend}
    return arrays | {name: pack_text(json.dumps(each)) for name, each in texts.items()}


class _NarrowWordPiece:
    """Splits with the pieces that the texts hold, until loading all would have been quicker."""

    def __init__(self, bare: str, pieces: TextMap, longest: int, folder: Path) -> None:
        self._bare, self._pieces, self._longest, self._folder = bare, pieces, longest, folder
        self._characters_left = _CHARACTERS_PER_PIECE * len(pieces)

    def __call__(self, texts: list[str]) -> Any:
        self._characters_left -= sum(map(len, texts))
        if self._characters_left < 0:
            return self._split_with_all(texts)
        description = json.loads(self._bare)
        model = description["model"]
        for part in self._list_parts(texts, model["continuing_subword_prefix"]):
            if number := self._pieces.get(part):
                model["vocab"][part] = int(number)
        return make_splitter(tokenizers.Tokenizer.from_str(json.dumps(description)))(texts)

    def _list_parts(self, texts: list[str], prefix: str) -> set[str]:
        """Return each run of letters in the texts' words, spelt as a piece in that place is."""
        bare = tokenizers.Tokenizer.from_str(self._bare)
        normalised = map(bare.normalizer.normalize_str, texts) if bare.normalizer else texts
        words = {
            word for each in normalised for word, _ in bare.pre_tokenizer.pre_tokenize_str(each)
        }
        return {
            (prefix if start else "") + word[start:stop]
            for word in words
            for start in range(len(word))
            for stop in range(start + 1, min(len(word), start + self._longest) + 1)
        }

    @cached_property
    def _split_with_all(self) -> Split:
        return load_vocabulary(self._folder)[0].split
