"""Tagging sentences for noun phrases."""

from collections.abc import Iterable, Iterator
from typing import Any

from lexrel_dist.hypernymy.hearst.noun_phrases import Token
from lexrel_dist.text.tagged.tagger import continues_a_word, load_spacy


def tag(model: str, sentences: Iterable[str]) -> Iterator[list[Token]]:
    """Tag sentences with a spaCy model, and yield the tokens of each."""
    return map(_convert_tokens, load_spacy(model).pipe(sentences, batch_size=64))


def _convert_tokens(sentence: Any) -> list[Token]:
    """Convert spaCy's tokens, rejoining split words and tagging modifiers as adjectives."""
    tokens: list[Token] = []
    for token in sentence:
        is_possessive = token.tag_ == "POS" and token.i and not token.nbor(-1).whitespace_
        prefix = tokens.pop().text if is_possessive or continues_a_word(token) else ""
        # As in "Alzheimer's disease" and "canned tomatoes", but not in "cars made steel cheap".
        follows_a_noun = bool(tokens) and tokens[-1].tag in ("NOUN", "PROPN", "PRON", "AUX")
        is_modifier = token.tag_ == "POS" or (token.tag_ == "VBN" and not follows_a_noun)
        tag = "ADJ" if is_modifier else token.pos_
        tokens.append(Token(prefix + token.text, prefix + token.lemma_, tag))
    return tokens
