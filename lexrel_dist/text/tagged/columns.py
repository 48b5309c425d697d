"""Text that is already tagged, one token on each line: CoNLL-U, .cupt and TreeTagger."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice

from lexrel_dist.errors import LexrelError
from lexrel_dist.text.tagged.sentences import Sentence, Token

Lines = Iterable[tuple[int, str]]

LONGEST_SENTENCE = 100_000
_CONLLU_COLUMNS = 10
_ID = re.compile(r"\d{1,9}([-.]\d{1,9})?")
_NAMES_A_SENTENCE = re.compile(r"#\s*(text|(source_)?sent_id)\s*=")
_MARKUP = re.compile(r"</?[A-Za-z?!][^\t]*>")
_LINES_SAMPLED = 5000


def conllu_rows(name: str, lines: Lines) -> Iterator[list[list[str]]]:
    """Each sentence's rows of cells. Comments that name a sentence keep an empty one's place."""
    for is_blank, block in groupby(lines, lambda line: not line[1].strip()):
        rows: list[list[str]] = []
        is_named, words = False, 0
        for number, line in () if is_blank else block:
            if line.startswith("#"):
                is_named |= bool(_NAMES_A_SENTENCE.match(line))
                continue
            cells = [cell.strip() for cell in line.split("\t")]
            if len(cells) < _CONLLU_COLUMNS or not _ID.fullmatch(cells[0]):
                raise LexrelError(
                    f"{name}, line {number}: not a line of CoNLL-U, which has a number and nine "
                    "more columns between tabs. Mend the line, or pass another corpus_format=."
                )
            if cells[0].isdecimal() and int(cells[0]) != (words := words + 1):
                raise LexrelError(
                    f"{name}, line {number}: word {cells[0]} stands where word {words} should. "
                    "Number each sentence's words from 1, and put an empty line after it."
                )
            rows.append(cells)
            _check_length(rows, name, number)
        if rows or is_named:
            yield rows


def conllu_tokens(rows: list[list[str]]) -> Sentence:
    """The syntactic words: a range such as *do* gives *de* and *o*, and an empty node nothing."""
    tokens, printed, printed_up_to = [], "", 0
    for number, form, lemma, upos, xpos, *rest in rows:
        space = "" if "SpaceAfter=No" in rest[4] else " "
        if "-" in number:
            printed, printed_up_to = form + space, int(number.partition("-")[2])
        elif "." not in number:
            text = printed if int(number) <= printed_up_to else form + space
            pos = xpos if upos == "_" else upos
            tokens.append(
                Token(form, form if lemma in ("_", "") else lemma, pos, text, int(number))
            )
            printed = ""
    return tokens


def read_conllu(name: str, lines: Lines) -> Iterator[Sentence]:
    return map(conllu_tokens, conllu_rows(name, lines))


def read_treetagger(name: str, lines: Lines) -> Iterator[Sentence]:
    """A sentence ends at ``</s>``; if the file has none, at an empty line; or else at ``SENT``."""
    rest = ((number, line.strip()) for number, line in lines)
    sample = list(islice(rest, _LINES_SAMPLED))
    top = "\n".join(line for _, line in sample).strip().split("\n")
    ending = next((mark for mark in ("</s>", "") if mark in top), None)
    tokens: list[Token] = []
    for number, line in chain(sample, rest):
        if line and not _MARKUP.fullmatch(line):
            form, pos, lemma = [*map(str.strip, line.split("\t")), "", ""][:3]
            lemma = form if lemma in ("", "<unknown>", "@card@", "@ord@") else lemma
            tokens.append(Token(form, lemma, pos or "X", f"{form} ", len(tokens) + 1))
            _check_length(tokens, name, number)
        is_full_stop = ending is None and bool(tokens) and tokens[-1].pos in ("SENT", "Fp")
        if is_full_stop or (line == ending and (tokens or ending)):
            yield tokens
            tokens = []
    if tokens:
        yield tokens


def _check_length(tokens: list[Token] | list[list[str]], name: str, number: int) -> None:
    if len(tokens) > LONGEST_SENTENCE:
        raise LexrelError(
            f"{name}, line {number}: a sentence is longer than the limit of "
            f"{LONGEST_SENTENCE:,} words. Put an empty line after each sentence."
        )
