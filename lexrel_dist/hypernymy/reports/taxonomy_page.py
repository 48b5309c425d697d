"""The page on which a person reviews a taxonomy."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from lexrel_dist.hypernymy.taxonomy.building import Taxonomy
from lexrel_dist.review.decisions import ACCEPTED, REJECTED
from lexrel_dist.review.links import IN_BASE
from lexrel_dist.review.page import identify_report, load_script, render

_SCRIPTS = (
    "review/decision_store.js",
    "review/workbench.js",
    "hypernymy/reports/taxonomy_tree.js",
    "hypernymy/reports/taxonomy.js",
)


def render_taxonomy_report(
    title: str, taxonomy: Taxonomy, language: str, entry_rows: Sequence[Mapping[str, str]] = ()
) -> bytes:
    """Render the whole taxonomy as one HTML page.

    The page holds every decision, also those on terms that it lacks and the ``entry_rows`` of a
    glossary, so that the file which it saves can replace the ones that they came from.
    """
    links = defaultdict(list)
    for link in taxonomy.links:
        sentences = taxonomy.sentences.get((link.child, link.parent), [])
        evidence = [round(link.score, 4), link.evidence, list(link.alternatives), sentences]
        links[link.child].append([link.parent, link.status == IN_BASE, *evidence])
    # The script unpacks these lists, which keep a large page small.
    concepts = [
        [
            each.id,
            each.labels,
            each.origin,
            each.definition,
            each.examples,
            each.expression,
            links[at],
        ]
        for at, each in enumerate(taxonomy.hierarchy.concepts)
    ]
    data: dict[str, Any] = {
        "language": language,
        "rows": concepts,
        "decisions": _pack_decisions(taxonomy),
        "otherRows": [*(each.as_row() for each in taxonomy.decided.unmet), *entry_rows],
    }
    data["reportId"] = identify_report(title, data)
    return render(
        "hypernymy/reports/taxonomy.html",
        title=title,
        has_base=any(link.status == IN_BASE for link in taxonomy.links),
        data=data,
        **load_script(*_SCRIPTS),
    )


def _pack_decisions(taxonomy: Taxonomy) -> list[tuple[str, dict[str, Any]]]:
    """Return the decision on each concept, in the form that the script describes."""
    concepts, decided = taxonomy.hierarchy.concepts, taxonomy.decided
    parents = defaultdict(list)
    for status, links in ((ACCEPTED, decided.accepted), (REJECTED, decided.rejected)):
        for child, parent in links:
            named = {"id": concepts[parent].id, "label": concepts[parent].label}
            parents[child].append(named | {"status": status})
    for child, word in decided.rejected_words:
        parents[child].append({"id": "", "label": word, "status": REJECTED})
    return [
        (concepts[child].id, {"label": concepts[child].label, "parents": verdicts})
        for child, verdicts in parents.items()
    ]
