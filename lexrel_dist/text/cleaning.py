"""From a document as it was saved to running text, in which a line feed ends a sentence."""

import re
from functools import partial

from lexrel_dist.files.characters import normalise_characters
from lexrel_dist.text import markup
from lexrel_dist.text.frequencies import zipf_frequency

LIBRARIES = (*markup.LIBRARIES, "ftfy", "wordfreq")

# These put a paragraph on one line, or say by their markup where it ends.
_NEVER_WRAPPED = ("mediawiki", "wikiextractor")
_LETTERS = r"[^\W\d_]"
# Portuguese may repeat, on the next line, a hyphen that belongs to the word.
_BROKEN_WORD = re.compile(
    rf"(?<!\w)({_LETTERS}++)([-\u00ad\u2010\u2011])[ \t]*\r?\n[ \t]*(-?)(?=({_LETTERS}+))"
)
_HYPHEN_ENDS_A_LINE = re.compile(r"[-\u00ad\u2010\u2011][ \t]*\r?\n")
# On the Zipf scale, 3 is once in a million words.
_A_KNOWN_WORD, _A_RARE_WORD = 3.2, 2.0
_LONGEST_FUNCTION_WORD = 3
_CONJUNCTIONS = {"and", "or", "e", "ou", "y"}


def clean_document(document: str, kind: str, language: str) -> str:
    """Return a document without its markup, its typographic variants and its wrapped lines.

    Args:
        document: The text as a format's reader gives it.
        kind: The name of that format.
        language: The code of the language, whose words tell a broken word from a compound.

    >>> clean_document("Tomou uma deci-\\nsão e fez\\numa <b>proposta</b>.", "jsonl", "pt")
    'Tomou uma decisão e fez uma proposta.'
    """
    if kind not in _NEVER_WRAPPED and "\n" in document.rstrip():
        if _HYPHEN_ENDS_A_LINE.search(document):
            document = _BROKEN_WORD.sub(partial(_mend_word, language), document)
        if kind != "html":
            document = _unwrap_lines(document)
    text = normalise_characters(markup.strip_markup(document, kind))
    return text.replace(" @-@ ", "-")  # How the Moses tokeniser splits a hyphenated word.


def clean_line(line: str) -> str:
    """Return one line of plain text as a sentence, with single spaces between its words."""
    return " ".join(clean_document(line.replace("\n", " "), "text", "").split())


def _mend_word(language: str, found: re.Match[str]) -> str:
    """Return the first half of a word that a line break parts, with its hyphen if it has one."""
    first, hyphen, repeated, second = found.groups()
    if hyphen == "\u00ad":
        return first
    if second in _CONJUNCTIONS and not _is_a_word(first + second, language):
        return f"{first}- "  # As in "pre- and post-operative".
    starts_a_name = second.istitle() and not first.isupper()
    is_compound = repeated or starts_a_name or _is_a_compound(first, second, language)
    return f"{first}-" if is_compound else first


def _is_a_word(letters: str, language: str) -> bool:
    return zipf_frequency(letters, language) >= _A_KNOWN_WORD


def _is_a_compound(first: str, second: str, language: str) -> bool:
    """Tell whether both halves are words of the language, and make none when they are joined."""
    are_words = _is_a_word(first, language) and _is_a_word(second, language)
    # Two long words are seldom mere syllables, and people also misspell them as one: "longterm".
    are_long = min(len(first), len(second)) > _LONGEST_FUNCTION_WORD
    limit = _A_KNOWN_WORD if are_long else _A_RARE_WORD
    return are_words and zipf_frequency(first + second, language) < limit


def _unwrap_lines(document: str) -> str:
    """Put a space in the place of each line feed that falls inside a sentence."""
    lines = document.split("\n")
    pieces = []
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        pieces += [line, " " if _goes_on(line.strip(), following.lstrip()) else "\n"]
    return "".join(pieces[:-1])


def _goes_on(line: str, following: str) -> bool:
    """Tell whether a line's sentence goes on in the next. A line of one word is a list's item."""
    _, space, last_word = line.rpartition(" ")
    if not (space and following) or last_word[-1] in ".!?:;":
        return False
    is_short_word = last_word.isalpha() and len(last_word) <= _LONGEST_FUNCTION_WORD
    return following[0].islower() or last_word[-1] == "," or (is_short_word and last_word.islower())
