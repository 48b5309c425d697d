"""Scoring a list of pairs, from the input to the files under ``out``."""

import json
import logging
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import pyarrow as pa

from lexrel_dist.errors import LexrelError
from lexrel_dist.files.columns import code_column
from lexrel_dist.files.locations import Content, Location
from lexrel_dist.hypernymy.calibration import choose_calibration
from lexrel_dist.hypernymy.datasets.pair_layout import TERMS
from lexrel_dist.hypernymy.datasets.published import PAIR_SETS
from lexrel_dist.hypernymy.learned.scorer import Learned
from lexrel_dist.hypernymy.pair_steps.answering import Scorers
from lexrel_dist.hypernymy.pair_steps.reading import PairBlock
from lexrel_dist.hypernymy.pair_steps.writing import (
    KeepScores,
    ScoreBlock,
    ScoredBlock,
    TallyOutcomes,
    WriteParquet,
    WriteReport,
    count_tallies,
)
from lexrel_dist.hypernymy.scorers.keys import ScorerKeys
from lexrel_dist.hypernymy.scorers.registry import ScorerInputs, make_control, make_scorers
from lexrel_dist.hypernymy.scoring import Scorer, score_rows
from lexrel_dist.pipelines.context import RunContext
from lexrel_dist.pipelines.hypernyms.pair_answers import pack_scorers, prepare_answers
from lexrel_dist.pipelines.hypernyms.pair_blocks import FEW_ROWS, PairSource, read_into_blocks
from lexrel_dist.pipelines.hypernyms.pair_sets import open_pairs
from lexrel_dist.pipelines.hypernyms.stored_prober import StoredProber, open_prober
from lexrel_dist.pipelines.runner import StageRunner
from lexrel_dist.settings.common import JobSettings
from lexrel_dist.settings.hypernyms import ScoringSettings
from lexrel_dist.store.parts import JoinedFile, Part, Stored, digest
from lexrel_dist.text.morphology.endings import Endings

log = logging.getLogger(__name__)

RESULTS = ("scores.tsv", "scores.parquet", "report.html")
_MOST_KEPT = 50_000


@dataclass(frozen=True)
class ScoredPairs:
    """The result of scoring.

    Attributes:
        blocks: All the rows with their scores, which can be read until the run ends.
        reasons: How many of the ``rows`` have each reason for having no score.
        notable: If files were written, some rows, among which are the best, the worst and the
            first with each reason.
        metrics: The content of ``metrics.json``, if that was written.
    """

    blocks: Sequence[ScoredBlock]
    rows: int
    reasons: Counter[str]
    out: Location
    notable: pa.Table | None = None
    metrics: dict[str, Any] | None = None


def score_pairs(context: RunContext[ScoringSettings]) -> ScoredPairs:
    """Score the file or the published set that ``pairs=`` names, or the API's own table."""
    name = context.settings.pairs
    if not name:
        raise LexrelError(f"Pass pairs=FILE, or one of these names: {', '.join(PAIR_SETS)}.")
    # In the API, model= belongs to the object, so a call whose scorer runs none is no mistake.
    scorer = choose_scorer(context, also_used=["model"] if context.is_api_call else [])
    context.check_out(RESULTS)
    in_memory = context.in_memory.get("pairs")
    source = open_pairs(name, context) if in_memory is None else in_memory
    return score_and_report(context, scorer, source, Location.parse(name).name)


def choose_scorer(context: RunContext[ScoringSettings], also_used: Sequence[str] = ()) -> Scorer:
    """Make the scorer of the run. ``also_used`` names the scorers' keys that the job reads too."""
    settings = context.settings
    inputs = scorer_inputs(context, settings)
    return make_scorers([settings.scorer], inputs, settings.calibration, also_used)[settings.scorer]


def scorer_inputs(context: RunContext[JobSettings], keys: ScorerKeys) -> ScorerInputs:
    """Return the keys with the run's language, seed and way of reading a user's file."""
    return ScorerInputs(keys, context.settings.language, context.settings.seed, context.user_table)


