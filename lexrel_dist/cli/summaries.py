"""What jobs print when they end."""

import textwrap

import pyarrow as pa
import pyarrow.compute as pc

from lexrel_dist.evaluation.ranking import count_reasons
from lexrel_dist.pipelines.score_pairs import ScoredPairs

_PAIRS_SHOWN = 5


def scoring_summary(result: ScoredPairs) -> str:
    rows = result.rows
    ranked = rows.filter(rows["score"].is_valid()).sort_by([("score", "descending")])
    lines = [f"Scored {len(ranked):,} of {len(rows):,} rows."]
    for reason, count in count_reasons(rows).items():
        first = rows.filter(pc.field("reason") == reason)[:1].to_pylist()[0]
        lines.append(f"No score for {count:,}: {reason}, as in {_pair(first)}.")
    best, rest = ranked[:_PAIRS_SHOWN], ranked[_PAIRS_SHOWN:]
    lines += _listing("Best pairs:", best) + _listing("Worst pairs:", rest[-_PAIRS_SHOWN:])
    if result.metrics and result.metrics["average_precision"] is not None:
        controls = result.metrics["controls"]
        lines.append(
            f"Average precision (AP): {result.metrics['average_precision']:.2f} "
            f"(hypernym only {controls['hypernym_only']:.2f}, chance {controls['chance']:.2f})"
        )
    elif result.metrics:
        lines.append("No average precision: it needs both true and false pairs.")
    lines.append(f"Scores: {result.out / 'scores.tsv'}")
    if result.metrics:
        lines.append(f"Report: {result.out / 'report.html'}")
    return "\n".join(lines)


def _listing(heading: str, rows: pa.Table) -> list[str]:
    lines = [f"  {row['score']:9.2f}  {_pair(row)}" for row in rows.to_pylist()]
    return [heading, *lines] if lines else []


def _pair(row: dict[str, str]) -> str:
    terms = (textwrap.shorten(row[side], 40, placeholder="…") for side in ("hyponym", "hypernym"))
    return " → ".join(terms)
