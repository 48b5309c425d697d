"""The words of which headings are made, and the ways in which a heading is compared with a name."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from functools import lru_cache

Names = frozenset[str]


def names(text: str) -> Names:
    """Return the names that a text lists between spaces. They are written as ``fold`` gives."""
    return frozenset(text.split())


COUNT = names("count counts freq frequency occurrences contagem frequencia ocorrencias")
_LANGUAGES = {
    "de": names("deu ger german deutsch alemao aleman"),
    "en": names("eng english ingles anglais englisch"),
    "es": names("spa spanish espanhol espanol castellano"),
    "fr": names("fra fre french frances francais"),
    "it": names("ita italian italiano"),
    "pt": names("por portuguese portugues portugais"),
}
ANY_LANGUAGE = frozenset(_LANGUAGES).union(*_LANGUAGES.values())
# Columns that say something about an entry, and hold neither an entry nor its translation.
REMARKS = COUNT | names(
    "id index key no number rank score weight pos tag type class category domain source reference "
    "note notes comment comments example examples definition status date author url "
    "numero tipo classe categoria dominio area fonte nota notas comentario observacao observacoes "
    "exemplo definicao data autor"
)
# Words that leave a heading's meaning as it is, as in "English text" and "hyponym_word".
_FILLERS = names(
    "word words term terms lemma name text texts sentence sentences segment string column "
    "palavra termo lema nome texto frase frases sentenca segmento coluna in em "
    "br us gb uk mx brazilian brasileiro european europeu american british"
)
_HEADING_WORDS = (
    ANY_LANGUAGE
    | REMARKS
    | _FILLERS
    | names(
        "col field var unnamed header item entry entity concept node token form value label "
        "relation language lang phrase expression translation translated original target src tgt "
        "trg sent parent child sub super subclass superclass subtype supertype subcategory "
        "supercategory subordinate superordinate specific general generic narrow broad narrower "
        "broader instance genus species hypo hyper subject object head tail from to left right "
        "first second input output query candidate msgid msgstr "
        "campo entrada entidade conceito concepto valor rotulo relacao idioma lingua expressao "
        "traducao traduzido traduccion origem origen alvo destino pai filho padre hijo especifico "
        "geral generico subclasse superclasse subcategoria palabra termino oracion"
    )
)
_JOINING_WORDS = names("of the do da")
_BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_WORD = re.compile(r"[^\W\d_]+|\d+")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_LONGEST_HEADING = 80


def fold(name: str) -> str:
    """Return a heading or a label without case, accents or punctuation, for comparing."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold())))


def language_names(code: str) -> Names:
    """Return the headings that name a language: its code, and its name in several languages."""
    return _LANGUAGES.get(code, frozenset()) | {fold(code)}


def find_named(headings: Sequence[str], wanted: Names, fillers: Collection[str] = ()) -> list[int]:
    """Return the columns that have a wanted name: exactly, or else with fillers or brackets."""
    exact = [index for index, heading in enumerate(headings) if _folded(heading) in wanted]
    if exact:
        return exact
    return [
        index
        for index, heading in enumerate(headings)
        if heading and _has_name_inside(heading, wanted, fillers)
    ]


def is_like_a_heading(cell: str) -> bool:
    """Tell whether a cell has only words that are common in headings, as "Source text 1" has."""
    if re.fullmatch(r"[A-Z]\d+|[a-z]\d", cell):  # R names its columns V1 and V2.
        return True
    words = [
        word
        for word in split_words(_BRACKETS.sub(" ", cell))
        if len(word) > 1 and not word.isdigit() and word not in _JOINING_WORDS
    ]
    return bool(words) and all(
        word in _HEADING_WORDS or word.removesuffix("s") in _HEADING_WORDS for word in words
    )


def split_words(heading: str) -> list[str]:
    """Return a heading's words, folded. A sentence or a long text is no heading, and has none."""
    if len(heading) > _LONGEST_HEADING or heading.endswith((".", "!", "?", "…")):
        return []
    spaced = _CAMEL_HUMP.sub(" ", unicodedata.normalize("NFC", heading))
    return [fold(word) for word in _WORD.findall(spaced)]


@lru_cache(maxsize=2**15)
def _folded(heading: str) -> str:
    """Fold a heading once, although it is compared with every role's names."""
    return "" if heading.endswith(("!", "…")) or len(heading) > _LONGEST_HEADING else fold(heading)


@lru_cache(maxsize=2**15)
def _split_parts(heading: str) -> list[list[str]]:
    """Return the words of a heading outside its brackets, and then those in each bracket."""
    if not split_words(heading):
        return []
    return [
        split_words(part) for part in (_BRACKETS.sub(" ", heading), *_BRACKETS.findall(heading))
    ]


def _has_name_inside(heading: str, wanted: Names, fillers: Collection[str]) -> bool:
    for words in _split_parts(heading):
        if "".join(words) in wanted:
            return True
        others = [word for word in words if word not in wanted]
        if len(others) < len(words) and all(word in _FILLERS or word in fillers for word in others):
            return True
    return False
