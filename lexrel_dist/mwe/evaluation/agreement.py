"""What judges' answers say of a lexicon, and how far they agree."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from statistics import fmean
from typing import Any, TypeVar

from lexrel_dist.hypernymy.evaluation.retrieval import judged_list_measures
from lexrel_dist.review.judgements import Judge

Item = TypeVar("Item", bound=Hashable)

_WORST_FIRST = ("no", "yes", "wrong", "partial", "correct")
_ACCEPTED = {"strict": {"correct"}, "lenient": {"correct", "partial"}}


def fleiss_kappa(answers: Sequence[Mapping[Item, str]]) -> float | None:
    """Over the items that every judge answered. One judge, or one answer for all, gives none."""
    shared = [item for item in answers[0] if all(item in judge for judge in answers)]
    rows, judges = [Counter(judge[item] for judge in answers) for item in shared], len(answers)
    totals = sum(rows, Counter[str]())
    if judges < 2 or len(totals) < 2:
        return None
    agreed = fmean(sum(n * (n - 1) for n in row.values()) for row in rows) / judges / (judges - 1)
    by_chance = sum((count / totals.total()) ** 2 for count in totals.values())
    return (agreed - by_chance) / (1 - by_chance)


def verdicts(answers: Sequence[Mapping[Item, str]]) -> dict[Item, str]:
    """Each item's median answer. Between two, the less favourable stands."""
    given = defaultdict(list)
    for item, answer in (entry for judge in answers for entry in judge.items()):
        given[item].append(answer)
    return {i: sorted(a, key=_WORST_FIRST.index)[(len(a) - 1) // 2] for i, a in given.items()}


def judged_measures(
    judges: Sequence[Judge], expressions: Sequence[str], pairs: Sequence[tuple[str, str]]
) -> dict[str, dict[str, Any]]:
    """``expressions`` and ``pairs`` are in the result's order. What nobody judged is left out."""
    sections: dict[str, dict[str, Any]] = {}
    if found := verdicts(answers := [judge.expressions for judge in judges]):
        hits = [found[each] == "yes" for each in expressions if each in found]
        sections["expressions"] = judged_list_measures(hits) | {"kappa": fleiss_kappa(answers)}
    if rated := verdicts(ratings := [judge.translations for judge in judges]):
        for name, accepted in _ACCEPTED.items():
            hits, by_expression = [], defaultdict(list)
            for pair in filter(rated.__contains__, pairs):
                hits.append(rated[pair] in accepted)
                by_expression[pair[0]].append(hits[-1])
            lists = list(map(judged_list_measures, by_expression.values()))
            sections[f"translations_{name}"] = judged_list_measures(hits) | {
                "first_translation_right": 100 * fmean(h[0] for h in by_expression.values()),
                "map": fmean(each["average_precision"] for each in lists),
                "kappa": fleiss_kappa(ratings),
            }
    return sections
