"""An occurrence of an expression, with its sentence and that sentence's translation."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from lexrel_dist.text.tagged.sentences import Sentence
from lexrel_dist.text.tagged.tags import VERBS


@dataclass(frozen=True, slots=True)
class Occurrence:
    """One occurrence of an expression, in the sentence with that ``number``.

    ``words`` are positions in ``source``, and ``translated_by`` are positions in ``target``. Both
    are in the order of a dictionary entry. ``strength`` is how sure the method is of the
    translation, from 0 to 1. An occurrence ``is_skipped`` if no translation was sought for it,
    because its expression has enough others.
    """

    number: int
    expression: str
    words: Sequence[int]
    source: Sentence
    target: Sentence = ()
    translated_by: Sequence[int] = ()
    strength: float = 1
    is_skipped: bool = False

    @classmethod
    def all_of(
        cls,
        occurrences: pa.Table,
        sources: Mapping[int, Sentence],
        targets: Mapping[int, Sentence] | None = None,
    ) -> list["Occurrence"]:
        """Build an occurrence from each row of a table, given the sentences by their numbers."""
        columns = occurrences.select(["sentence", "expression", "words"]).to_pydict().values()
        return [
            cls(number, expression, words, sources[number], targets[number] if targets else ())
            for number, expression, words in zip(*columns, strict=True)
        ]

    @property
    def is_verbal(self) -> bool:
        """Whether it opens with a verb or has one across a gap, as *operating system* does not."""
        first = self.source[self.words[0]]
        if first.upos in VERBS:
            return self.expression.lower().split()[:1] == first.lemma.lower().split()[:1]
        has_gap = max(self.words) - min(self.words) >= len(self.words)
        return has_gap and any(self.source[at].upos in VERBS for at in self.words)

    @property
    def translation(self) -> str:
        """The translation's lemmas, or "". A participle keeps its form, as in *be injured*."""
        tokens = [self.target[at] for at in self.translated_by]
        words = [token.lemma for token in tokens]
        if [token.upos for token in tokens[:2]] == ["AUX", "VERB"]:
            words[1] = tokens[1].form.lower()
        return " ".join(words)


def take_first_occurrences(
    occurrences: pa.Table, expressions: pa.ChunkedArray, count: int
) -> pa.Table:
    """Return the first ``count`` occurrences of each of the expressions."""
    wanted = occurrences.filter(pc.is_in(occurrences["expression"], expressions))
    numbered = pa.table({"expression": wanted["expression"], "row": pa.arange(0, len(wanted))})
    rows = numbered.group_by("expression", use_threads=False).aggregate([("row", "list")])
    return wanted.take(pc.list_flatten(pc.list_slice(rows["row_list"], 0, count)))
