"""The learned scorer: its vectors, its head, its file, and when it is the default."""

import json
import shutil
import string

import numpy as np
import pyarrow as pa
import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st
from safetensors.torch import load_file, save_file
from scipy.special import expit, logit

from lexrel_dist import Hypernymy, LexrelError
from lexrel_dist.hypernymy.learned.described import Side, describe_terms, score_pairs
from lexrel_dist.hypernymy.learned.head import (
    hash_spellings,
    log_odds,
    spelling_features,
)
from lexrel_dist.hypernymy.learned.weights import FILE, load_weights
from lexrel_dist.hypernymy.scorers.keys import ScorerKeys
from lexrel_dist.hypernymy.scorers.registry import ScorerInputs, make_control, make_scorers
from lexrel_dist.hypernymy.scoring import score_tables
from lexrel_dist.models.batching import fill_batches
from lexrel_dist.models.checkpoint import Checkpoint
from lexrel_dist.models.encoder import Encoder
from lexrel_dist.models.layers import Layer
from lexrel_dist.models.runtime import Runtime
from lexrel_dist.models.tensors import TensorFiles
from lexrel_dist.models.terms import EncoderId, TermEncoder, vector_matrix
from lexrel_dist.settings.group_files import load_language
from tests.support.heads import save_random_head
from tests.support.jobs import ROOT, call_job, read_tsv, write_tsv
from tests.support.models import (
    BERT,
    ROBERTA,
    random_pairs,
    random_words,
    save_tiny_model,
    scorer_for,
)

# Model-labelled: a hyponym, its hypernym, a sister, and an unrelated word.
EXAMPLES = {
    "en": [
        ("tiger", "animal", "lion", "furniture"),
        ("green tea", "beverage", "black coffee", "vehicle"),
        ("coronary artery", "blood vessel", "jugular vein", "musical instrument"),
        ("Lisbon", "city", "Madrid", "vegetable"),
        ("Albert Einstein", "physicist", "Isaac Newton", "river"),
        ("pangolin", "mammal", "armadillo", "building"),
        ("amoxicillin", "antibiotic", "ibuprofen", "sport"),
    ],
    "pt": [
        ("maçã", "fruta", "pera", "veículo"),
        ("insuficiência cardíaca", "doença", "pneumonia", "ferramenta"),
        ("São Paulo", "cidade", "Recife", "doença"),
        ("clarinete", "instrumento musical", "violino", "planta"),
        ("tamanduá", "mamífero", "tatu", "edifício"),
    ],
    "es": [
        ("perro", "animal", "gato", "mueble"),
        ("aceite de oliva", "aceite", "mantequilla", "deporte"),
        ("Buenos Aires", "ciudad", "Montevideo", "fruta"),
    ],
}


@pytest.fixture(scope="module")
def shipped():
    return Hypernymy(device="cpu")


@pytest.fixture(scope="module")
def tiny_head(tiny_model, tmp_path_factory):
    return save_random_head(tmp_path_factory.mktemp("head"), tiny_model)


def scores_of(hypernymy, pairs, **keys):
    return hypernymy.score(pairs, **keys)["score"].to_pylist()


def plain_vectors(model, terms, layer):
    tokenizer = transformers.AutoTokenizer.from_pretrained(model)
    network = transformers.AutoModel.from_pretrained(model, num_hidden_layers=layer).eval()
    with torch.no_grad():
        hidden = (network(**tokenizer(term, return_tensors="pt"))[0] for term in terms)
        return np.stack([each[0, 1:-1].mean(0) for each in hidden])


@pytest.mark.parametrize("language", EXAMPLES)
def test_the_shipped_head_knows_words_phrases_names_and_rare_words(language, shipped):
    for hyponym, hypernym, sister, unrelated in EXAMPLES[language]:
        pairs = [(hyponym, hypernym), (hyponym, sister), (hypernym, hyponym), (hyponym, unrelated)]
        true, *false = shipped.score(pairs)["probability"].to_pylist()
        assert true > max(0.5, *false), pairs


