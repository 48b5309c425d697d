"""Capitals, accents, dashes and quotes that a model's tokenizer would lose."""

import json
import random
import sys
from dataclasses import replace

import pytest
import transformers

from lexrel_dist import LexrelError
from lexrel_dist.models.cached_vocabulary import recall_vocabulary
from lexrel_dist.models.checkpoint import Checkpoint
from lexrel_dist.models.terms import term_key
from lexrel_dist.models.tokenizer import Tokenizer
from lexrel_dist.models.vocabulary import Vocabulary, load_vocabulary
from tests.support.models import BERT, MULTILINGUAL_BERT, ROBERTA, score

SPECIAL = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
PARTS = [*"aAéÇß日本 -'\u2019\u00a0\u200b\t😀.", "[MASK]", "[SEP]", "tiger", "São ", "x" * 60]
TEXTS = ["".join(random.Random(n).choices(PARTS, k=n % 9)) for n in range(500)]


def list_numbers(vocabulary):
    return replace(vocabulary, split=None, special=sorted(vocabulary.special), backend=None)


def save_bare_vocabulary(folder, pieces):
    transformers.BertConfig().save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join([*SPECIAL, *pieces]))
    return folder


def split(tokenizer, text):
    pieces = tokenizer.split([text], after="a ")
    return None if pieces.unknown[0] else pieces.flat().tolist()


def test_a_cased_vocabulary_is_not_read_in_lower_case(tmp_path):
    save_bare_vocabulary(tmp_path, ["a", "A", "maca", "maçã", "Brasil"])
    with pytest.raises(LexrelError, match=r"vocabulary with capitals.*do_lower_case"):
        Tokenizer.load(tmp_path)
    (tmp_path / "tokenizer_config.json").write_text(json.dumps({"do_lower_case": False}))
    tokenizer = Tokenizer.load(tmp_path)
    assert split(tokenizer, "maçã") != split(tokenizer, "maca")


def test_an_uncased_vocabulary_needs_no_other_file(tmp_path):
    tokenizer = Tokenizer.load(save_bare_vocabulary(tmp_path, ["a", "maca", "[unused1]"]))
    assert split(tokenizer, "Maca") == split(tokenizer, "maca")


def test_only_the_marks_that_a_model_lacks_are_replaced(tmp_path):
    tokenizer = Tokenizer.load(save_bare_vocabulary(tmp_path, [*"ab-'\"\u2014"]))
    assert split(tokenizer, "\u201ea\u2013b\u2014a\u201c") == split(tokenizer, '"a-b\u2014a"')
    assert split(tokenizer, "a\u2014b") != split(tokenizer, "a-b")
    assert split(tokenizer, "a\u2603b") is None


@pytest.mark.parametrize("model", [BERT, MULTILINGUAL_BERT, ROBERTA])
def test_real_models_read_every_dash_and_quote(model):
    tokenizer = Tokenizer.load(Checkpoint.find(model).folder())
    for mark in "\u2012\u2013\u2014\u2015\u2212`\u00b4\u02bc\u2018\u2019\u201c\u201d\u201e\u2032":
        assert split(tokenizer, f"galinha-d{mark}angola"), mark


def test_an_acute_accent_for_an_apostrophe_splits_no_term():
    assert term_key("copo-d\u00b4água") == term_key("copo-d'água")


def test_terms_that_differ_by_a_stripped_accent_get_a_warning(tiny_prober, caplog):
    score(tiny_prober, [("rosé", "tree"), ("Rosé", "tree"), ("oak", "tree")], scorer="cloze")
    assert "accents" not in caplog.text
    score(tiny_prober, [("rosé", "tree"), ("rose", "tree")], scorer="cloze")
    assert "cannot tell some terms apart: rose and rosé" in caplog.text


@pytest.mark.parametrize("model", [BERT, MULTILINGUAL_BERT, "sentence-transformers/LaBSE"])
def test_berts_tokenizer_is_that_of_transformers_without_importing_it(model, monkeypatch):
    folder = Checkpoint.find(model).folder()
    theirs = Vocabulary.of_transformers(transformers.AutoTokenizer.from_pretrained(folder))
    monkeypatch.setitem(sys.modules, "transformers", None)
    ours, _ = load_vocabulary(folder)
    assert list(ours.split(TEXTS)) == list(theirs.split(TEXTS))
    assert list_numbers(ours) == list_numbers(theirs)


@pytest.mark.parametrize("model", [BERT, "sentence-transformers/LaBSE", ROBERTA])
def test_the_cached_tokenizer_is_that_of_transformers(model, monkeypatch):
    checkpoint = Checkpoint.find(model)
    folder = checkpoint.folder()
    theirs = Vocabulary.of_transformers(transformers.AutoTokenizer.from_pretrained(folder))
    _, made = recall_vocabulary(folder, checkpoint.revision)
    monkeypatch.setitem(sys.modules, "transformers", None)
    ours, recalled = recall_vocabulary(folder, checkpoint.revision)
    assert list_numbers(ours) == list_numbers(theirs)
    assert recalled.max_position_embeddings == made.max_position_embeddings
    # The first few are split without the whole vocabulary, and at last all are split with it.
    for texts in (TEXTS[:250], [*TEXTS, "word " * 110_000]):
        assert list(ours.split(texts)) == list(theirs.split(texts))
