"""Phrases as translations, the vote among sentences, and the confidence that it gives."""

import random
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest

from lexrel_dist.models.encoder import Encoder
from lexrel_dist.models.runtime import Runtime
from lexrel_dist.mwe.evaluation.word_links import evaluate_against_links, read_links
from lexrel_dist.mwe.translation.contextual import Aligner
from lexrel_dist.mwe.translation.idiomaticity import add_bilingual_score, summarise_voters
from lexrel_dist.mwe.translation.lexicon import WEAK_CONFIDENCE, rank_by_votes
from lexrel_dist.mwe.translation.similarities import Similarities
from lexrel_dist.mwe.translation.voters import ENOUGH_SENTENCES
from lexrel_dist.settings.group_files import load_language
from tests.support.bare_alignment import choose_sentence_pairs, measure_similarities
from tests.support.tagged import instance

ALIGNER = Aligner(0.5, load_language("en").particles)
ARTERY = "artéria/NOUN coronária/ADJ"


def case(source, target, *own, rival=None):
    """Return an occurrence that is all of ``source``, and its cosines, given in hundredths."""
    rival = np.array(rival or [20] * len(own[0])) / 100
    return instance(source, list(range(len(own))), target), Similarities(np.array(own) / 100, rival)


def translate(*cases):
    return [each.translation for each in ALIGNER.translate(*zip(*cases, strict=True))]


def seen(source, target, context, words=(0, 1)):
    """Return an occurrence that is translated by all of ``target``, in a sentence of its own."""
    each = instance(f"{source} w{context}/X", list(words), target)
    return replace(each, translated_by=range(len(each.target)), strength=0.8)


CASES = {
    "dióxido de carbono": case(
        "carbon/NOUN dioxide/NOUN",
        "de/ADP dióxido/NOUN de/ADP carbono/NOUN puro/ADJ",
        [30, 55, 40, 88, 40],
        [30, 86, 45, 55, 40],
        rival=[80, 20, 60, 20, 85],
    ),
    "foot and mouth disease": case(
        "febre/NOUN aftosa/ADJ",
        "with/ADP foot/NOUN and/CCONJ mouth/NOUN disease/NOUN",
        [40, 31, 37, 34, 62],
        [45, 36, 45, 45, 62],
        rival=[61, 17, 33, 21, 46],
    ),
    "beef": case("carne/NOUN bovina/ADJ", "the/DET beef/NOUN", [30, 78], [30, 74]),
    "": case(ARTERY, "the/DET artery/NOUN", [30, 88], [30, 55]),
    "tese de doutorado": case(
        "doctoral/ADJ thesis/NOUN",
        "tese/NOUN de/ADP doutorado/doutorar/VERB",
        [50, 40, 82],
        [85, 40, 50],
    ),
    "muitas reações": case(
        "many/ADJ reactions/NOUN", "muitas/DET reações/NOUN", [93, 51], [46, 90]
    ),
    "receive stem cell": case(
        "receber/VERB células-tronco/NOUN",
        "receive/VERB the/DET stem/NOUN cell/NOUN",
        [90, 40, 30, 30],
        [30, 40, 70, 80],
    ),
    "have interest": case(
        "ter/VERB interesse/NOUN",
        "interest/NOUN we/PRON have/VERB in/ADP ,/PUNCT",
        [40, 30, 85, 40, 20],
        [90, 30, 40, 40, 20],
        rival=[20, 90, 20, 80, 90],
    ),
}


@pytest.mark.parametrize("expected", CASES)
def test_a_translation_is_whole_or_absent(expected):
    assert translate(CASES[expected]) == [expected]


def test_other_sentences_settle_where_a_phrase_ends():
    target = "main/ADJ coronary/ADJ artery/NOUN"
    unsure = case(ARTERY, target, [56, 55, 88], [50, 86, 55])
    clear = case(ARTERY, target, [30, 55, 88], [30, 86, 55])
    others = [(seen(ARTERY, target, n), clear[1]) for n in range(2)]
    assert translate(unsure) == ["main coronary artery"]
    assert translate(unsure, *others)[0] == "coronary artery"


