"""Tagging sentences with spaCy."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from lexrel_dist.counts.hearst import Token
from lexrel_dist.errors import LexrelError
from lexrel_dist.extras import INSTALL


def tagger_version(name: str) -> str:
    return str(_load(name).meta["version"])


def tag(name: str, sentences: Iterable[str]) -> Iterator[list[Token]]:
    for sentence in _load(name).pipe(sentences, batch_size=64):
        yield _with_hyphens_joined(sentence)


@cache
def _load(name: str) -> Any:
    import spacy  # Slow to import, and only Hearst counts need it.

    try:
        return spacy.load(name, exclude=["parser", "ner", "senter"])
    except OSError as error:
        raise LexrelError(
            f"The spaCy model {name} is not installed. Run '{INSTALL}', "
            f"or 'python -m spacy download {name}', on every node."
        ) from error


def _with_hyphens_joined(sentence: Any) -> list[Token]:
    """spaCy's English splits "x-ray", whose tag is that of its last part."""
    tokens: list[Token] = []
    is_open = False
    for token in sentence:
        prefix = tokens.pop().text if is_open else ""
        tokens.append(Token(prefix + token.text, prefix + token.lemma_, token.pos_))
        following = sentence[token.i + 1].text if token.i + 1 < len(sentence) else ""
        is_joint = (following == "-" and token.text[-1].isalnum()) or (prefix and token.text == "-")
        is_open = bool(is_joint) and not token.whitespace_ and following[:1] not in ",.;:"
    return tokens
