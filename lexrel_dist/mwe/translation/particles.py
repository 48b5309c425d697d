"""The particles of phrasal verbs, which a translation keeps: *carry out*."""

from collections.abc import Iterator
from dataclasses import dataclass

from lexrel_dist.text.tagged.sentences import Sentence

_REACH = 4
_OBJECT = {"ADJ", "DET", "NOUN", "NUM", "PRON", "PROPN"}
_PARTICLE_TAGS = {"ADP", "ADV", "PART"}


@dataclass(frozen=True)
class Particles:
    """The ``particles`` key of a language.

    ``always`` lists the particles that are seldom prepositions, and ``sometimes`` the others.
    """

    always: tuple[str, ...] = ()
    sometimes: tuple[str, ...] = ()

    def of_verb(self, sentence: Sentence, verb: int) -> Iterator[int]:
        """Yield the position of the particle that follows the verb or its object, if any."""
        for at in range(verb + 1, min(verb + 1 + _REACH, len(sentence))):
            token = sentence[at]
            after = sentence[at + 1 : at + 2]  # Empty at the end of the sentence.
            has_object = any(each.upos in _OBJECT or each.lemma == "of" for each in after)
            ends_a_phrase = all(each.upos in ("ADP", "CCONJ", "PUNCT") for each in after)
            word = token.form.lower() if token.upos in _PARTICLE_TAGS else ""
            if word in self.always and (at == verb + 1 or not has_object):
                yield at
            if word in self.sometimes and (token.pos in ("RP", "PART") or ends_a_phrase):
                yield at
            if token.upos not in _OBJECT:
                return
