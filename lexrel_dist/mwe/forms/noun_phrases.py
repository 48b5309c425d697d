"""The dictionary form of a noun phrase, and of anything else that does not open with a verb."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from lexrel_dist.mwe.forms.printing import (
    Entry,
    find_commonest,
    print_words,
    respell,
    strip_article,
)
from lexrel_dist.mwe.forms.rules import FormRules, find_singular, guess_gender
from lexrel_dist.mwe.forms.sightings import CONTEXT, NOUNS, POSSESSIVES, Sighting, Sightings, Word

_MODIFIERS = {"ADJ", "ADV", "VERB", "X"}
_CANNOT_END = {"ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "PUNCT", "SCONJ"}
_PARTS_OF_SPEECH = {"ADJ": "adjective", "ADV": "adverb"}
# Capitals are kept if they are more than this many times as common as a spelling with fewer.
_CAPITALS_MAJORITY = 2


class _Vote(NamedTuple):
    """The entry that one sighting suggests. It is ``is_stuck`` in a plural that is not fixed."""

    entry: Entry
    weight: int
    is_stuck: bool
    case_is_sure: bool


def choose_noun_phrase(sightings: Sightings, rules: FormRules) -> Entry:
    """Put each sighting in the singular, and return the commonest wording in its usual case."""
    votes = [_cast_vote(sighting, count, rules) for sighting, count in sightings]
    first = votes[0].entry
    if all(vote.entry == first for vote in votes):
        return first
    votes = [vote for vote in votes if not vote.is_stuck] or votes
    wording = find_commonest([(vote.entry.form.lower(), vote.weight) for vote in votes])
    votes = [vote for vote in votes if vote.entry.form.lower() == wording]
    gender = find_commonest([(vote.entry.gender, vote.weight) for vote in votes])

    form = _choose_case([vote for vote in votes if vote.case_is_sure] or votes)
    kinds = [(vote.entry.part_of_speech, vote.weight) for vote in votes if vote.entry.form == form]
    kind = find_commonest(kinds) or "other"
    return Entry(form, kind, gender if kind in ("noun", "properNoun") else None)


def find_head(words: Sequence[Word], rules: FormRules) -> int | None:
    """Return the position of the noun that the others modify, or ``None`` if there is none."""
    head = None
    for at, word in enumerate(words):
        if word.upos in NOUNS:
            head = at
            if not rules.head_is_last:
                break
        elif head is not None and word.upos == "ADP":
            break
    return head


def make_singular(words: Sequence[Word], head: int, rules: FormRules) -> list[Word] | None:
    """Put the head and the words that agree with it in the singular, or give ``None`` if unsafe."""
    changed = list(words)
    for at in [head] if rules.head_is_last else _find_agreeing(words, head):
        word = words[at]
        singular = find_singular(word.form, word.lemma, rules)
        if singular:
            changed[at] = respell(word, singular)
        elif at == head or word.form.endswith("s"):
            return None
    return changed


def is_fixed_plural(words: Sequence[Word], head: int, rules: FormRules) -> bool:
    """Tell whether the language lists the head, or the head with a neighbour, as a fixed plural."""
    forms = [word.form.lower() for word in words]
    phrases = (forms[head : head + 1], forms[head : head + 2], forms[max(head - 1, 0) : head + 1])
    return any(" ".join(phrase) in rules.fixed_plurals for phrase in (*phrases, forms))


def cite_adjective(word: Word) -> Word:
    """Return a lone adjective without agreement. *Mínima* does not become its lemma *pequeno*."""
    form, lemma = word.form.lower(), word.lemma.lower()
    if form == lemma or form[:2] != lemma[:2] or len(form) > len(lemma) + 3:
        return word
    return respell(word, word.form[0] + lemma[1:])


def _cast_vote(sighting: Sighting, count: int, rules: FormRules) -> _Vote:
    words = close_gaps(sighting, rules)
    case_is_sure = words[0].case_is_sure
    last = words[-1]
    if last.upos == "ADP" and last.form in rules.contractions:
        words = [*words[:-1], respell(last, strip_article(last, rules))]
    head = find_head(words, rules)
    if head is None or not _is_noun_phrase(words):
        is_modifier = all(word.upos in _PARTS_OF_SPEECH for word in words)
        kind = _PARTS_OF_SPEECH[last.upos] if is_modifier else "other"
        if kind == "adjective" and all(word.upos == "ADV" for word in words[:-1]):
            words = [*words[:-1], cite_adjective(last)]
        return _Vote(Entry(print_words(words, rules), kind), count, False, case_is_sure)

    noun = words[head]
    is_name = noun.upos == "PROPN" and noun.form[:1].isupper() and words[0].form[:1].isupper()
    is_stuck = False
    if noun.is_plural and not is_name and not is_fixed_plural(words, head, rules):
        singular = make_singular(words, head, rules)
        is_stuck = singular is None
        words = singular or words
    gender = noun.gender if is_name else guess_gender(words[head].form, rules) or noun.gender
    entry = Entry(print_words(words, rules), "properNoun" if is_name else "noun", gender)
    return _Vote(entry, count, is_stuck, case_is_sure)


def close_gaps(sighting: Sequence[Word], rules: FormRules) -> list[Word]:
    """Return the expression's words, and those that only link them: *ciência de (la) salud*."""
    words: list[Word] = []
    gap: list[Word] = []
    for word in sighting:
        if word.role == CONTEXT:
            gap.append(word)
            continue
        if gap and words and all(_is_link(each, rules) for each in gap):
            words += gap
        gap = []
        words.append(word)
    return words


def _is_link(word: Word, rules: FormRules) -> bool:
    is_article = word.form.lower() in rules.articles or not word.text
    return is_article or word.upos == "ADP" or word.form in POSSESSIVES or word.form == "-"


def _is_noun_phrase(words: Sequence[Word]) -> bool:
    """Tell a whole phrase from a stretch such as *dos ratos* or *two cells*, which stays as is."""
    opens_well = words[0].upos in NOUNS or words[0].upos in _MODIFIERS
    last = words[-1]
    is_letter = len(last.form) == 1 and last.form.isupper()  # As in "vitamina A".
    return opens_well and not last.is_finite and (is_letter or last.upos not in _CANNOT_END)


def _find_agreeing(words: Sequence[Word], head: int) -> list[int]:
    """Return the positions of the head and of the plurals that agree with it."""
    agreeing = []
    in_complement = False
    for at, word in enumerate(words):
        in_complement = in_complement or (at > head and word.upos == "ADP")
        if not in_complement:
            may_be_plural = word.is_plural or word.form.endswith("s")
            if at == head or (may_be_plural and word.upos not in ("PROPN", "ADV")):
                agreeing.append(at)
        elif word.is_plural and word.upos in NOUNS:
            break  # What follows may agree with this noun instead: "bancos de dados genéticos".
        elif word.is_plural and word.upos in _MODIFIERS and words[at - 1].upos in NOUNS:
            agreeing.append(at)
    return agreeing


def _choose_case(votes: Sequence[_Vote]) -> str:
    """Prefer lower case, since titles and the names of institutions lend capitals to any term."""
    totals: dict[str, int] = defaultdict(int)
    for vote in votes:
        totals[vote.entry.form] += vote.weight
    most = max(totals.values())
    usual = [form for form, total in totals.items() if total * _CAPITALS_MAJORITY >= most]
    return min(usual, key=lambda form: (sum(map(str.isupper, form)), -totals[form], form))
