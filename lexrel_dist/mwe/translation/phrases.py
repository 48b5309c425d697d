"""Finding the runs of target words that may translate a term."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexrel_dist.mwe.extraction.occurrences import Occurrence
from lexrel_dist.mwe.translation.similarities import Similarities
from lexrel_dist.text.tagged.sentences import Token
from lexrel_dist.text.tagged.tags import FUNCTION_WORDS

# A translation has at most twice the term's words, and so many more.
_SPARE_WORDS = 2
_MOST_PHRASES = 6
# A word joins a phrase if its cosine passes min_similarity, and its rivals' claims, by this.
_JOINING_MARGIN = 0.03
# What a word can add to a phrase for belonging there, and what an inner function word costs.
_MOST_GAIN = 0.1
_LINK_COST = 0.02
_CLAIMED_LINK = 0.25
# A word of the term is lost if a word outside the phrase is closer to it by this.
_LOST_MARGIN = 0.12
_JOINERS = {"-", "–", "/", "&", "'", "’"}


class Phrase(NamedTuple):
    """A run of target words. Its ``score`` compares it with others for the same occurrence."""

    words: range
    score: float


def find_phrases(term: Occurrence, cosines: Similarities, min_similarity: float) -> list[Phrase]:
    """Return the best few runs of target words that translate all of the term, best first.

    A run scores the cosine of each of the term's content words with its closest word in the run.
    Each word of the run then adds or takes away, as it is closer to the term or to the rest of the
    source sentence.
    """
    source = [term.source[at] for at in term.words]
    rows = [row for row, token in enumerate(source) if is_content(token)]
    own = cosines.own[rows] if rows else cosines.own
    is_word = np.array([is_content(token) or not rows for token in term.target])
    # A term such as "de acordo com" may be translated by a phrase with such edges too.
    has_open_edge = not (is_content(source[0]) and is_content(source[-1]))
    is_break = np.array([_is_break(token, source) for token in term.target])
    is_edge = (is_word | has_open_edge) & ~is_break
    closeness = np.where(is_word, own, 0)
    gains = _measure_gains(cosines, own, is_word, min_similarity, has_open_edge)
    best_anywhere = closeness.max(axis=1)

    phrases = []
    longest = 2 * len(source) + _SPARE_WORDS
    for start, stop in _list_runs(closeness, gains, is_edge, is_break, longest):
        covered = closeness[:, start:stop].max(axis=1)
        is_whole = (best_anywhere - covered).max() <= _LOST_MARGIN
        if is_whole and covered.mean() >= min_similarity:
            score = covered.sum() + gains[start:stop].sum()
            phrases.append(Phrase(range(start, stop), float(score)))
    return sorted(phrases, key=lambda phrase: -phrase.score)[:_MOST_PHRASES]


def is_content(token: Token) -> bool:
    """Tell whether a word can be a term's first or last, as an article or a pronoun cannot."""
    is_grammatical = token.upos in FUNCTION_WORDS or token.upos in ("PRON", "AUX")
    return not is_grammatical and any(map(str.isalnum, token.form))


def _is_break(token: Token, term: list[Token]) -> bool:
    """Tell whether a token is punctuation that the term's translation cannot hold."""
    if token.form in _JOINERS or any(map(str.isalnum, token.form)):
        return False
    return all(token.form != each.form for each in term)


def _measure_gains(
    cosines: Similarities,
    own: NDArray[np.float32],
    is_word: NDArray[np.bool_],
    min_similarity: float,
    has_open_edge: bool,
) -> NDArray[np.float32]:
    """Return what each target word adds to a phrase that holds it. Most take something away."""
    bar = np.maximum(cosines.rival, min_similarity) + _JOINING_MARGIN
    of_words = np.minimum(own.max(axis=0) - bar, _MOST_GAIN)
    lead = cosines.own.max(axis=0) - bar
    # A link such as "de" often has no counterpart, so it costs little unless another word has it.
    of_links = _CLAIMED_LINK * (lead if has_open_edge else np.minimum(lead, 0)) - _LINK_COST
    return np.where(is_word, of_words, of_links)


def _list_runs(
    closeness: NDArray[np.float32],
    gains: NDArray[np.float32],
    is_edge: NDArray[np.bool_],
    is_break: NDArray[np.bool_],
    longest: int,
) -> list[tuple[int, int]]:
    """Return the bounds of the unbroken runs whose first and last words are not far off."""
    is_partner = (closeness >= closeness.max(axis=1, keepdims=True) - _LOST_MARGIN).any(axis=0)
    edges = np.flatnonzero(is_edge & (is_partner | (gains > -_MOST_GAIN))).tolist()
    runs = []
    for index, first in enumerate(edges):
        for last in edges[index : index + longest]:
            if last - first < longest and not is_break[first:last].any():
                runs.append((first, last + 1))
    return runs
