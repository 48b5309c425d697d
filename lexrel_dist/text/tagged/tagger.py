"""Tagging raw sentences with spaCy, and mending the lemmas that it gets wrong."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib import metadata
from itertools import groupby, tee
from typing import Any

import simplemma

from lexrel_dist.errors import LexrelError
from lexrel_dist.extras import INSTALL
from lexrel_dist.text.sentence_breaks import SentenceRules
from lexrel_dist.text.tagged.sentences import Sentence, Token
from lexrel_dist.text.tagged.tags import VERBS

_BEFORE_A_CAPITAL = {*".!?:…\"'“«(—-", "..."}
_NO_TOKEN = Token("", "", "", "", 0)
_FEWEST_IN_A_RUN = 3


@dataclass(frozen=True)
class Tagger:
    """The ``tagger`` key of a language: a spaCy model, and rules that correct it.

    ``clitics`` are patterns and replacements that strip the pronouns from a verb. ``infinitive`` is
    a pattern that recognises a verb's lemma. If it is given, a dictionary corrects lemmas, and a
    capitalised verb that opens a sentence is tagged in lower case.
    """

    model: str
    clitics: tuple[tuple[str, str], ...] = ()
    infinitive: str | None = None

    def versions(self) -> dict[str, str]:
        """Return the versions of the model and the dictionary, without the slow import of spaCy."""
        try:
            return {name: metadata.version(name) for name in (self.model, "simplemma")}
        except metadata.PackageNotFoundError as error:
            raise _not_installed(self.model) from error

    def tag(self, texts: Iterable[str], rules: SentenceRules) -> Iterator[Sentence]:
        """Return the tokens of each text, with their lemmas and tags."""
        pipeline = load_spacy(self.model)
        written, to_tag = tee(map(pipeline.make_doc, texts))
        tagged = pipeline.pipe(map(self._simplify, to_tag), batch_size=64)
        sentences = map(self._build_sentence, written, tagged)
        return (_join_abbreviations(sentence, rules) for sentence in sentences)

    def _simplify(self, written: Any) -> Any:
        """Return a document with the same tokens, in the forms that the model knows best."""
        as_written = [token.text for token in written]
        words = [self._strip_clitics(word) for word in _lower_capitals(as_written, written.vocab)]
        for at, word in enumerate(words):
            opens_a_sentence = at == 0 or words[at - 1] in _BEFORE_A_CAPITAL
            if not opens_a_sentence:
                continue
            opens_a_name = "".join(words[at + 1 : at + 2]).istitle()  # As in "São Paulo".
            if not opens_a_name and self._find_infinitive(word, written.lang_):
                words[at] = word.lower()
        if words == as_written:
            return written
        spaces = [bool(token.whitespace_) for token in written]
        return type(written)(written.vocab, words, spaces)

    def _strip_clitics(self, word: str) -> str:
        if "-" not in word:
            return word
        for pattern, replacement in self.clitics:
            bare = re.sub(pattern, replacement, word.lower())
            if bare != word.lower():
                return bare
        return word

    def _build_sentence(self, written: Any, tagged: Any) -> Sentence:
        """Join the written forms with the model's lemmas and tags, and rejoin hyphenated words."""
        tokens: list[Token] = []
        place = 1
        has_hyphen = any(token.text == "-" for token in written)
        morphology = map(tagged.vocab.strings.__getitem__, tagged.to_array("MORPH").tolist())
        for shown, token, features in zip(written, tagged, morphology, strict=True):
            start = tokens.pop() if has_hyphen and _continues_a_word(shown) else _NO_TOKEN
            lemma, pos = self._correct_lemma_and_tag(token, had_clitic=len(token) < len(shown))
            form = start.form + shown.text
            lemma = start.form.lower() + lemma
            text = form + shown.whitespace_
            tokens.append(Token(form, lemma, pos, text, place, token.tag_, features.strip("_")))
            place += bool(shown.whitespace_)
        return tokens

    def _correct_lemma_and_tag(self, token: Any, had_clitic: bool) -> tuple[str, str]:
        """Return a token's lemma and tag, corrected with the dictionary."""
        # A contraction, whose lemma is such as "de o", is filed under its first word.
        lemma = token.lemma_.partition(" ")[0] or token.text
        pos = token.pos_
        language = token.lang_
        verb = self._find_infinitive(token.text, language)
        if verb and (had_clitic or pos in VERBS):
            # A form such as "foi" has several verbs, and only the model sees the context.
            is_a_verb = self._find_infinitive(lemma, language) == lemma.lower()
            lemma = lemma.lower() if is_a_verb else verb
            return lemma, (pos if pos in VERBS else "VERB")
        if self.infinitive and pos in ("NOUN", "ADJ") and not verb:
            is_made_up = not _dictionary_lemma(lemma.lower(), language)
            if is_made_up:
                lemma = _dictionary_lemma(token.lower_, language) or lemma
        if pos != "PROPN":
            lemma = lemma.lower()
        return lemma, pos

    def _find_infinitive(self, word: str, language: str) -> str | None:
        """Return the dictionary's lemma for a word if that is an infinitive, or else ``None``."""
        if not self.infinitive:
            return None
        lemma = _dictionary_lemma(word.lower(), language)
        return lemma if lemma and re.search(str(self.infinitive), lemma) else None


def _join_abbreviations(sentence: Sentence, rules: SentenceRules) -> Sentence:
    """Give each abbreviation its full stop back, so that no pattern takes it for a whole noun."""
    tokens: list[Token] = []
    for at, token in enumerate(sentence):
        if token.form == "." and tokens and at + 1 < len(sentence):
            word = tokens[-1]
            if word.text == word.form and rules.is_abbreviation(word.form, sentence[at + 1].form):
                pos = "PROPN" if word.form.istitle() else "X"
                form = f"{word.form}."
                tokens[-1] = Token(form, form, pos, word.text + token.text, word.place)
                continue
        tokens.append(token)
    return tokens


def _lower_capitals(words: list[str], vocabulary: Any) -> list[str]:
    """Put text that is all in capitals in lower case, since a model takes it for names.

    That is a whole sentence, or a run of words with a stop word in it. Acronyms stay as they are.
    """
    if len(words) > 1 and "".join(words).isupper():
        return [word.lower() for word in words]
    lowered: list[str] = []
    for is_upper, group in groupby(words, str.isupper):
        run = list(group)
        is_long = is_upper and len(run) >= _FEWEST_IN_A_RUN
        is_prose = is_long and any(vocabulary[word.lower()].is_stop for word in run)
        lowered += map(str.lower, run) if is_prose else run
    return lowered


@lru_cache(2**18)
def _dictionary_lemma(word: str, language: str) -> str | None:
    return simplemma.lemmatize(word, language) if simplemma.is_known(word, language) else None


@cache
def load_spacy(name: str) -> Any:
    """Load a spaCy model once in each process, without the components that tagging ignores."""
    import spacy  # Slow to import.

    try:
        return spacy.load(name, exclude=["parser", "ner", "senter"])
    except OSError as error:
        raise _not_installed(name) from error


def _continues_a_word(token: Any) -> bool:
    """Tell whether a token belongs to the same hyphenated word as the one before it.

    spaCy's English splits "x-ray" in three. Joined again, the word takes its last part's tag.
    """
    if not token.i:
        return False
    previous = token.nbor(-1)
    if previous.whitespace_:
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
