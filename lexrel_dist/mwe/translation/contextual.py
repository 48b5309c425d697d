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
_LABSE_CHOICES = (6, 0.5)
_OTHER_CHOICES = (8, 0.6)
_LABSE_VOCABULARY_SIZE = 501_153
# The most that the corpus's votes add, as a share of the distance between that cosine and 1.
_CORPUS_BONUS = 0.3


def choose_alignment_defaults(model: Checkpoint) -> tuple[int, float]:
    """Return the default ``layer`` and ``min_similarity`` for a model.

    LaBSE is recognised by the size of its vocabulary, whatever its folder is called. Any other
    model gets the values of multilingual BERT.
    """
    is_labse = model.read_config().get("vocab_size") == _LABSE_VOCABULARY_SIZE
    return _LABSE_CHOICES if is_labse else _OTHER_CHOICES


@dataclass(frozen=True)
class Aligner:
    """Translates occurrences by aligning each of their words with a similar target word."""

    min_similarity: float
    particles: Particles

    def translate(
        self, instances: Sequence[Occurrence], similarities: Sequence[Similarities | None]
    ) -> list[Occurrence]:
        """Return the occurrences with their translations. One with no similarities is unchanged.

        The first pass aligns each occurrence alone. The second favours the words that the
        expression's other occurrences chose.
        """
        first_pass = [
            self._align(each, cosines, 0) if cosines else each
            for each, cosines in zip(instances, similarities, strict=True)
        ]
        totals = Counter(each.expression for each in instances)
        votes: dict[str, Counter[str]] = defaultdict(Counter)
        for each in first_pass:
            votes[each.expression].update(_chosen_lemmas(each))

        def realign(each: Occurrence, cosines: Similarities) -> Occurrence:
            all_votes = votes[each.expression]
            own_votes = _chosen_lemmas(each)
            others = [all_votes[token.lemma] - (token.lemma in own_votes) for token in each.target]
            # The square root lets a translation that is one among several still count.
            support = np.sqrt(np.array(others) / (totals[each.expression] + 1))
            bonus = _CORPUS_BONUS * (1 - self.min_similarity) * support
            return self._align(each, cosines, bonus)

        return [
            realign(each, cosines) if cosines else each
            for each, cosines in zip(first_pass, similarities, strict=True)
        ]

    def _align(
        self, instance: Occurrence, cosines: Similarities, bonus: NDArray[np.float64] | float
    ) -> Occurrence:
        """Translate an occurrence by the best target word for each of its content words."""
        tags = [instance.source[at].upos for at in instance.words]
        # A target word that is closer to another source word probably translates that one.
        fit = cosines.own - np.maximum(cosines.rival - cosines.own, 0) + bonus
        content_rows = [row for row, tag in enumerate(tags) if tag not in FUNCTION_WORDS]
        chosen, fits, unaligned = [], [], []
        for row in content_rows or range(len(tags)):
            allowed = self._allowed_targets(instance.target, tags[row], cosines.own[row])
            best = int(np.where(allowed, fit[row], -np.inf).argmax())
            if allowed[best] and cosines.own[row, best] >= self.min_similarity:
                chosen.append(best)
                fits.append(fit[row, best])
            else:
                unaligned.append(row)
        is_whole = all(self._may_stay_unaligned(row, tags, cosines, chosen) for row in unaligned)
        if not (chosen and is_whole) or np.mean(fits) < self.min_similarity:
            return replace(instance, translated_by=())
        strength = float(cosines.own[:, chosen].max(axis=0).mean().clip(0, 1))
        words = self._complete_translation(instance.target, set(chosen), tags, cosines)
        return replace(instance, translated_by=words, strength=strength)

    def _allowed_targets(
        self, target: Sentence, tag: str, cosines: NDArray[np.float32]
    ) -> list[bool]:
        """Tell, for each target word, whether it may translate a word with this tag.

        A content word is never translated by a function word. A noun may be translated by a
        pronoun, but only if no other word is closer.
        """
        if tag in FUNCTION_WORDS or tag == "PRON":
            return [True] * len(target)
        pronoun = cosines.argmax() if tag == "NOUN" else None
        return [
            at == pronoun if token.upos == "PRON" else token.upos not in FUNCTION_WORDS
            for at, token in enumerate(target)
        ]

    def _may_stay_unaligned(
        self, row: int, tags: list[str], cosines: Similarities, chosen: list[int]
    ) -> bool:
        """Tell whether a word is a light verb, or its closest target is already chosen."""
        is_light = tags[row] in VERBS and any(tag in ("NOUN", "ADJ") for tag in tags)
        return is_light or int(cosines.own[row].argmax()) in chosen

    def _complete_translation(
        self, target: Sentence, chosen: set[int], tags: list[str], cosines: Similarities
    ) -> list[int]:
        """Add particles and prepositions, and put the verb first as a dictionary does."""
        belongs = cosines.own.max(axis=0) >= np.maximum(cosines.rival, self.min_similarity)
        if any(tag in FUNCTION_WORDS for tag in tags):
            beside = {at + step for at in chosen for step in (-1, 1)}
            beside &= set(range(len(target)))
            has_outer_function_word = tags[0] in FUNCTION_WORDS or tags[-1] in FUNCTION_WORDS
            if not has_outer_function_word:
                beside = {at for at in beside if min(chosen) < at < max(chosen)}
            chosen |= {at for at in beside if belongs[at] and target[at].upos in ("ADP", "PART")}
        verbs = sorted(at for at in chosen if target[at].upos in VERBS)
        if not verbs or tags[0] not in VERBS:
            return sorted(chosen)
        if [target[at].upos for at in verbs] == ["AUX", "VERB"]:
            # "will possess" is the verb alone, and "be injured" needs both words.
            auxiliary, main_verb = verbs
            is_bare = target[main_verb].form.lower() == target[main_verb].lemma
            kept = chosen - {auxiliary} if is_bare else chosen
            return sorted({*kept, *self.particles.of_verb(target, main_verb)})
        head = [verbs[0], *self.particles.of_verb(target, verbs[0])]
        return [*head, *sorted(chosen.difference(head))]


def _chosen_lemmas(instance: Occurrence) -> set[str]:
    return {instance.target[at].lemma for at in instance.translated_by}
