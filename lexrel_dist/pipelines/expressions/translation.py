"""The order of the stages that translate the candidates of a parallel text."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa

from lexrel_dist.engines.engine import Loader
from lexrel_dist.language import Language
from lexrel_dist.models.checkpoint import Checkpoint
from lexrel_dist.models.runtime import Runtime
from lexrel_dist.mwe.extraction.ranking import rank_candidates
from lexrel_dist.mwe.forms.entries import add_dictionary_forms
from lexrel_dist.mwe.terms.copies import mark_down_copies
from lexrel_dist.mwe.translation.alignment_stages import (
    CHOSEN,
    ChooseOccurrences,
    CompareWords,
    ListSentencePairs,
)
from lexrel_dist.mwe.translation.contextual import choose_alignment_defaults
from lexrel_dist.mwe.translation.idiomaticity import add_bilingual_score
from lexrel_dist.mwe.translation.lexicon import build_lexicon_table
from lexrel_dist.mwe.translation.methods import Method
from lexrel_dist.mwe.translation.parallel_blocks import ParallelText
from lexrel_dist.mwe.translation.similarities import load_worker
from lexrel_dist.mwe.translation.stages import (
    SENTENCES_IN_A_PASSAGE,
    ChooseTranslationForms,
    SpellTranslations,
    VoteOnTranslations,
)
from lexrel_dist.pipelines.context import RunContext
from lexrel_dist.pipelines.expressions.extraction import Extraction, return_to_blocks
from lexrel_dist.pipelines.model_runner import ModelRunner
from lexrel_dist.pipelines.runner import LoadModel, StageRunner, release_memory
from lexrel_dist.settings.checking import CheckSettings
from lexrel_dist.settings.expressions import TranslationSettings
from lexrel_dist.store.parts import Stored, join_checksums, joint_fingerprint

# So many sentence pairs are aligned in this process, unless a cluster was chosen.
FEW_PAIRS = 600
# So many take far longer to align than the workers take to start again.
_MANY_PAIRS = 5000
_PAIRS_PER_SHARD = {"cpu": 400, "cuda": 4000}


@dataclass(frozen=True)
class WordEncoder:
    """The model that encodes words, and the function by which a worker loads its ``Compare``."""

    checkpoint: Checkpoint
    layer: int
    min_similarity: float
    runtime: Runtime
    load: LoadModel

    @property
    def record(self) -> dict[str, Any]:
        """What ``run.json`` says of it."""
        return {
            "model": self.checkpoint.name,
            "revision": self.checkpoint.revision,
            "precision": self.runtime.precision,
            "layer": self.layer,
            "min_similarity": self.min_similarity,
        }


def choose_word_encoder(
    context: RunContext[TranslationSettings | CheckSettings], models: ModelRunner
) -> WordEncoder:
    """Return the encoder that the keys name, with its own defaults. It is not loaded yet."""
    settings = context.settings
    checkpoint = context.keep(Checkpoint.find, settings.model)
    layer, min_similarity = context.keep(choose_alignment_defaults, checkpoint)
    layer = settings.layer or layer
    if settings.min_similarity is not None:
        min_similarity = settings.min_similarity
    # Only the order of the cosines matters, which int16 keeps in a fraction of the time.
    runtime = models.choose_runtime(allows_int16=True)
    load = Loader(load_worker, (models.share(checkpoint), layer, runtime))
    return WordEncoder(checkpoint, layer, min_similarity, runtime, load)


def compare_words(
    text: ParallelText, encoder: WordEncoder, runner: StageRunner, model_runner: StageRunner
) -> ParallelText:
    """Return the text with the cosines of enough sentence pairs for each expression."""
    choosing = ChooseOccurrences(text.blocks, text.fingerprint)
    chosen = return_to_blocks(runner.group("Choosing sentences", choosing), "", CHOSEN, runner)
    size = _PAIRS_PER_SHARD[encoder.runtime.device]
    listing = [
        ListSentencePairs(text.blocks[number], part, text.fingerprint, size)
        for number, (part,) in sorted(chosen.items())
    ]
    listed = runner.build("Listing sentence pairs", listing)
    settings = encoder.checkpoint.revision, encoder.layer, encoder.runtime.precision
    stages = [[CompareWords(part, *settings) for part in each.parts_of("pairs")] for each in listed]
    is_long = sum(stage.size() for stage in chain.from_iterable(stages)) > _MANY_PAIRS
    if is_long:
        runner.restart_workers()  # The encoder gets the memory of their taggers.
    compared = model_runner.build_together("Aligning", stages, encoder.load)
    if is_long:
        release_memory()

    blocks = list(text.blocks)
    for number, pairs, own in zip(sorted(chosen), listed, compared, strict=True):
        aligned, cosines = pairs.parts_of("aligned")[0], [each.parts[0] for each in own]
        blocks[number] = replace(blocks[number], aligned=aligned, cosines=cosines)
    fingerprint = joint_fingerprint(chain.from_iterable(compared))
    return ParallelText(blocks, join_checksums([text.fingerprint, fingerprint]))


def translate(
    text: ParallelText, method: Method, target_language: Language, runner: StageRunner
) -> tuple[Stored, Stored]:
    """Return the results of ``VoteOnTranslations`` and of ``ChooseTranslationForms``."""
    votes = runner.group("Voting", VoteOnTranslations(text.blocks, text.fingerprint, method))
    starts = np.sort(votes.read("places")["place"])[::SENTENCES_IN_A_PASSAGE].copy()
    rules = target_language.form_rules
    spelling = SpellTranslations(votes.parts_of("sample"), votes.fingerprint, starts, rules)
    sightings = runner.group("Spelling translations", spelling)
    choosing = ChooseTranslationForms(sightings.parts, sightings.fingerprint, rules)
    return votes, runner.group("Choosing forms", choosing)


def build_lexicon(
    found: Extraction, votes: Stored, forms: Stored, rank_by: str, languages: Sequence[Language]
) -> tuple[pa.Table, pa.Table]:
    """Return the ranked candidates and their translations, given what ``translate`` made."""
    candidates, translations = found.read_candidates(), votes.read("translations")
    target = None
    if found.usage:
        candidates = mark_down_copies(candidates, translations, [each.code for each in languages])
        target = languages[1].morphology
    scored = add_bilingual_score(candidates, votes.read("voters"), found.best_column)
    ranked = rank_candidates(scored, rank_by)
    lexicon = build_lexicon_table(translations, ranked["expression"])
    return ranked, add_dictionary_forms(lexicon, ranked, forms.read(), target)
