"""Dependency parses of sentences that are already cut into tokens."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from lexrel_dist.text.tagged.sentences import Sentence
from lexrel_dist.text.tagged.spacy_model import load_model


@dataclass(frozen=True)
class Parse:
    """Each token's head, and its relation to that head. The root is its own head."""

    heads: list[int]
    relations: list[str]

    @cached_property
    def children(self) -> list[list[int]]:
        """For each token, the positions of those that depend on it."""
        children: list[list[int]] = [[] for _ in self.heads]
        for at, head in enumerate(self.heads):
            if head != at:
                children[head].append(at)
        return children

    def climb(self, at: int, steps: int) -> list[int]:
        """Return a token's position, and then those of up to ``steps`` heads above it."""
        chain = [at]
        while len(chain) <= steps and self.heads[chain[-1]] != chain[-1]:
            chain.append(self.heads[chain[-1]])
        return chain


def parse_sentences(sentences: Iterable[Sentence], model: str) -> Iterator[Parse]:
    """Parse the tokens as they are given, so that their positions hold in the parse."""
    pipeline = load_model(model)
    documents = (_build_document(sentence, pipeline.vocab) for sentence in sentences)
    for document in pipeline.parse(documents):
        yield Parse([token.head.i for token in document], [token.dep_ for token in document])


def _build_document(sentence: Sentence, vocabulary: Any) -> Any:
    from spacy.tokens import Doc

    # spaCy refuses an empty word, and takes text that is all in capitals for names.
    words = [token.form or "_" for token in sentence]
    if "".join(words).isupper():
        words = [word.lower() for word in words]
    return Doc(vocabulary, words)
