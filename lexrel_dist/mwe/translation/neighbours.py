"""Method 2 of Vargas 2018: look in the aligned sentence for each word's nearest target words."""

from collections.abc import Sequence
from dataclasses import replace

from lexrel_dist.mwe.extraction.occurrences import Occurrence
from lexrel_dist.mwe.translation.bilingual import BilingualSpace
from lexrel_dist.mwe.translation.particles import Particles
from lexrel_dist.text.tagged.tags import VERBS


def translate_by_neighbours(
    instances: Sequence[Occurrence], space: BilingualSpace, neighbours: int, particles: Particles
) -> list[Occurrence]:
    rows_near = space.nearest(neighbours)

    def translated(instance: Occurrence) -> Occurrence:
        ours = [instance.source[at].lemma for at in instance.words]
        theirs = [token.lemma for token in instance.target]
        rows, near = space.target.rows_of(theirs), set().union(*map(rows_near, ours))
        found = [at for at, row in enumerate(rows) if row in near]
        chosen: list[int] = []
        for cosines in space.cosines(ours, theirs):
            # A word that is taken is not offered again, even from another place.
            left = [at for at in found if rows[at] not in rows[chosen] and cosines[at] >= -1]
            chosen += [max(left, key=cosines.__getitem__)] if left else []
        return replace(instance, translated_by=_with_a_verb(instance, sorted(chosen), particles))

    return list(map(translated, instances))


def _with_a_verb(instance: Occurrence, chosen: list[int], particles: Particles) -> list[int]:
    """Of two words with no verb, the first gives way to it. Only a verbal expression needs one."""
    target = instance.target
    is_verbal = any(instance.source[at].upos in VERBS for at in instance.words)
    lacks_one = is_verbal and not any(target[at].upos in VERBS for at in chosen)
    to_the_left = [at for at in range(max(chosen, default=0)) if target[at].upos in VERBS]
    if lacks_one and to_the_left:
        chosen = [to_the_left[-1], *(chosen[1:] or chosen)]
    verbs = [at for at in chosen if target[at].upos in VERBS]
    return sorted({*chosen, *(at for verb in verbs for at in particles.of_verb(target, verb))})
