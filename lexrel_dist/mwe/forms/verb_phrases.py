"""The dictionary form of a verbal expression: an infinitive, and the rest as usually written."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from lexrel_dist.mwe.forms.noun_phrases import (
    cite_adjective,
    find_head,
    is_fixed_plural,
    make_singular,
)
from lexrel_dist.mwe.forms.printing import POSSESSIVES, Entry, print_words, respell, strip_article
from lexrel_dist.mwe.forms.rules import FormRules
from lexrel_dist.mwe.forms.sightings import CONTEXT, MOVED, Sighting, Sightings, Word
from lexrel_dist.text.tagged.tags import VERBS

# A word is usual if its count, over one more than the sightings that could have it, reaches these
# shares. The one keeps a single sighting from deciding.
_GOVERNED_SHARE = 0.65
_FIXED_ARTICLE_SHARE = 0.85
# Stands for the article of an object that was plural, and so is a countable noun.
_COUNTABLE = "*"


class _Use(NamedTuple):
    """One sighting, taken apart.

    ``words`` have the verb in the infinitive, and no article before the object, which starts at
    ``start``. ``article`` is "" for a bare object, and ``preposition`` is "" if none follows. Both
    are ``None`` where the sighting cannot tell, as in a passive.
    """

    words: list[Word]
    start: int
    article: str | None
    preposition: str | None
    weight: int


def is_verbal(sighting: Sighting, rules: FormRules) -> bool:
    """Tell whether a sighting opens with a verb, and not a modifier: *the operating system*."""
    if sighting[0].role != CONTEXT:
        return sighting[0].upos in VERBS
    before, verb = sighting[:2]
    is_inflected = verb.form.lower() != verb.lemma.lower()
    return not (rules.head_is_last and is_inflected and before.form in rules.articles)


def choose_verb_phrase(sightings: Sightings, rules: FormRules) -> Entry:
    """Return the commonest wording, with its usual article and the preposition that it governs."""
    uses = [_take_apart(sighting, count, rules) for sighting, count in sightings]
    printed = [print_words(use.words, rules) for use in uses]
    totals: Counter[str] = Counter()
    for form, use in zip(printed, uses, strict=True):
        totals[form] += use.weight
    # A singular is shorter than its plural, and an ending or a capital sorts last or first.
    wording = max(totals, key=lambda form: (totals[form], -len(form), form))
    if wording in rules.idioms:
        return Entry(rules.idioms[wording], "verb")
    alike = [use for form, use in zip(printed, uses, strict=True) if form == wording]
    words, start = alike[0].words, alike[0].start

    article = _choose_article(alike, rules)
    if article:
        words = [*words[:start], _spell_article(article, words[start], rules), *words[start:]]
    preposition = _find_usual([(use.preposition, use.weight) for use in uses], _GOVERNED_SHARE)
    return Entry(f"{print_words(words, rules)} {preposition}".rstrip(), "verb")


def _take_apart(sighting: Sighting, count: int, rules: FormRules) -> _Use:
    own = [at for at, word in enumerate(sighting) if word.role != CONTEXT]
    is_in_order = all(word.role != MOVED for word in sighting)
    verb = sighting[own[0]]
    words = [respell(verb, verb.lemma.lower().partition(" ")[0])._replace(text=" ")]
    start = 0
    determiner = None
    before_object: list[Word] = []
    for at in range(own[0] + 1, own[-1] + 1):
        word = sighting[at]
        if start:
            if word.role != CONTEXT or word.form in POSSESSIVES or _links_nouns(word, rules):
                words.append(word)
        elif word.role == CONTEXT or word.form.lower() in rules.articles and word.upos == "DET":
            before_object.append(word)
        elif word.upos in ("ADJ", "NOUN", "PROPN"):
            # A pattern may skip the preposition of "entrar em contato".
            if len(words) == 1 and [each.upos for each in before_object] == ["ADP"]:
                words.append(before_object.pop())
            start = len(words)
            words.append(word)
            determiner = _find_determiner(before_object, rules) if is_in_order else None
        else:
            words.append(_cite_verb_or_particle(word, words[-1], rules))
            before_object = []

    head = find_head(words[start:], rules) if start else None
    if head is None:
        determiner = None
        if words[-1].upos == "ADJ":
            words[-1] = cite_adjective(words[-1])
    elif words[start + head].is_plural:
        words, determiner = _cite_plural_object(words, start, start + head, determiner, rules)
    if words[-1].upos == "ADP":
        words[-1] = respell(words[-1], strip_article(words[-1], rules))
    preposition = _find_preposition(sighting, words, rules) if is_in_order else None
    return _Use(words, start, determiner, preposition, count)


def _links_nouns(word: Word, rules: FormRules) -> bool:
    return not word.text or (word.upos == "ADP" and not rules.head_is_last)


def _cite_verb_or_particle(word: Word, previous: Word, rules: FormRules) -> Word:
    """Return a word between the verb and its object. *Ser realizadas* gives *ser realizado*."""
    if word.upos in VERBS and previous.upos in VERBS:
        return respell(word, re.sub(*rules.participle_ending, word.form))
    return word


def _find_determiner(before_object: Sequence[Word], rules: FormRules) -> str | None:
    """Return an object's article, "" if it is bare, or ``None`` if another word has that place."""
    if any(word.upos not in ("ADJ", "ADV", "DET") for word in before_object):
        return None
    determiners = [word.form.lower() for word in before_object if word.upos == "DET"]
    return rules.articles.get(determiners[-1]) if determiners else ""