def test_a_terms_translation_is_a_run_of_words_whatever_the_cosines():
    draw = random.Random(0)
    tags = ["NOUN", "NOUN", "ADJ", "ADP", "DET", "VERB", "CCONJ"]
    for _ in range(300):
        words = [f"w{n}/{draw.choice(tags)}" for n in range(draw.randint(1, 9))]
        rows = [[draw.randint(-20, 100) for _ in words] for _ in range(3)]
        term, cosines = case(ARTERY, " ".join(words), *rows[:2], rival=rows[2])
        (result,) = ALIGNER.translate([term], [cosines])
        assert set(np.diff(result.translated_by)) <= {1}
        assert 0 <= result.strength <= 1


def test_confidence_grows_with_distinct_sentences_only():
    def rank(contexts):
        return rank_by_votes([seen(ARTERY, "coronary/ADJ artery/NOUN", n) for n in contexts])[0]

    assert rank([0] * 30) == rank([0])
    assert WEAK_CONFIDENCE < rank([0]).confidence < 0.5 < 0.9 < rank(range(30)).confidence
    mixed = [seen(ARTERY, "vessel/NOUN" if n else "artery/NOUN", n) for n in range(3)]
    assert rank_by_votes(mixed)[1].confidence < WEAK_CONFIDENCE


def test_a_sentence_that_is_copied_and_edited_counts_once():
    passage = ARTERY + " um/X dois/X três/X quatro/X cinco/X seis/X"
    (row,) = rank_by_votes([seen(passage, "coronary/ADJ artery/NOUN", n) for n in range(5)])
    assert row.occurrences == 1


def test_a_short_translation_does_not_lift_a_term():
    targets = {"a": "x/NOUN y/NOUN", "b": "x/NOUN", "c": "x/NOUN y/NOUN"}
    terms = [seen(f"{name}/NOUN z/ADJ", targets[name], n) for name in targets for n in range(3)]
    candidates = pa.table({"expression": ["c z", "b z", "a z"], "termhood": [1.0, 2.0, 2.1]})
    ranked = add_bilingual_score(candidates, summarise_voters(terms), "termhood")
    assert ranked.sort_by([("bilingual", "descending")])["expression"].to_pylist() == [
        "a z",
        "b z",
        "c z",
    ]


def test_only_enough_sentences_are_aligned_and_the_rest_are_marked(tiny_model):
    common = [instance(f"cat/NOUN w{n}/X", [0], "dog/NOUN") for n in range(ENOUGH_SENTENCES + 9)]
    rare = instance("cat/NOUN w0/X", [1], "dog/NOUN")
    empty = instance("oak/NOUN", [0])
    occurrences = [*common, rare, rare, empty]
    assert len(choose_sentence_pairs(occurrences)) == ENOUGH_SENTENCES + 1
    similarities = measure_similarities(occurrences, Encoder(tiny_model, 1, Runtime()))
    skipped = [each.is_skipped for each in ALIGNER.translate(occurrences, similarities)]
    assert sum(skipped[:-3]) == 9
    assert not any(skipped[-3:])
    assert measure_similarities([], Encoder(tiny_model, 1, Runtime())) == []


def test_an_occurrence_that_was_not_aligned_is_not_judged():
    row = {"sentence": "1", "source_words": "gato", "source_positions": "1"}
    rows = [
        row | {"target_words": "cat", "target_positions": "1", "aligned": "yes"},
        row | {"target_words": "", "target_positions": "", "aligned": "no"},
    ]
    figures = evaluate_against_links(rows, read_links("links", [(1, "gato\tcat\t0-0")]), ())
    assert figures["occurrences"].items() >= {"accuracy": 100, "not_aligned": 1}.items()


def test_links_still_fit_after_cleaning_removes_a_token():
    (pair,) = read_links("links", [(1, "a \N{SOFT HYPHEN} cat\tum gato\t0-0 1-0 2-1")])
    assert (pair.sides[0], pair.links) == (["a", "cat"], [(1, 1), (2, 2)])
