"""Tagging sentences with spaCy."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from lexrel_dist.counts.noun_phrases import Token
from lexrel_dist.errors import LexrelError
from lexrel_dist.extras import INSTALL


def tagger_version(name: str) -> str:
    return str(_load(name).meta["version"])


def tag(name: str, sentences: Iterable[str]) -> Iterator[list[Token]]:
    for sentence in _load(name).pipe(sentences, batch_size=64):
        yield _tokens(sentence)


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


def _tokens(sentence: Any) -> list[Token]:
    """spaCy's English splits "x-ray" and "Alzheimer's", which take the tag of their last part."""
    tokens: list[Token] = []
    for token in sentence:
        prefix = tokens.pop().text if _continues_a_word(token) else ""
        # As in "Alzheimer's disease" and "canned tomatoes", but not in "cars made steel cheap".
        follows_a_noun = bool(tokens) and tokens[-1].tag in ("NOUN", "PROPN", "PRON", "AUX")
        is_modifier = token.tag_ == "POS" or (token.tag_ == "VBN" and not follows_a_noun)
        tag = "ADJ" if is_modifier else token.pos_
        tokens.append(Token(prefix + token.text, prefix + token.lemma_, tag))
    return tokens


def _continues_a_word(token: Any) -> bool:
    if not token.i or (previous := token.nbor(-1)).whitespace_:
        return False
    if token.text == "-":
        return bool(previous.text[-1].isalnum() and not token.whitespace_)
    return bool(token.tag_ == "POS" or (previous.text == "-" and _continues_a_word(previous)))
