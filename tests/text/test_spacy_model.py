"""Our shortcuts through a spaCy model must give what spaCy itself gives."""

import random
from pathlib import Path

import numpy as np
import pytest

from lexrel_dist import LexrelError
from lexrel_dist.text.tagged import spacy_model
from lexrel_dist.text.tagged.spacy_model import SpacyModel, StandardModel, load_model

EXAMPLES = Path(__file__).parents[2] / "examples"
ODD_TEXTS = ["", "Let's go, y'all: I ain't gonna.", " two  spaces\t", "'s", "let", "-", ""]
TEXTS = {
    "en_core_web_sm": (EXAMPLES / "parallel.en").read_text(encoding="utf-8"),
    "pt_core_news_md": (EXAMPLES / "parallel.pt").read_text(encoding="utf-8"),
    "es_core_news_md": "Los gatos y otros animales duermen.\nDámelo en EE. UU., señora Pérez.",
}


def make_documents(model, name):
    """Return real sentences, odd ones, and seeded shuffles of their words."""
    texts = TEXTS[name].splitlines() + ODD_TEXTS
    draw, words = random.Random(0), " ".join(texts).split()
    texts += [" ".join(draw.choices(words, k=draw.randrange(30))) for _ in range(20)]
    return list(map(model.pipeline.make_doc, texts))


@pytest.mark.parametrize("name", TEXTS)
def test_analyses_are_those_of_spacy(name, monkeypatch):
    monkeypatch.setattr(spacy_model, "_TOKENS_IN_A_BATCH", 500)
    model = load_model(name)
    assert isinstance(model, StandardModel)
    ours = list(model.analyse(make_documents(model, name)))
    assert ours == list(SpacyModel(model.pipeline).analyse(make_documents(model, name)))
    assert list(model.analyse([model.pipeline.make_doc("")])) == [[]]


@pytest.mark.parametrize("name", ["en_core_web_sm", "pt_core_news_md"])
def test_parses_and_vectors_are_those_of_spacy(name):
    model = load_model(name)
    ours = model.parse(make_documents(model, name))
    theirs = SpacyModel(model.pipeline).parse(make_documents(model, name))
    for our, their in zip(ours, theirs, strict=True):
        if len(our):
            assert our.has_annotation("DEP")
            np.testing.assert_allclose(our.tensor, their.tensor, atol=1e-3)
            np.testing.assert_equal(our.to_array(["HEAD", "DEP"]), their.to_array(["HEAD", "DEP"]))


def test_a_rule_for_a_phrase_applies_only_in_that_phrase():
    model = load_model("en_core_web_sm")
    phrase, apart = model.analyse(map(model.pipeline.make_doc, ["Let's go.", "It's late."]))
    assert (phrase[1].lemma, apart[1].lemma) == ("us", "be")


def test_a_pipeline_of_another_shape_runs_as_it_is(tmp_path):
    import spacy

    pipeline = spacy.blank("en")
    pipeline.add_pipe("attribute_ruler").add([[{"LOWER": "mice"}]], {"LEMMA": "mouse"})
    pipeline.to_disk(tmp_path)
    model = load_model(str(tmp_path))
    ((analysis,),) = model.analyse([model.pipeline.make_doc("mice")])
    assert analysis.lemma == "mouse"


def test_a_missing_model_is_named():
    with pytest.raises(LexrelError, match="xx_no_such_model is not installed"):
        load_model("xx_no_such_model")
