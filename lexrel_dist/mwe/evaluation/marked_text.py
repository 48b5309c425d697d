"""A result against a text in which people have marked the expressions: PARSEME's .cupt."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sklearn.metrics import average_precision_score

from lexrel_dist.errors import LexrelError
from lexrel_dist.hypernymy.evaluation.retrieval import judged_list_measures
from lexrel_dist.mwe.extraction.matching import Extent, find_matches
from lexrel_dist.mwe.patterns.model import Group
from lexrel_dist.text.tagged.columns import Lines, conllu_rows, conllu_tokens
from lexrel_dist.text.tagged.sentences import Sentence, Sentences
from lexrel_dist.text.tagged.tags import FUNCTION_WORDS

_MWE_COLUMN = 10


@dataclass(frozen=True)
class MarkedText:
    """``marked`` has the row and the words of each expression of two words or more."""

    sentences: list[Sentence]
    marked: list[tuple[int, list[int]]]

    @classmethod
    def read(cls, name: str, lines: Lines, categories: Sequence[str]) -> "MarkedText":
        """A category also takes in its subtypes, as LVC does LVC.full."""
        sentences, marked = [], []
        for number, rows in enumerate(conllu_rows(name, lines)):
            sentences.append(conllu_tokens(rows))
            words, kinds = defaultdict(list), dict[str, str]()
            for at, row in enumerate(row for row in rows if row[0].isdecimal()):
                for code in "".join(row[_MWE_COLUMN : _MWE_COLUMN + 1]).split(";"):
                    key, _, kind = code.partition(":")
                    words[key].append(at)
                    kinds |= {key: kind} if kind else {}
            marked += [
                (number, words[key])
                for key, kind in kinds.items()
                if len(words[key]) > 1 and {"all", kind, kind.partition(".")[0]} & {*categories}
            ]
        if not marked:
            raise LexrelError(
                f"{name} marks no expression of categories={','.join(categories)} in its 11th "
                "column. Pass a .cupt file, and categories such as LVC,VID or all."
            )
        return cls(sentences, marked)

    def judge(self, patterns: Sequence[Group], extent: Extent) -> tuple[int, dict[str, bool]]:
        """How many marked expressions the patterns find, and which candidates are ever marked.

        Prepositions and articles aside, a match must have the very words that were marked.
        """
        gold = [self._key(row, words) for row, words in self.marked]
        is_marked: dict[str, bool] = defaultdict(bool)
        wanted, found = set(gold), set()
        for match in find_matches(Sentences.of(self.sentences), patterns, extent).to_pylist():
            found.add(key := self._key(match["row"], match["words"]))
            is_marked[match["expression"]] |= key in wanted
        return sum(key in found for key in gold), dict(is_marked)

    def _key(self, row: int, words: Iterable[int]) -> tuple[int, frozenset[int]]:
        content = {at for at in words if self.sentences[row][at].upos not in FUNCTION_WORDS}
        return row, frozenset(content if len(content) > 1 else words)


def marked_text_measures(
    text: MarkedText,
    patterns: Sequence[Group],
    extent: Extent,
    candidates: Mapping[str, Mapping[str, float]],
) -> dict[str, dict[str, Any]]:
    """Each figure of ``candidates`` ranks those that the patterns also find in the marked text."""
    found, is_marked = text.judge(patterns, extent)
    recall = {"marked": len(text.marked), "found": found, "recall": 100 * found / len(text.marked)}
    sections: dict[str, dict[str, Any]] = {"patterns": recall}
    judged = [expression for expression in candidates if expression in is_marked]
    if any(labels := [is_marked[each] for each in judged]):
        sections["expressions"] = judged_list_measures(labels)
        sections["average_precision_by_ranking"] = {
            name: 100
            * float(average_precision_score(labels, [candidates[e][name] for e in judged]))
            for name in candidates[judged[0]]
        } | {"chance": sections["expressions"]["precision"]}
    return sections
