"""Tagging raw sentences with spaCy, and mending the lemmas that it gets wrong."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib import metadata
from typing import Any

import simplemma

from lexrel_dist.errors import LexrelError
from lexrel_dist.extras import INSTALL
from lexrel_dist.text.tagged.sentences import Sentence, Token
from lexrel_dist.text.tagged.tags import VERBS

_BEFORE_A_CAPITAL = {*".!?:…\"'“«(—-", "..."}


@dataclass(frozen=True)
class Tagger:
    """The ``tagger`` key of a language.

    ``clitics`` rewrite a verb with pronouns as the bare verb, and ``infinitive`` tells a verb's
    lemma. With the latter, a dictionary corrects lemmas, and the capital that opens a sentence.
    """

    model: str
    clitics: tuple[tuple[str, str], ...] = ()
    infinitive: str | None = None

    def versions(self) -> dict[str, str]:
        """Without importing spaCy, which a run that finds all in the store does not need."""
        try:
            return {name: metadata.version(name) for name in (self.model, "simplemma")}
        except metadata.PackageNotFoundError as error:
            raise _not_installed(self.model) from error

    def tag(self, texts: Iterable[str]) -> Iterator[Sentence]:
        pipeline = load_spacy(self.model)
        written = [pipeline.make_doc(text) for text in texts]
        read = pipeline.pipe(map(self._simplified, written), batch_size=64)
        return map(self._tokens, written, read)

    def _simplified(self, written: Any) -> Any:
        """The same tokens, in the forms that the model has seen most."""
        words = [self._bare(token.text) for token in written]
        for at, word in enumerate(words):
            opens_a_sentence = at == 0 or words[at - 1] in _BEFORE_A_CAPITAL
            opens_a_name = "".join(words[at + 1 : at + 2]).istitle()  # As in "São Paulo".
            if opens_a_sentence and not opens_a_name and self._infinitive(word, written.lang_):
                words[at] = word.lower()
        spaces = [bool(token.whitespace_) for token in written]
        plain = type(written)(written.vocab, words, spaces)
        return written if plain.text == written.text else plain

    def _bare(self, word: str) -> str:
        for pattern, replacement in self.clitics if "-" in word else ():
            if (bare := re.sub(pattern, replacement, word.lower())) != word.lower():
                return bare
        return word

    def _tokens(self, written: Any, read: Any) -> Sentence:
        tokens: list[Token] = []
        place = 1
        for shown, token in zip(written, read, strict=True):
            start = tokens.pop() if continues_a_word(shown) else Token("", "", "", "", place)
            lemma, pos = self._mended(token, had_clitic=len(token) < len(shown))
            form, lemma = start.form + shown.text, start.form.lower() + lemma
            tokens.append(Token(form, lemma, pos, form + shown.whitespace_, place))
            place += bool(shown.whitespace_)
        return tokens

    def _mended(self, token: Any, had_clitic: bool) -> tuple[str, str]:
        """A lemma and a tag. A contraction, such as "de o", is filed under its first word."""
        lemma, pos, language = token.lemma_.partition(" ")[0] or token.text, token.pos_, token.lang_
        verb = self._infinitive(token.text, language)
        if verb and (had_clitic or pos in VERBS):
            # A form such as "foi" has several verbs, and only the model sees the context.
            is_a_verb = self._infinitive(lemma, language) == lemma.lower()
            return lemma.lower() if is_a_verb else verb, pos if pos in VERBS else "VERB"
        if self.infinitive and pos in ("NOUN", "ADJ") and not verb:
            is_made_up = not _dictionary_lemma(lemma.lower(), language)
            lemma = (is_made_up and _dictionary_lemma(token.lower_, language)) or lemma
        return lemma if pos == "PROPN" else lemma.lower(), pos

    def _infinitive(self, word: str, language: str) -> str | None:
        lemma = self.infinitive and _dictionary_lemma(word.lower(), language)
        return lemma if lemma and re.search(str(self.infinitive), lemma) else None


@lru_cache(2**18)
def _dictionary_lemma(word: str, language: str) -> str | None:
    return simplemma.lemmatize(word, language) if simplemma.is_known(word, language) else None


@cache
def load_spacy(name: str) -> Any:
    import spacy  # Slow to import.

    try:
        return spacy.load(name, exclude=["parser", "ner", "senter"])
    except OSError as error:
        raise _not_installed(name) from error


def continues_a_word(token: Any) -> bool:
    """spaCy's English splits "x-ray" in three. Whole, it takes the tag of its last part."""
    if not token.i or (previous := token.nbor(-1)).whitespace_:
        return False
    hyphen = token if token.text == "-" else previous
    if hyphen.text != "-" or hyphen.whitespace_ or not 0 < hyphen.i < len(token.doc) - 1:
        return False
    before, after = hyphen.nbor(-1), hyphen.nbor(1)
    return bool(before.text[-1].isalnum() and not before.whitespace_ and after.text[0].isalnum())


def _not_installed(name: str) -> LexrelError:
    return LexrelError(
        f"The spaCy model {name} is not installed. Run '{INSTALL}', "
        f"or 'python -m spacy download {name}', on every node."
    )