def _cite_plural_object(
    words: list[Word], start: int, head: int, article: str | None, rules: FormRules
) -> tuple[list[Word], str | None]:
    """Return the words with a singular object where that is safe, and the article that it has."""
    # Where entries have articles, only a light verb tells which one the singular would take.
    knows_article = not rules.keeps_articles or words[0].form in rules.light_verbs
    if not knows_article or is_fixed_plural(words, head, rules):
        return words, article
    singular = make_singular(words[start:], head - start, rules)
    if not singular:
        return words, article
    return [*words[:start], *singular], _COUNTABLE


def _find_preposition(sighting: Sighting, words: Sequence[Word], rules: FormRules) -> str:
    """Return the preposition that follows a sighting, or ""."""
    following = sighting[-1]
    if following.role != CONTEXT or words[-1].upos == "ADP":
        return ""
    if following.upos == "ADP" or following.form in rules.contractions:
        return strip_article(following, rules)
    return ""


def _choose_article(uses: Sequence[_Use], rules: FormRules) -> str:
    """Return the article that the entry has before its object, or ""."""
    seen = [(use.article, use.weight) for use in uses if use.article != _COUNTABLE]
    if not rules.keeps_articles:
        return _find_usual([(use.article, use.weight) for use in uses], _FIXED_ARTICLE_SHARE).strip(
            _COUNTABLE
        )
    totals: Counter[str] = Counter()
    for article, weight in seen:
        if article is not None:
            totals[article] += weight
    indefinite = next(iter(rules.indefinite_articles), "")
    is_countable = len(seen) < len(uses)
    if totals[""] * 2 > totals.total():
        return ""
    # The definite article mostly points back in the text, so any sign of another one wins.
    if totals[indefinite] or is_countable:
        return indefinite or _find_usual(seen, 0)
    return _find_usual([each for each in seen if each[0]], 0)


def _spell_article(article: str, following: Word, rules: FormRules) -> Word:
    """Return the article in the form that the next word asks for: *an X-ray*, *una decisión*."""
    if article in rules.indefinite_articles:
        described = f"{following.form} {following.gender}"
        forms = rules.indefinite_articles.items()
        article = [form for form, pattern in forms if re.match(pattern, described)][-1]
    return Word(article, article, "DET", f"{article} ", False, None, True, CONTEXT)


def _find_usual(weighted: Sequence[tuple[str | None, int]], share: float) -> str:
    """Return the commonest value if it has that share, or else "". ``None`` is no vote."""
    totals: Counter[str] = Counter()
    for value, weight in weighted:
        if value is not None:
            totals[value] += weight
    value = max(sorted(totals), key=totals.__getitem__, default="")
    return value if totals[value] >= share * (sum(totals.values()) + 1) else ""