def score_and_report(
    context: RunContext[ScoringSettings], scorer: Scorer, source: PairSource, title: str
) -> ScoredPairs:
    """Take the pairs through the steps of scoring. The driver sees only their parts' names."""
    settings, scratch = context.settings, context.scratch
    with open_prober(context, settings.model) as prober:
        blocks = read_into_blocks(source, prober.runner, scratch)
        rows = sum(block.rows for block in blocks)
        signature = scorer.settings() | prober.settings([scorer])
        calibration = choose_calibration(settings.calibration, signature, scorer.calibration())
        if calibration:
            signature["positive_share"] = settings.positive_share

        in_workers = [] if scorer.needs_whole_list else [scorer]
        if context.has_out and "label" in blocks[0].columns:
            context.check_out(["metrics.json"])
            in_workers.append(make_control(settings.language, [scorer]))
        scorers = pack_scorers(in_workers, prober)
        given = _score_whole_list(scorer, blocks, prober) if scorer.needs_whole_list else {}
        keeping = _plan_keeping(blocks, scorers, prober)
        if keeping and (kept := context.store.find(keeping.key)):
            log.info("Reusing the scores of all %d pair(s) from the store.", rows)
            given = {0: [part.fetch() for part in kept.parts]}
            scorers, keeping = pack_scorers([], prober), None
        answers = prepare_answers(blocks, scorers, prober, scratch)
        steps = [
            ScoreBlock(
                number,
                block,
                answers[number],
                given=given.get(number, []),
                keeps=keeping is not None,
                calibration=calibration,
                positive_share=settings.positive_share,
                tallies=count_tallies(rows) if context.has_out else 0,
            )
            for number, block in enumerate(blocks)
        ]
        runner = prober.runner
        scored = runner.steps(scratch, rows > FEW_ROWS).run_all("Writing", steps, scorers.load)
        if keeping:
            context.store.build(replace(keeping, scores=_collect(scored, "bare")))
        scored_blocks = list(map(ScoredBlock, blocks, _collect(scored, "scores")))
        result = ScoredPairs(scored_blocks, rows, _count_reasons(scored), context.out)
        if not context.has_out:
            return result
        chores = runner.chores(scratch, rows > FEW_ROWS, reads=scratch.root)
        endings = settings.language.morphology.plural_endings
        files, report = _finish_files(chores, title, signature, scored_blocks, scored, endings)
    context.write_results(files, signature)
    metrics = [json.loads(part.content()) for part in report.parts_of("metrics.json")]
    return replace(result, notable=report.read("notable"), metrics=metrics[0] if metrics else None)


def _plan_keeping(
    blocks: Sequence[PairBlock], scorers: Scorers, prober: StoredProber
) -> KeepScores | None:
    """Return the stage that keeps the scores, if PyTorch's start would be most of a rerun."""
    is_head_alone = {type(each) for each in scorers.scorers} == {Learned}
    is_short = len(blocks) == 1 and 0 < blocks[0].rows <= _MOST_KEPT
    if not (is_head_alone and is_short and prober.runner.store.lease):
        return None
    settings = {
        "scorers": [each.settings() for each in scorers.scorers],
        "vectors": [prober.stage_for(each).key.fingerprint for each in scorers.questions],
        "device": scorers.device,
    }
    return KeepScores(digest(blocks[0].read().select(TERMS)), settings)


def _score_whole_list(
    scorer: Scorer, blocks: Sequence[PairBlock], prober: StoredProber
) -> dict[int, list[Part]]:
    """Return each block's scores, for a scorer whose normaliser needs all the pairs in one place.

    The actors run its model, as for any other. The driver holds a few numbers for each pair.
    """
    coded = pa.concat_tables(block.read().select(TERMS) for block in blocks)
    pairs = pa.table({side: code_column(coded[side]) for side in TERMS})
    (scores,) = score_rows([(scorer, pairs)], prober)
    given, start = {}, 0
    for number, block in enumerate(blocks):
        given[number] = [Part.holding(scores[start : start + block.rows])]
        start += block.rows
    return given


def _finish_files(
    chores: StageRunner,
    title: str,
    signature: dict[str, Any],
    scored_blocks: Sequence[ScoredBlock],
    scored: Sequence[Stored],
    endings: Endings,
) -> tuple[dict[str, Content], Stored]:
    """Run the steps that need all the blocks, and return the files and the report's step."""
    outcomes = defaultdict(list)
    for part in _collect(scored, "outcomes"):
        outcomes[part.group].append(part)
    steps = [WriteParquet(scored_blocks), *map(TallyOutcomes, outcomes.values())]
    parquet, *tallies = chores.run_all("Measuring", steps)

    has_probability = "positive_share" in signature
    reporting = WriteReport(
        title,
        signature,
        scored_blocks,
        reasons=_count_reasons(scored),
        likely=sum(each.totals["likely"] for each in scored) if has_probability else None,
        notable=_collect(scored, "notable"),
        scores=_collect(tallies, "score"),
        control=_collect(tallies, "control"),
        endings=endings,
    )
    (report,) = chores.run_all("Reporting", [reporting])
    parts = {
        "scores.tsv": _collect(scored, "lines"),
        "scores.parquet": parquet.parts_of(),
        **{name: report.parts_of(name) for name in ("metrics.json", "report.html")},
    }
    return {name: JoinedFile(pieces) for name, pieces in parts.items() if pieces}, report


def _collect(stages: Sequence[Stored], table: str) -> list[Part]:
    return [part for stored in stages for part in stored.parts_of(table)]


def _count_reasons(scored: Sequence[Stored]) -> Counter[str]:
    return sum((Counter(each.dropped) for each in scored), Counter[str]())
