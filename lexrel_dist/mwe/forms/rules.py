"""A language's conventions for dictionary entries, and the singulars of its words."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from importlib import resources

import wordfreq
import yaml

# A singular that is this many times rarer than its plural is a slip or another word.
_RAREST_SINGULAR = 30
# A noun whose plural is this many times rarer is mostly used without an article.
_RAREST_PLURAL = 5
# wordfreq leaves out the words that are rarer than this.
_LEAST_LISTED = 1e-8


@dataclass(frozen=True, eq=False)
class FormRules:
    """The content of ``conf/dictionary_forms/CODE.yaml``. The defaults suit any language.

    - ``head_is_last``: a noun follows its modifiers, which do not agree with it.
    - ``plural_endings``: each ending of a plural, with those that its singular may have.
    - ``irregular_plurals``: the singulars that the endings do not settle.
    - ``fixed_plurals``: the words and phrases that stay in the plural.
    - ``gender_endings``: for each gender, a pattern for the nouns that are sure to have it.
    - ``participle_ending``: a pattern and its replacement, which undo a participle's agreement.
    - ``contractions``: each contraction, with the preposition and the article in it.
    - ``articles``: each article, with the form in which an entry has it.
    - ``keeps_articles``: a verb's object keeps its usual article, and not only a fixed one.
    - ``indefinite_articles``: each form of that article, with a pattern for the next word.
    - ``light_verbs``: the verbs whose plural object becomes a singular with that article.
    - ``governed``: the prepositions that an entry may end with. By default, any.
    - ``genitive``: the preposition that may follow any noun.
    - ``idioms``: verbal entries that a few occurrences could not settle, under their bare words.
    """

    code: str = ""
    head_is_last: bool = False
    plural_endings: Mapping[str, list[str]] = field(default_factory=dict)
    irregular_plurals: Mapping[str, str] = field(default_factory=dict)
    fixed_plurals: Mapping[str, None] = field(default_factory=dict)
    gender_endings: Mapping[str, str] = field(default_factory=dict)
    participle_ending: tuple[str, str] = ("$", "")
    contractions: Mapping[str, str] = field(default_factory=dict)
    articles: Mapping[str, str] = field(default_factory=dict)
    keeps_articles: bool = False
    indefinite_articles: Mapping[str, str] = field(default_factory=dict)
    light_verbs: Mapping[str, None] = field(default_factory=dict)
    governed: Sequence[str] = ()
    genitive: str = ""
    idioms: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def contraction_of(self) -> dict[str, str]:
        """The contraction of each preposition and article."""
        return {words: contraction for contraction, words in self.contractions.items()}


@cache
def load_form_rules(code: str) -> FormRules:
    """Return the rules of a language, or the defaults if it has no file."""
    file = resources.files("lexrel_dist.conf") / "dictionary_forms" / f"{code}.yaml"
    if not file.is_file():
        return FormRules(code)
    content = yaml.safe_load(file.read_text("utf-8"))
    for name in ("fixed_plurals", "light_verbs"):
        content[name] = dict.fromkeys(content.get(name, []))  # An ordered set.
    return FormRules(code, **content)


@lru_cache(2**17)
def find_singular(form: str, lemma: str, rules: FormRules) -> str | None:
    """Return the singular of a plural, with its gender and capitals, or ``None`` if unsure."""
    if form.lower() in rules.fixed_plurals:
        return None
    if "-" not in form:
        return _find_simple_singular(form, lemma.lower(), rules)
    # The plural is marked on the last part in "x-rays", and on the first in "células-tronco".
    parts = form.split("-")
    lemmas = lemma.lower().split("-")
    inflected = [len(parts) - 1] if rules.head_is_last else range(len(parts))
    for at in inflected:
        if at and len(parts[at]) <= 2 and not rules.head_is_last:
            break  # A preposition opens a complement, as in "canas-de-açúcar".
        part_lemma = lemmas[at] if len(lemmas) == len(parts) else ""
        parts[at] = _find_simple_singular(parts[at], part_lemma, rules) or parts[at]
    singular = "-".join(parts)
    return singular if singular != form else None


def _find_simple_singular(form: str, lemma: str, rules: FormRules) -> str | None:
    if not rules.plural_endings:
        return None
    if form.endswith("s") and len(form) > 2 and form[:-1].isupper():
        return form[:-1]  # An acronym, such as "CPUs".
    plural = form.lower()
    singular = rules.irregular_plurals.get(plural) or _undo_ending(plural, lemma, rules)
    if not singular:
        return None
    if form.isupper():
        return singular.upper()
    return form[: len(singular)] if plural.startswith(singular) else form[0] + singular[1:]


def _undo_ending(plural: str, lemma: str, rules: FormRules) -> str | None:
    """Return the singular that the endings allow, and that general language or the tagger knows."""
    options = [
        plural.removesuffix(ending) + replacement
        for ending, replacements in rules.plural_endings.items()
        if plural.endswith(ending) and len(plural) > len(ending)
        for replacement in replacements
    ]
    frequencies = wordfreq.get_frequency_dict(rules.code)
    least = frequencies.get(plural, 0) / _RAREST_SINGULAR
    if lemma in options and frequencies.get(lemma, _LEAST_LISTED) > least:
        return lemma
    known = [option for option in options if frequencies.get(option, 0) > least]
    return max(known, key=frequencies.__getitem__, default=None)


@lru_cache(2**17)
def is_countable(noun: str, rules: FormRules) -> bool:
    """Tell whether general language often has a noun in the plural."""
    noun = noun.lower()
    plurals = [
        noun.removesuffix(replacement) + ending
        for ending, replacements in rules.plural_endings.items()
        for replacement in replacements
        if noun.endswith(replacement)
    ]
    plurals += [plural for plural, singular in rules.irregular_plurals.items() if singular == noun]
    frequencies = wordfreq.get_frequency_dict(rules.code)
    commonest = max(frequencies.get(plural, 0) for plural in plurals)
    return commonest * _RAREST_PLURAL > frequencies.get(noun, 1)


@lru_cache(2**17)
def guess_gender(noun: str, rules: FormRules) -> str | None:
    """Return the gender that a singular noun's ending gives away, or ``None``."""
    first_part = noun.lower().partition("-")[0]
    for gender, pattern in rules.gender_endings.items():
        if re.fullmatch(pattern, first_part):
            return gender
    return None
