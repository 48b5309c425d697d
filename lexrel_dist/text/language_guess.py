"""Telling which language a text is in, from the common words of the languages in wordfreq.

Each passage goes to the language in which its words are likeliest, as in a naive Bayes classifier.

>>> find_rival(["Eles não tomaram uma decisão com os alunos."], "en")
'pt'
>>> find_rival(["José da Silva dos Santos met Maria do Carmo in Rio de Janeiro."], "en") is None
True
>>> find_rival(["It is called 中华人民共和国国家发展和改革委员会 in Chinese."], "en") is None
True
>>> find_rival(["The board made a decision.", "O conselho tomou uma decisão."], "en") is None
True
"""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from importlib import metadata

import numpy as np
import regex
from numpy.typing import ArrayLike, NDArray

from lexrel_dist.files.cache import Arrays, TextMap, recall
from lexrel_dist.text.cleaning import clean_document
from lexrel_dist.text.frequencies import has_word_list, load_wordfreq, zipf_frequency

DOCUMENTS_SAMPLED = 128
_PASSAGES_PER_DRAW = 2
_WORDS_IN_A_PASSAGE = 30
# Scripts with no spaces go by their characters. Paths, addresses and identifiers are no words.
_WORD = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]"
    r"|(?<![\w/\\@=]|\w\.)(?>\p{L}[\p{L}\p{M}]+|[^\W\d_\p{Lu}])(?![\w/\\@=(]|\.\w)"
)
# A name such as "Rio de Janeiro", and all but the start of a run in a script with no spaces.
_AS_IF_QUOTED = regex.compile(
    r"\p{Lu}\p{Ll}+(?: (?:\p{Ll}{2,3} )?\p{Lu}\p{Ll}+)+|(?<=\p{Han}{2})\p{Han}+"
)
# On the Zipf scale, where 6 is once in a thousand words. Rarer words count as not listed.
_RAREST_LISTED, _NOT_LISTED = 4.0, 3.3
# Evidence is the decimal logarithm of a ratio of likelihoods.
_EVIDENCE_FOR_A_PASSAGE = 1.0
_EVIDENCE_FOR_A_TEXT = 6.0
# A rival must have so many times the words of the stated language, and know this share of them.
_RIVAL_RATIO = 6
_LEAST_KNOWN = 0.4
# Terms are rare words, so they are sought in whole lists, which are too large to read them all.
_RIVALS_OF_TERMS = ("en", "de", "es", "fr", "it", "pt")
_FEWEST_WORDS, _RAREST_TERM, _SHARE_OF_TERMS = 5, 2.0, 0.75


def draw_evenly(sizes: ArrayLike, count: int) -> Counter[int]:
    """Return how often each item is hit by ``count`` points that are spread over their sizes."""
    ends = np.cumsum(sizes)
    if not ends.any():
        return Counter()
    points = (np.arange(count) + 0.5) * ends[-1] / count
    return Counter(np.searchsorted(ends, points, "right").tolist())


def sample_passages(
    documents: Sequence[tuple[str, str]], language: str, draws: int = DOCUMENTS_SAMPLED
) -> list[str]:
    """Return clean passages from all over some documents, each of which comes with its format."""
    sample = []
    for row, times in draw_evenly([len(text) for text, _ in documents], draws).items():
        lines = map(str.split, clean_document(*documents[row], language).split("\n"))
        passages = [
            words[start : start + _WORDS_IN_A_PASSAGE]
            for words in lines
            for start in range(0, len(words), _WORDS_IN_A_PASSAGE)
        ]
        chosen = draw_evenly(list(map(len, passages)), times * _PASSAGES_PER_DRAW)
        sample += [" ".join(passages[at]) for at in chosen]
    return sample


