"""What judges' answers say of a lexicon, and how far they agree."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from statistics import fmean
from typing import Any, TypeVar

from lexrel_dist.retrieval import measure_judged_list
from lexrel_dist.review.judgements import Judge

Item = TypeVar("Item", bound=Hashable)

_WORST_FIRST = ("no", "yes", "wrong", "partial", "correct")
_ACCEPTED = {"strict": {"correct"}, "lenient": {"correct", "partial"}}


def fleiss_kappa(answers: Sequence[Mapping[Item, str]]) -> float | None:
    """Return Fleiss' kappa over the items that every judge answered.

    Return ``None`` if there is only one judge, or if all the answers are the same.
    """
    shared = [item for item in answers[0] if all(item in judge for judge in answers)]
    rows = [Counter(judge[item] for judge in answers) for item in shared]
    judges = len(answers)
    totals = sum(rows, Counter[str]())
    if judges < 2 or len(totals) < 2:
        return None
    agreeing_pairs = [sum(count * (count - 1) for count in row.values()) for row in rows]
    agreed = fmean(agreeing_pairs) / judges / (judges - 1)
    by_chance = sum((count / totals.total()) ** 2 for count in totals.values())
    return (agreed - by_chance) / (1 - by_chance)


def verdicts(answers: Sequence[Mapping[Item, str]]) -> dict[Item, str]:
    """Return each item's median answer. Of two middle answers, the less favourable wins."""
    given = defaultdict(list)
    for judge in answers:
        for item, answer in judge.items():
            given[item].append(answer)
    medians = {}
    for item, item_answers in given.items():
        worst_first = sorted(item_answers, key=_WORST_FIRST.index)
        medians[item] = worst_first[(len(worst_first) - 1) // 2]
    return medians


def evaluate_judgements(
    judges: Sequence[Judge], expressions: Sequence[str], pairs: Sequence[tuple[str, str]]
) -> dict[str, dict[str, Any]]:
    """Measure a result's expressions and translations by the judges' verdicts.

    ``expressions`` and ``pairs`` are in the result's order. What nobody judged is left out.
    """
    sections: dict[str, dict[str, Any]] = {}
    answers = [judge.expressions for judge in judges]
    if found := verdicts(answers):
        hits = [found[each] == "yes" for each in expressions if each in found]
        sections["expressions"] = measure_judged_list(hits) | {"kappa": fleiss_kappa(answers)}
    ratings = [judge.translations for judge in judges]
    if rated := verdicts(ratings):
        for name, accepted in _ACCEPTED.items():
            hits = []
            by_expression = defaultdict(list)
            for expression, translation in filter(rated.__contains__, pairs):
                is_hit = rated[expression, translation] in accepted
                hits.append(is_hit)
                by_expression[expression].append(is_hit)
            lists = list(map(measure_judged_list, by_expression.values()))
            first_hits = [each[0] for each in by_expression.values()]
            sections[f"translations_{name}"] = measure_judged_list(hits) | {
                "first_translation_right": 100 * fmean(first_hits),
                "map": fmean(each["average_precision"] for each in lists),
                "kappa": fleiss_kappa(ratings),
            }
    return sections