def test_capitals_underscores_and_ligatures_change_no_score(shipped):
    spellings = ["stone fish", "Stone Fish", "STONE FISH", "stone_fish", " stone  ﬁsh "]
    assert len(set(scores_of(shipped, [(term, "Animal") for term in spellings]))) == 1
    assert len(set(scores_of(shipped, [("rosé", "wine"), ("rose", "wine")]))) == 2


def test_a_shipped_score_does_not_depend_on_the_other_pairs(shipped):
    pairs = [row[:2] for row in EXAMPLES["pt"]]
    crowd = [(x, y) for x in random_words(220) for y in random_words(12, seed=1)]
    alone = [scores_of(shipped, [pair])[0] for pair in pairs]
    assert scores_of(shipped, crowd + pairs)[len(crowd) :] == alone


def test_the_default_arithmetic_is_close_to_fp32(shipped):
    terms = [term for rows in EXAMPLES.values() for row in rows for term in row[:2]]
    pairs = [(x, y) for x in terms for y in terms]
    exact = scores_of(Hypernymy(device="cpu", precision="fp32"), pairs)
    assert scores_of(shipped, pairs) == pytest.approx(exact, abs=0.05)


@pytest.fixture(scope="module")
def labse():
    return load_weights(None).encoder.find()


def centred_cosines(found, expected):
    found, expected = (torch.tensor(each - expected.mean(0)) for each in (found, expected))
    return torch.nn.functional.cosine_similarity(found, expected)


def test_a_name_is_read_with_the_capitals_that_the_encoder_knows(labse):
    encoder = TermEncoder.load(labse, 2, Runtime())
    encoder.frames.by_length = {}
    encoded = encoder(["albert einstein", "tiger", "nasa probe"])
    expected = plain_vectors(labse.folder(), ["Albert Einstein", "tiger", "nasa probe"], 2)
    assert vector_matrix(encoded) == pytest.approx(expected, abs=5e-3)


def test_constant_frames_save_their_rows_and_hardly_move_a_vector(labse, monkeypatch):
    terms = ["tiger", "green tea", "maçã", "tamanduá", "blood vessel", "okapi", "ferramenta"]
    terms.append("one of the very many words that a long term may have")
    encoder, rows, run_layer = TermEncoder.load(labse, 6, Runtime()), [], Layer.__call__
    found = vector_matrix(encoder(terms))
    assert centred_cosines(found, plain_vectors(labse.folder(), terms, 6)).min() > 0.999
    assert (vector_matrix(encoder(terms[::-1]))[::-1] == found).all()

    def counting(layer, hidden, *rest):
        rows.append(len(hidden))
        return run_layer(layer, hidden, *rest)

    monkeypatch.setattr(Layer, "__call__", counting)
    encoder(["tiger", "green tea"] * 20)
    assert rows == [60] * 6


def test_an_encoder_whose_frames_vary_keeps_its_real_ones():
    checkpoint, terms = Checkpoint.find(BERT), ["tiger", "green tea", "okapi"]
    encoder = TermEncoder.load(checkpoint, 6, Runtime())
    assert not encoder.frames.by_length
    expected = plain_vectors(checkpoint.folder(), terms, 6)
    assert vector_matrix(encoder(terms)) == pytest.approx(expected, abs=5e-3)


def test_robertas_positions_and_names_of_weights():
    folder = Checkpoint.find(ROBERTA).folder()
    (vectors,) = Encoder(folder, 1, Runtime()).encode_words([["the", "tiger"]])
    tokens = transformers.AutoTokenizer.from_pretrained(folder)(" the tiger", return_tensors="pt")
    with torch.no_grad():
        hidden = transformers.AutoModel.from_pretrained(folder, num_hidden_layers=1)(**tokens)[0]
    assert vectors == pytest.approx(
        torch.nn.functional.normalize(hidden[0, 1:-1]).numpy(), abs=1e-4
    )