def find_rival(passages: Iterable[str], language: str) -> str | None:
    """Return the language that a text is in, if that is beyond doubt not ``language``.

    A text that is too short to tell, or has a fair share in ``language``, has no rival.
    """
    if not has_word_list(language):
        return None
    # A text may quote names and titles in any language.
    unquoted = (_AS_IF_QUOTED.sub(" ", passage) for passage in passages)
    by_passage = [words for words in map(_list_words, unquoted) if words]
    if not by_passage:
        return None
    own = _list_languages().index(language)
    fits = np.array([_measure_words(words).sum(axis=0) for words in by_passage])
    sizes = np.array(list(map(len, by_passage)))
    rival = int(fits.sum(axis=0).argmax())
    leads = fits[:, rival] - fits[:, own]
    is_foreign = leads >= _EVIDENCE_FOR_A_PASSAGE
    if sizes[is_foreign].sum() <= _RIVAL_RATIO * sizes[leads <= -_EVIDENCE_FOR_A_PASSAGE].sum():
        return None
    is_known = _measure_words([word for words in by_passage for word in words])[:, rival] > 0
    # A word that is repeated, as in a table or a menu, is evidence only once.
    distinct = _measure_words(sorted(set().union(*by_passage))).sum(axis=0)
    is_sure = distinct[rival] - distinct[own] >= _EVIDENCE_FOR_A_TEXT
    return _list_languages()[rival] if is_sure and is_known.mean() >= _LEAST_KNOWN else None


def find_rival_of_terms(terms: Iterable[str], language: str) -> str | None:
    """Return a language in which most of some terms' words are ten times as common.

    >>> find_rival_of_terms(["bremse", "motorhaube", "lenkrad", "kupplung", "reifen"], "en")
    'de'
    >>> find_rival_of_terms(["ileostomy", "myxedema", "pyelogram", "xanthoma", "uvulitis"], "en")
    """
    words = _list_words(" ".join(terms))
    if len(words) < _FEWEST_WORDS or not has_word_list(language):
        return None
    own = np.array([zipf_frequency(word, language) for word in words])
    if np.median(own) >= _RAREST_TERM:
        return None
    for rival in _RIVALS_OF_TERMS:
        theirs = np.array([zipf_frequency(word, rival) for word in words])
        if np.mean(theirs >= np.maximum(own + 1, _RAREST_TERM)) >= _SHARE_OF_TERMS:
            return rival
    return None


def measure_lead(texts: Iterable[str], language: str) -> float:
    """Return the evidence that some words are in a language, and not in the next likeliest."""
    if not has_word_list(language):
        return 0
    fits = _measure_words(_list_words(" ".join(texts))).sum(axis=0)
    own = _list_languages().index(language)
    return float(fits[own] - np.delete(fits, own).max())


def _list_words(text: str) -> list[str]:
    """Return a text's distinct words, as wordfreq spells them."""
    words = _WORD.findall(unicodedata.normalize("NFC", text))
    return sorted({word.casefold() for word in words})


def _measure_words(words: Sequence[str]) -> NDArray[np.float64]:
    """Return how much commoner than an unlisted word each word is, with a column per language."""
    languages, bins = _load_common_words()
    fits = np.zeros((len(words), len(languages)))
    for row, word in enumerate(words):
        numbers = list(map(int, bins.get(word, "").split()))
        # The words of each bin are one hundredth of a unit rarer than those of the one before.
        for language, its_bin in zip(numbers[::2], numbers[1::2], strict=True):
            fits[row, language] = 9 - _NOT_LISTED - its_bin / 100
    return fits


def _list_languages() -> list[str]:
    return _load_common_words()[0]


@cache
def _load_common_words() -> tuple[list[str], TextMap]:
    """Return the languages, and for each word the number of each that lists it, with its bin."""
    identity = [metadata.version("wordfreq"), _RAREST_LISTED]
    arrays = recall("common-words-1", identity, _read_common_words)
    return arrays["languages"].tolist(), TextMap(arrays)


def _read_common_words() -> Arrays:
    """Read the head of each list. wordfreq's own functions would keep all the lists whole."""
    wordfreq = load_wordfreq()
    files = dict(sorted(wordfreq.available_languages("small").items()))
    listed: dict[str, str] = defaultdict(str)
    for language, file in enumerate(files.values()):
        bins = wordfreq.read_cBpack(file)[: round(100 * (9 - _RAREST_LISTED))]
        for number, words in enumerate(bins):
            for word in words:
                listed[word] += f"{language} {number} "
    return TextMap.pack(listed) | {"languages": np.array(list(files))}
