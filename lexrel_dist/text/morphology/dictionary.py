"""Looking words up in simplemma's dictionary of forms, which has about fifty languages.

Every job's language refers to this module, so simplemma is imported only when a word is sought.
"""

from collections.abc import Callable, Mapping
from functools import cache, lru_cache

from lexrel_dist.files.cache import Arrays, TextMap, recall

MOST_WORDS_REMEMBERED = 2**18


class _CachedDictionaries:
    """Gives simplemma its dictionaries from the cache. It takes a second to unpack its own."""

    @staticmethod
    @cache
    def get_dictionary(lang: str) -> Mapping[str, str]:
        import simplemma

        def pack() -> Arrays:
            return TextMap.pack(
                simplemma.strategies.DefaultDictionaryFactory().get_dictionary(lang)
            )

        return TextMap(recall("lemmas-1", [lang, simplemma.__version__], pack))


@cache
def _make_lookup() -> Callable[[str, str], str | None]:
    from simplemma import Lemmatizer, strategies, utils

    dictionaries = _CachedDictionaries()
    known = strategies.DictionaryLookupStrategy(dictionaries)
    strategy = strategies.DefaultStrategy(dictionary_factory=dictionaries)
    lemmatizer = Lemmatizer(cache_max_size=0, lemmatization_strategy=strategy)

    def look_up(word: str, language: str) -> str | None:
        is_known = known.get_lemma(utils.normalize_token(word), language) is not None
        return lemmatizer.lemmatize(word, language) if is_known else None

    return look_up


@cache
def has_dictionary(language: str) -> bool:
    """Tell whether simplemma knows the language."""
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return language in SUPPORTED_LANGUAGES


@lru_cache(MOST_WORDS_REMEMBERED)
def look_up_lemma(word: str, language: str) -> str | None:
    """Return a word's lemma, or ``None`` if the dictionary lacks the word or the language."""
    return _make_lookup()(word, language) if word and has_dictionary(language) else None


def look_up_noun(word: str, language: str) -> str | None:
    """Return a noun's lemma, in a language whose nouns have a capital. *Werte* is not *werte*."""
    lemma = look_up_lemma(word[:1].upper() + word[1:], language)
    return lemma if lemma and lemma[0].isupper() else None


def is_lemma(word: str, language: str) -> bool:
    """Tell whether the dictionary has a word as a lemma, and not only as a form of another."""
    return look_up_lemma(word, language) == word