def test_an_encoder_in_the_older_file_format(tiny_model, tmp_path):
    folder = shutil.copytree(tiny_model, tmp_path / "older")
    tensors = load_file(folder / "model.safetensors")
    renamed = {name.replace("Norm.weight", "Norm.gamma"): each for name, each in tensors.items()}
    torch.save(renamed, folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()
    old, new = (TermEncoder(Encoder(each, 2, Runtime()))(["cat"]) for each in (folder, tiny_model))
    assert old == new


@given(
    terms=st.lists(st.text(string.ascii_lowercase, min_size=1, max_size=9), min_size=1, max_size=9),
    batch_tokens=st.integers(1, 60),
)
def test_a_vector_is_the_mean_of_the_pieces_in_any_batch(terms, batch_tokens, tiny_model):
    encoder = TermEncoder(Encoder(tiny_model, 2, Runtime(batch_tokens=batch_tokens)))
    expected = plain_vectors(tiny_model, terms, 2)
    assert vector_matrix(encoder(terms)) == pytest.approx(expected, abs=5e-3)


def test_the_encoder_halves_its_batch_when_memory_runs_out(tiny_model, monkeypatch):
    encoder = Encoder(tiny_model, 2, Runtime(batch_tokens=4000))
    terms, run = random_words(300), encoder._run
    expected = TermEncoder(encoder)(terms)

    def small_device(groups, *rest):
        if sum(group.size for group in groups) > 100:
            raise torch.OutOfMemoryError
        return run(groups, *rest)

    term_encoder = TermEncoder(encoder)
    monkeypatch.setattr(encoder, "_run", small_device)
    assert term_encoder(terms) == expected
    with pytest.raises(LexrelError, match="even one sentence"):
        monkeypatch.setattr(encoder, "_run", lambda *_: small_device([np.zeros(101)]))
        term_encoder(terms)


@given(st.lists(st.tuples(st.integers(1, 200), st.integers(1, 30)), min_size=1, max_size=20))
def test_batches_are_full_although_lengths_differ(groups):
    batches = list(fill_batches(groups, 1000))
    tokens = [sum((stop - start) * groups[n][1] for n, start, stop in each) for each in batches]
    assert all(970 < count < 1030 for count in tokens[:-1])
    sequences = [(n, row) for each in batches for n, *span in each for row in range(*span)]
    assert sequences == [(n, row) for n, (count, _) in enumerate(groups) for row in range(count)]


def test_a_pairs_place_in_its_batch_changes_no_bit(tiny_head):
    weights = load_weights(str(tiny_head))
    encoded = TermEncoder.load(weights.encoder.find(), 2, Runtime())(random_words(300))
    described = describe_terms(weights.head, encoded)
    x, y = np.random.default_rng(0).integers(300, size=(2, 3000))
    whole = score_pairs(weights.head, Side(described, x), Side(described, y))
    for start in range(1, 9):
        assert describe_terms(weights.head, encoded[start:]) == described[start:]
        rest = score_pairs(weights.head, Side(described, x[start:]), Side(described, y[start:]))
        assert (rest == whole[start:]).all()


@given(st.floats(-12, 12), st.floats(-12, 12))
def test_the_score_is_the_log_odds_of_both_answers_being_yes(related, is_hypernymy):
    (found,) = log_odds(torch.tensor([[related, is_hypernymy]], dtype=torch.float64))
    assert found == pytest.approx(logit(expit(related - 2) * expit(is_hypernymy) ** 1.5), abs=1e-6)


def test_a_shared_head_word_is_a_clue_in_one_direction():
    x, y = hash_spellings(["oak tree", "tree", "oak"]), hash_spellings(["tree", "oak-tree", "fir"])
    forward, backward, neither = spelling_features(x, y).tolist()
    assert forward[:5] == [0, 1, 0, 0, 0]
    assert backward[:5] == [0, 0, 0, 0, 1]
    assert not any(neither)


def test_terms_that_cannot_be_scored_keep_their_rows(tiny_head):
    pairs = [("", "cat"), ("cat", " "), ("cat " * 50, "cat"), ("cat", "日本"), ("cat", "animal")]
    scored = Hypernymy().score(pairs, weights=tiny_head)
    assert scored["reason"].to_pylist() == [
        "empty hyponym",
        "empty hypernym",
        "hyponym is too long for the model",
        "hypernym has a piece unknown to the model",
        None,
    ]
    for column in ("score", "probability"):
        assert scored[column].is_valid().to_pylist() == [False] * 4 + [True]
    assert Hypernymy().score(pairs[:1], weights=tiny_head)["score"].to_pylist() == [None]


@pytest.mark.parametrize(
    ("keys", "model", "expected"),
    [
        ({}, None, "learned"),
        ({"normalise": "none"}, None, "learned"),
        ({}, "any", "contrast"),
        ({"patterns": "x is a y"}, None, "cloze"),
        ({"top_k": 2}, None, "cloze"),
        ({"counts": "counts.tsv"}, None, "learned"),
        ({"counts": "counts.tsv"}, "any", "fused"),
        ({"counts": "counts.tsv", "top_k": 1}, None, "fused"),
    ],
)
def test_auto_is_learned_unless_a_key_asks_for_a_masked_model(
    keys, model, expected, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    write_tsv(tmp_path / "counts.tsv", [("cat", "animal", 2)])
    scorer = scorer_for(language="pt", model=model, **keys)
    assert scorer.settings()["scorer"] == expected


def test_auto_follows_a_calibration_and_leaves_model_to_the_masked_scorers():
    calibration = str(ROOT / "conf/calibrations/en-contrast.json")
    assert scorer_for(calibration=calibration).settings()["scorer"] == "contrast"
    inputs = ScorerInputs(ScorerKeys(model="given"), load_language("en"))
    assert make_scorers(["learned", "cloze"], inputs)["learned"].model is None
    assert make_scorers(["learned"], inputs)["learned"].model == "given"
    with pytest.raises(LexrelError, match="weights= has no use for cloze"):
        scorer_for("cloze", weights="mine")


def test_a_longer_file_costs_only_its_new_terms(shards_run, tiny_head, tmp_path):
    def terms_encoded(pairs):
        shards_run.clear()
        write_tsv(tmp_path / "pairs.tsv", [(x, y, len(x) % 2) for x, y in pairs])
        call_job("score_pairs", pairs="pairs.tsv", weights=tiny_head, out="out")
        scores = [float(row["score"]) for row in read_tsv(tmp_path / "out/scores.tsv")]
        encoded = [term for shard in shards_run for term in shard.rows.read()["term"].to_pylist()]
        assert scores == scores_of(Hypernymy(), pairs, weights=tiny_head)
        return sorted(encoded)

    pairs = random_pairs(300)
    terms = sorted({term for pair in pairs for term in pair})
    assert terms_encoded(pairs) == terms
    assert terms_encoded([(y.upper(), x) for x, y in pairs]) == []
    assert terms_encoded([*pairs, ("oak", terms[0]), ("Oak", "tree")]) == ["oak", "tree"]
    largest = max(tmp_path.glob("*/term_vectors/*/part-*"), key=lambda file: file.stat().st_size)
    largest.write_bytes(b"cut short")
    assert terms_encoded([*pairs, ("oak", "tree")]) == terms
    metrics = json.loads((tmp_path / "out/metrics.json").read_text())
    assert metrics["settings"]["weights"] == load_weights(str(tiny_head)).checksum


def test_counts_add_to_the_log_odds_of_the_heads_probability(tiny_head, tmp_path):
    counted = [("cat", "animal", 3), ("dog", "animal", 1), ("oak", "tree", 2), ("tree", "oak", 1)]
    counts = write_tsv(tmp_path / "counts.tsv", counted)
    pairs = [
        ("Cat", "animal"),
        ("animal", "cat"),
        ("tiger", "animal"),
        ("tiger", "null"),
        ("", "a"),
    ]
    alone, helped = (
        Hypernymy().score(pairs, weights=tiny_head, **k) for k in ({}, {"counts": counts})
    )
    # With so few terms the SVD is exact, so SPMI is PPMI.
    of_pair = 0.89 * np.log(1 + 3) + 0.27 * np.log(1 + np.log(7 / 4) / 0.01)
    of_animal = 0.06 * np.log(1 + 4)
    added = np.array([of_pair + of_animal, -of_pair, of_animal, 0])
    before, after = (logit(each["probability"].to_numpy()[:4]) for each in (alone, helped))
    # The calibration gives no probability beyond those that it was fitted to.
    assert after == pytest.approx((before + added).clip(logit(0.01), logit(0.99)), abs=5e-3)
    assert helped["score"][3:] == alone["score"][3:]
    assert helped["reason"] == alone["reason"]


def test_with_counts_the_control_still_never_sees_the_hyponym(tiny_head, tiny_prober, tmp_path):
    counts = write_tsv(tmp_path / "counts.tsv", [("cat", "animal", 3), ("oak", "tree", 1)])
    pairs = pa.table({"hyponym": ["cat", "oak"], "hypernym": ["animal", "animal"]})
    controls = [
        make_control(load_language("en"), [scorer_for(weights=str(tiny_head), **keys)])
        for keys in ({}, {"counts": str(counts)})
    ]
    alone, helped = score_tables([(control, pairs) for control in controls], tiny_prober)
    gains = helped["score"].to_numpy() - alone["score"].to_numpy()
    assert gains == pytest.approx([0.06 * np.log(1 + 3)] * 2)


def test_the_control_never_sees_the_hyponym(tiny_head, tiny_prober):
    english = load_language("en")
    scorer = scorer_for(weights=str(tiny_head))
    pairs = pa.table({"hyponym": ["cat", "", "cat"], "hypernym": ["animal", "animal", "tree"]})
    (scored,) = score_tables([(make_control(english, [scorer]), pairs)], tiny_prober)
    first, second, third = scored["score"].to_pylist()
    assert first == second != third


def test_calibrate_and_compare_take_the_learned_scorer(shards_run, tiny_head, tmp_path):
    write_tsv(tmp_path / "a.tsv", [(x, y, len(x) % 2) for x, y in random_pairs(200)])
    call_job("calibrate", pairs="a.tsv", weights=tiny_head, out="curve")
    call_job("score_pairs", pairs="a.tsv", weights=tiny_head, calibration="curve", out="out")
    curve = json.loads((tmp_path / "curve/calibration.json").read_text())
    found = [float(row["probability"]) for row in read_tsv(tmp_path / "out/scores.tsv")]
    assert [min(found), max(found)] == pytest.approx(
        curve["probabilities"][:: len(curve["scores"]) - 1]
    )
    call_job("compare_scorers", datasets="a.tsv", scorers="auto", weights=tiny_head, out="both")
    compared, scored = (
        json.loads((tmp_path / f"{o}/metrics.json").read_text()) for o in ("both", "out")
    )
    assert compared["summary"]["auto"]["mean"] == scored["average_precision"]
    assert compared["summary"]["hypernym_only"]["mean"] == scored["controls"]["hypernym_only"]


def flip_a_bit(file):
    content = bytearray(file.read_bytes())
    content[len(content) // 2] ^= 1
    file.write_bytes(content)


@pytest.mark.parametrize(
    "damage",
    [
        flip_a_bit,
        lambda file: file.write_bytes(file.read_bytes()[:-100]),
        lambda file: file.write_bytes(b""),
        lambda file: save_file({"weight": torch.zeros(3)}, file),
    ],
)
def test_damaged_weights_are_refused_and_out_is_left_alone(damage, shards_run, tiny_head, tmp_path):
    damage(shutil.copytree(tiny_head, tmp_path / "mine") / FILE)
    write_tsv(tmp_path / "pairs.tsv", [("oak", "tree")])
    with pytest.raises(LexrelError, match=r"mine/head.safetensors is damaged"):
        call_job("score_pairs", pairs="pairs.tsv", weights="mine", out="out")
    assert not list(tmp_path.glob("out/*"))


def test_weights_take_a_copy_of_their_encoder_and_no_other(tiny_head, tiny_model, tmp_path):
    pairs = random_pairs(3)
    copy = Hypernymy(model=shutil.copytree(tiny_model, tmp_path / "copy"))
    expected = scores_of(Hypernymy(), pairs, weights=tiny_head)
    assert scores_of(copy, pairs, weights=tiny_head / FILE) == expected
    other = Hypernymy(model=save_tiny_model(tmp_path / "other", seed=1))
    for keys in ({"weights": tiny_head}, {"scorer": "learned"}):
        with pytest.raises(LexrelError, match="made for another encoder"):
            other.score(pairs, **keys)


@pytest.mark.parametrize(
    "tensor",
    [
        "encoder.layer.1.attention.self.query.weight",
        "encoder.layer.0.intermediate.dense.weight",
        "embeddings.word_embeddings.weight",
    ],
)
def test_an_encoder_with_one_changed_weight_is_refused(tensor, tiny_head, tiny_model, tmp_path):
    folder = shutil.copytree(tiny_model, tmp_path / "tuned")
    tensors = load_file(folder / "model.safetensors")
    tensors[f"bert.{tensor}"][-1, -1] += 0.01
    save_file(tensors, folder / "model.safetensors")
    with pytest.raises(LexrelError, match="made for another encoder"):
        Hypernymy(model=folder).score([("cat", "animal")], weights=tiny_head)


def test_an_encoder_with_other_attention_heads_is_refused(tiny_head, tiny_model, tmp_path):
    config = shutil.copytree(tiny_model, tmp_path / "other") / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | {"num_attention_heads": 1}))
    with pytest.raises(LexrelError, match="made for another encoder"):
        Hypernymy(model=config.parent).score([("cat", "animal")], weights=tiny_head)


def test_a_comparison_shows_the_head_with_and_without_counts(tiny_head, shards_run, tmp_path):
    pairs = [(x, y, number % 2) for number, (x, y) in enumerate(random_pairs(40))]
    keys = {"datasets": write_tsv(tmp_path / "set.tsv", pairs), "scorers": "learned"}
    counts = write_tsv(tmp_path / "counts.tsv", [(x, y, 99) for x, y, is_true in pairs if is_true])
    call_job("compare_scorers", **keys, weights=tiny_head, counts=counts, out="with")
    call_job("compare_scorers", **keys, weights=tiny_head, out="without")
    helped, alone = (
        json.loads((tmp_path / out / "metrics.json").read_text())["summary"]
        for out in ("with", "without")
    )
    assert helped["learned_with_counts"]["mean"] > helped["learned"]["mean"]
    assert helped["learned"]["mean"] == alone["learned"]["mean"]


def test_a_head_with_the_partial_checksum_of_labse_gets_the_whole_one(labse):
    files, encoder = TensorFiles(labse.folder()), load_weights(None).encoder
    released = EncoderId(encoder.name, encoder.revision, 6, files.partial_checksum(6))
    assert released.upgrade() == encoder
    assert (encoder.checksum, encoder.covers_all) == (files.checksum(6), True)


def test_weights_of_a_later_format_are_refused(tiny_head, tmp_path, monkeypatch):
    monkeypatch.setattr("lexrel_dist.hypernymy.learned.weights.FORMAT_VERSION", 2)
    (tmp_path / FILE).write_bytes(load_weights(str(tiny_head)).to_bytes())
    with pytest.raises(LexrelError, match="Upgrade lexrel-dist"):
        load_weights(str(tmp_path))
