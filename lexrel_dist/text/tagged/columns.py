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


def read_conllu_rows(name: str, lines: Lines) -> Iterator[list[list[str]]]:
    """Yield each sentence of a CoNLL-U file as rows of cells.

    A block with just a comment such as ``# sent_id =`` is an empty sentence, so that the two sides
    of a parallel text stay aligned.
    """
    for is_blank, block in groupby(lines, lambda line: not line[1].strip()):
        if is_blank:
            continue
        rows: list[list[str]] = []
        is_named = False
        words = 0
        for number, line in block:
            if line.startswith("#"):
                is_named |= bool(_NAMES_A_SENTENCE.match(line))
                continue
            cells = [cell.strip() for cell in line.split("\t")]
            if len(cells) < _CONLLU_COLUMNS or not _ID.fullmatch(cells[0]):
                raise LexrelError(
                    f"{name}, line {number}: not a line of CoNLL-U, which has a number and nine "
                    "more columns between tabs. Mend the line, or pass another corpus_format=."
                )
            is_word = cells[0].isdecimal()
            if is_word:
                words += 1
            if is_word and int(cells[0]) != words:
                raise LexrelError(
                    f"{name}, line {number}: word {cells[0]} stands where word {words} should. "
                    "Number each sentence's words from 1, and put an empty line after it."
                )
            rows.append(cells)
            _check_length(rows, name, number)
        if rows or is_named:
            yield rows


def parse_conllu_tokens(rows: list[list[str]]) -> Sentence:
    """Return a sentence's syntactic words. *Do* gives *de* and *o*; empty nodes are skipped."""
    tokens = []
    contraction = ""
    contraction_end = 0
    for number, form, lemma, upos, xpos, *rest in rows:
        space = "" if "SpaceAfter=No" in rest[4] else " "
        if "-" in number:
            contraction = form + space
            contraction_end = int(number.partition("-")[2])
        elif "." not in number:
            text = contraction if int(number) <= contraction_end else form + space
            pos = xpos if upos == "_" else upos
            if lemma in ("_", ""):
                lemma = form
            tokens.append(Token(form, lemma, pos, text, int(number)))
            contraction = ""  # Only its first word prints it.
    return tokens


def read_conllu(name: str, lines: Lines) -> Iterator[Sentence]:
    return map(parse_conllu_tokens, read_conllu_rows(name, lines))


def read_treetagger(name: str, lines: Lines) -> Iterator[Sentence]:
    """Yield the sentences of TreeTagger's output.

    A sentence ends at ``</s>``. If the file has none, it ends at an empty line or, failing that, at
    a token tagged as a full stop.
    """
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
