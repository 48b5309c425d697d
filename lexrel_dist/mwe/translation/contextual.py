"""Our method: align an expression's words in each sentence pair, then let the corpus vote."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from lexrel_dist.models.checkpoint import Checkpoint
from lexrel_dist.mwe.extraction.occurrences import Occurrence
from lexrel_dist.mwe.translation.particles import Particles
from lexrel_dist.mwe.translation.similarities import Similarities
from lexrel_dist.text.tagged.sentences import Sentence
from lexrel_dist.text.tagged.tags import FUNCTION_WORDS, VERBS

# The layer that aligns best, and the cosine that few unrelated words reach in it.
_LABSE_CHOICES, _OTHER_CHOICES = (6, 0.5), (8, 0.6)
_LABSE_VOCABULARY_SIZE = 501_153
# Of the distance between that cosine and 1.
_CORPUS_BONUS = 0.3


def usual_choices(model: Checkpoint) -> tuple[int, float]:
    """Return ``layer`` and ``min_similarity``. Multilingual BERT's serve for an unknown model.

    LaBSE is known by the size of its vocabulary, whatever its folder is called.
    """
    is_labse = model.read_config().get("vocab_size") == _LABSE_VOCABULARY_SIZE
    return _LABSE_CHOICES if is_labse else _OTHER_CHOICES


@dataclass(frozen=True)
class Aligner:
    min_similarity: float
    particles: Particles

    def translate(
        self, instances: Sequence[Occurrence], similarities: Sequence[Similarities | None]
    ) -> list[Occurrence]:
        """A second pass favours the words that the expression's other occurrences chose."""
        work = list(zip(instances, similarities, strict=True))
        first = [self._aligned(each, cosines, 0) if cosines else each for each, cosines in work]
        totals = Counter(each.expression for each in instances)
        votes: dict[str, Counter[str]] = defaultdict(Counter)
        for each in first:
            votes[each.expression].update(_chosen_lemmas(each))

        def again(each: Occurrence, cosines: Similarities) -> Occurrence:
            theirs, own = votes[each.expression], _chosen_lemmas(each)
            others = [theirs[token.lemma] - (token.lemma in own) for token in each.target]
            # The root lets a translation that is one among several still count.
            support = np.sqrt(np.array(others) / (totals[each.expression] + 1))
            return self._aligned(each, cosines, _CORPUS_BONUS * (1 - self.min_similarity) * support)

        return [again(each, c) if c else each for each, c in zip(first, similarities, strict=True)]

    def _aligned(
        self, instance: Occurrence, cosines: Similarities, bonus: NDArray[np.float64] | float
    ) -> Occurrence:
        tags = [instance.source[at].upos for at in instance.words]
        # A word that is more like something else in the source is probably that thing's.
        fit = cosines.own - np.maximum(cosines.rival - cosines.own, 0) + bonus
        needed = [row for row, tag in enumerate(tags) if tag not in FUNCTION_WORDS]
        chosen, fits, silent = [], [], []
        for row in needed or range(len(tags)):
            allowed = self._allowed(instance.target, tags[row], cosines.own[row])
            best = int(np.where(allowed, fit[row], -np.inf).argmax())
            if allowed[best] and cosines.own[row, best] >= self.min_similarity:
                chosen.append(best)
                fits.append(fit[row, best])
            else:
                silent.append(row)
        is_whole = all(self._may_stay_silent(row, tags, cosines, chosen) for row in silent)
        if not (chosen and is_whole) or np.mean(fits) < self.min_similarity:
            return replace(instance, translated_by=())
        strength = float(cosines.own[:, chosen].max(axis=0).mean().clip(0, 1))
        words = self._completed(instance.target, set(chosen), tags, cosines)
        return replace(instance, translated_by=words, strength=strength)

    def _allowed(self, target: Sentence, tag: str, cosines: NDArray[np.float32]) -> list[bool]:
        """A content word is no article, and a noun is a pronoun only if nothing is closer."""
        if tag in FUNCTION_WORDS or tag == "PRON":
            return [True] * len(target)
        pronoun = cosines.argmax() if tag == "NOUN" else None
        return [
            at == pronoun if token.upos == "PRON" else token.upos not in FUNCTION_WORDS
            for at, token in enumerate(target)
        ]

    def _may_stay_silent(
        self, row: int, tags: list[str], cosines: Similarities, chosen: list[int]
    ) -> bool:
        """A light verb may have no word of its own, and so may a word that another's absorbs."""
        is_light = tags[row] in VERBS and any(tag in ("NOUN", "ADJ") for tag in tags)
        return is_light or int(cosines.own[row].argmax()) in chosen

    def _completed(
        self, target: Sentence, chosen: set[int], tags: list[str], cosines: Similarities
    ) -> list[int]:
        """With particles and inner prepositions, and with the verb first as in a dictionary."""
        is_ours = cosines.own.max(axis=0) >= np.maximum(cosines.rival, self.min_similarity)
        if any(tag in FUNCTION_WORDS for tag in tags):
            beside = {at + step for at in chosen for step in (-1, 1)} & {*range(len(target))}
            is_open = tags[0] in FUNCTION_WORDS or tags[-1] in FUNCTION_WORDS
            inner = {at for at in beside if is_open or min(chosen) < at < max(chosen)}
            chosen |= {at for at in inner if is_ours[at] and target[at].upos in ("ADP", "PART")}
        verbs = sorted(at for at in chosen if target[at].upos in VERBS)
        if not verbs or tags[0] not in VERBS:
            return sorted(chosen)
        if [target[at].upos for at in verbs] == ["AUX", "VERB"]:
            # "will possess" is the verb alone, and "be injured" needs both words.
            is_bare = target[verbs[1]].form.lower() == target[verbs[1]].lemma
            kept = chosen - {verbs[0]} if is_bare else chosen
            return sorted({*kept, *self.particles.of_verb(target, verbs[1])})
        head = [verbs[0], *self.particles.of_verb(target, verbs[0])]
        return [*head, *sorted(chosen.difference(head))]


def _chosen_lemmas(instance: Occurrence) -> set[str]:
    return {instance.target[at].lemma for at in instance.translated_by}
