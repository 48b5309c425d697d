"""The steps from tagged text to ranked entries, which the jobs and the Python API share."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import pyarrow as pa

from lexrel_dist.errors import LexrelError
from lexrel_dist.language import Language
from lexrel_dist.mwe.extraction.occurrences import Occurrence
from lexrel_dist.mwe.forms.entries import add_dictionary_forms
from lexrel_dist.mwe.patterns.model import Group
from lexrel_dist.mwe.patterns.pattern_sets import load_patterns
from lexrel_dist.mwe.terms.ranking import rank_terms
from lexrel_dist.mwe.translation.idiomaticity import add_bilingual_ranking
from lexrel_dist.mwe.translation.lexicon import Translation, build_lexicon_table
from lexrel_dist.pipelines.expressions.extraction import (
    Extraction,
    extract_candidates,
    warn_if_empty,
)
from lexrel_dist.pipelines.expressions.light_verbs import add_probabilities
from lexrel_dist.pipelines.expressions.tagged_text import TaggedText
from lexrel_dist.pipelines.runner import StageRunner
from lexrel_dist.settings.expressions import ExpressionKeys

# The columns that only one preset gives, in the order in which ``rank_by=auto`` prefers them.
_PRESET_OF_COLUMN = {"termhood": "terms", "probability": "light_verbs"}


@dataclass(frozen=True)
class Extractor:
    """Finds and ranks the expressions of one language, as the keys say."""

    keys: ExpressionKeys
    language: Language
    patterns: Sequence[Group]

    @classmethod
    def of(
        cls, keys: ExpressionKeys, language: Language, encoding: str, is_bilingual: bool
    ) -> "Extractor":
        """Read the patterns, and refuse a ranking that the run will not have."""
        extractor = cls(keys, language, load_patterns(keys.patterns, language.presets(), encoding))
        preset = _PRESET_OF_COLUMN.get(keys.rank_by)
        if preset and not extractor.uses_preset(preset):
            raise LexrelError(f"rank_by={keys.rank_by} needs patterns={preset}. Pass that too.")
        if keys.rank_by == "bilingual" and not is_bilingual:
            raise LexrelError("rank_by=bilingual needs translations. Use translate_mwe.")
        return extractor

    def uses_preset(self, name: str) -> bool:
        """Tell whether the patterns include all those of one of the language's presets."""
        presets = self.language.presets()
        if name not in presets:
            return False
        return set(map(str, load_patterns(name, presets, "utf-8"))) <= set(map(str, self.patterns))

    def extract(self, text: TaggedText, runner: StageRunner) -> Extraction:
        """Return the candidates, with their headwords and measures, and their occurrences."""
        keys, language = self.keys, self.language
        found = extract_candidates(
            text, self.patterns, keys.match, keys.min_count, runner, language
        )
        warn_if_empty(found, text, language, keys.min_count)
        candidates, occurrences = found.candidates, found.occurrences
        if self.uses_preset("light_verbs"):
            candidates, occurrences = add_probabilities(
                candidates, occurrences, text, language, runner, keys.match
            )
        if self.uses_preset("terms"):
            candidates, occurrences = rank_terms(
                candidates, occurrences, text.in_parts(), language.code
            )
        stats = replace(found.stats, kept=found.stats.kept | {"candidates": len(candidates)})
        return Extraction(candidates, occurrences, stats)

    def rank(self, candidates: pa.Table) -> pa.Table:
        """Sort the candidates by ``rank_by``, with the commoner first among equals."""
        column = self.keys.rank_by
        if column == "auto":
            column = _choose_ranking(candidates)
        return candidates.sort_by([(column, "descending"), ("count", "descending")])

    def build_lexicon(
        self,
        candidates: pa.Table,
        translated: Sequence[Occurrence],
        best_first: Sequence[Translation],
        target_language: Language,
        spare_examples: Sequence[Occurrence] = (),
    ) -> tuple[pa.Table, pa.Table]:
        """Return the ranked candidates, and their translations in dictionary form."""
        ranked = self.rank(
            add_bilingual_ranking(candidates, translated, _choose_ranking(candidates))
        )
        lexicon = build_lexicon_table(best_first, ranked["expression"].to_pylist())
        examples = [*translated, *spare_examples]
        return ranked, add_dictionary_forms(lexicon, ranked, examples, target_language)


def _choose_ranking(candidates: pa.Table) -> str:
    """Return the best-informed column that has any value."""
    for column in ("bilingual", *_PRESET_OF_COLUMN):
        if column in candidates.column_names and candidates[column].null_count < len(candidates):
            return column
    return "t"
