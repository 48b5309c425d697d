"""CoNLL-U and TreeTagger's output, whose readers yield tagged sentences in the place of text."""

from collections.abc import Iterator

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.characters import normalise_characters
from lexrel_dist.text.formats import Source, register_format
from lexrel_dist.text.tagged.columns import Lines, is_empty_line, read_conllu, read_treetagger
from lexrel_dist.text.tagged.sentences import Sentence


@register_format("conllu", opening=b"\n")
def read_conllu_sentences(source: Source) -> Iterator[Sentence]:
    """Yield each sentence of CoNLL-U, CoNLL-U Plus or PARSEME's .cupt."""
    top = source.read_top().decode(source.encoding, "replace") if source.start else ""
    return read_conllu(source.name, _read_lines(source), top)


@register_format("treetagger", opening=b"<s>")
def read_treetagger_sentences(source: Source) -> Iterator[Sentence]:
    """Yield each sentence of a file that has a word, its tag and any lemma on each line."""
    return read_treetagger(source.name, _read_lines(source))


def _read_lines(source: Source) -> Lines:
    lines = ((number, normalise_characters(line)) for number, line in source.lines())
    return _check_even_spacing(source.name, lines) if source.is_aligned else lines


def _check_even_spacing(name: str, lines: Lines) -> Lines:
    """Yield the lines, and fail if the number of empty lines between sentences varies.

    An extra empty line may stand for a sentence with no translation, which would shift the rest.
    """
    usual = 0
    last_word = 0  # The line of the last word, or 0 after a comment or a tag.
    for number, line in lines:
        if line.lstrip().startswith(("#", "<")):
            last_word = 0
        elif not is_empty_line(line):
            gap = number - last_word - 1 if last_word else 0
            usual = usual or gap
            if gap and gap != usual:
                raise LexrelError(
                    f"{name}, line {number}: {gap} empty line(s) above it, but {usual} between "
                    "earlier sentences. Space them evenly, and mark an empty sentence with <s> "
                    "and </s> or, in CoNLL-U, a sent_id."
                )
            last_word = number
        yield number, line
