"""Tagged sentences from a short notation: "tomou/tomar/VERB uma/DET decisão/NOUN"."""

from lexrel_dist.mwe.extraction.occurrences import Occurrence
from lexrel_dist.text.tagged.sentences import Token


def sentence(text):
    parts = [word.split("/") for word in text.split()]
    return [Token(p[0], p[-2], p[-1], f"{p[0]} ", n) for n, p in enumerate(parts, 1)]


def instance(source, words, target="", number=1):
    tokens = sentence(source)
    expression = " ".join(tokens[at].lemma for at in words)
    return Occurrence(number, expression, words, tokens, sentence(target))


def conllu(texts, marks=None):
    """With ``marks``, a .cupt file: for each sentence, the 11th column of some of its words."""
    lines = []
    for number, text in enumerate(texts):
        lines.append(f"# sent_id = {number}")
        for token in sentence(text):
            cells = [str(token.place), token.form, token.lemma, token.pos, *"______"]
            cells += [marks[number].get(token.place, "*")] if marks else []
            lines.append("\t".join(cells))
        lines.append("")
    return "\n".join(lines) + "\n"
