"""Choose the English cues of discovery on WordNet nouns that are not among the test terms.

    python -m benchmarks.choose_discovery_cues FOLDER WORDNET TEST_TERMS [key=value ...]

Candidates are WordNet's one-piece nouns. Each cue's scores are kept in FOLDER.
"""

import random
import sys
from itertools import product
from pathlib import Path
from urllib.parse import quote

import numpy as np
import torch

from benchmarks.choose_cues import passes, prior_of
from benchmarks.measuring import bare_prober, make_scoring_context
from lexrel_dist.files.locations import Location
from lexrel_dist.hypernymy.datasets.wordnet import read_wordnet
from lexrel_dist.hypernymy.inflections import Inflections
from lexrel_dist.hypernymy.discovery.search import Discovery
from lexrel_dist.hypernymy.discovery.vocabulary import Candidates, list_model_words
from lexrel_dist.hypernymy.probing.cues import Cue
from lexrel_dist.retrieval import measure_ranked_lists
from lexrel_dist.text.word_lists import commonest_words, read_words

CUES = [
    *("x or some other [y]", "the x or some other [y]", "a x or any other [y]", "x is a [y]"),
    *("the x is a type of [y]", "a [y] such as x", "x, or any such [y]", "x or [y]"),
    "the x and the [y]",
]
TERMS, HEIGHT, DEPTH = 400, 5, 15
WEIGHTS = (-0.5, -0.25, 0.25, 0.5, 1)
MOST_PASSES, LEAST_GAIN = 3, 0.5


def main(folder: str, wordnet: str, test_terms: str, *keys: str) -> None:
    settings = make_scoring_context(keys).settings
    taxonomy, model = read_wordnet(Location.parse(wordnet), ["noun"]), bare_prober(settings).model
    nouns = {word for word in commonest_words("en", 100_000) if taxonomy.senses(word) in (1, 2)}
    nouns -= set(read_words(Location.parse(test_terms)))
    terms = random.Random(0).sample(sorted(filter(str.isalpha, nouns)), TERMS)
    gold = {term: set() for term in terms}
    for hyponym, hypernym in taxonomy.pairs(HEIGHT):
        gold.get(hyponym.lower(), set()).add(hypernym.lower())
    words = filter(taxonomy.senses, list_model_words(model.tokenizer, "en"))
    candidates = Candidates.among(words, settings.language.stopwords(), model.tokenizer, 1)
    entries = np.array(candidates.entries.to_pylist())

    def scores_of(cue):
        if not (file := Path(folder) / f"{quote(cue)}.npy").exists():
            file.parent.mkdir(parents=True, exist_ok=True)
            discovery = Discovery((Cue(cue),), Inflections("en"), DEPTH)
            np.save(file, discovery.scores(model, candidates, terms)[0].numpy())
        return torch.from_numpy(np.load(file))

    def measures(weights):
        best = sum(w * scores[cue] for cue, w in weights.items()).topk(DEPTH + 1).indices
        found = {t: [e for e in row if e != t] for t, row in zip(terms, entries[best], strict=True)}
        return measure_ranked_lists(found, {t: g for t, g in gold.items() if g}, DEPTH)

    scores = {cue: scores_of(cue) for cue in [*CUES, *dict.fromkeys(map(prior_of, CUES))]}
    print("Plain cloze:", measures({CUES[0]: 1}))
    chosen, mrr = {}, 0
    while True:
        trials = [chosen | {cue: w} for cue, w in product(scores, WEIGHTS if chosen else [1])]
        best = max(
            (t for t in trials if passes(t) <= MOST_PASSES), key=lambda t: measures(t)["mrr"]
        )
        if measures(best)["mrr"] < mrr + LEAST_GAIN:
            break
        chosen, mrr = best, measures(best)["mrr"]
        print(chosen, measures(chosen))


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
