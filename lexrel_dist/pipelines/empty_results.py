"""Telling a user why a result is empty."""

from collections import Counter
from collections.abc import Iterable, Mapping
from importlib import resources
from itertools import islice

from lexrel_dist.language import Language
from lexrel_dist.text.words import words_in

_WORDS_SAMPLED = 5000
# Another language's stop words must be so many times as common in the text, and so many more.
_CLEAR_RATIO, _CLEAR_LEAD = 1.5, 2


def suspect_language(texts: Iterable[str], language: Language, key: str = "language") -> str:
    """Return a sentence that doubts the language if the texts give cause, or else nothing."""
    words = Counter(islice((word for text in texts for word in words_in(text)), _WORDS_SAMPLED))
    lists = (resources.files("lexrel_dist.conf") / "stop_words").iterdir()
    stop_words = {file.name.partition(".")[0]: file.read_text("utf-8").split() for file in lists}
    if language.stop_words:
        stop_words[language.code] = language.stopwords()
    if language.code not in stop_words:
        return ""
    hits = {code: sum(words[word] for word in listed) for code, listed in stop_words.items()}
    likeliest = max(sorted(hits), key=hits.__getitem__)
    own = hits[language.code]
    if hits[likeliest] < max(_CLEAR_RATIO * own, own + _CLEAR_LEAD):
        return ""
    return f" The text looks like '{likeliest}', but was read as '{language.code}': check {key}=."


def describe_losses(dropped: Mapping[str, int]) -> str:
    """Return a clause that says what was read and then left out, by reason."""
    losses = [f"{count:,} {reason}" for reason, count in sorted(dropped.items()) if count]
    return f"all that was read was dropped ({'; '.join(losses)})" if losses else "it is empty"
