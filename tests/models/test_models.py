"""Every shortcut in the forward pass, against plain transformers."""

import os
import shutil
import subprocess
import sys
from functools import partial

import huggingface_hub
import numpy as np
import pytest
import safetensors.torch
import torch
from hypothesis import given
from hypothesis import strategies as st
from safetensors.torch import load_file, save_file
from scipy.special import expit
from sklearn.metrics import average_precision_score

from lexrel_dist import LexrelError
from lexrel_dist.models.checkpoint import Checkpoint
from lexrel_dist.models.model import MaskedLm, load_weights
from lexrel_dist.models.questions import Questions, batch_by_length
from lexrel_dist.models.runtime import Runtime, processor_has, suits_int16
from tests.support.jobs import ROOT, read_tsv
from tests.support.models import (
    BERT,
    MULTILINGUAL_BERT,
    ROBERTA,
    load_prober,
    needs_gpu,
    random_pairs,
    save_tiny_model,
    score,
    score_table,
)
from tests.support.reference import Reference

RAW_SUMS = {"scorer": "bhearst", "normalise": "none"}
ENGLISH = [("tiger", "animal"), ("okapi", "even-toed ungulate")]


def assert_matches_transformers(model, pairs, patterns):
    prober, reference = load_prober(model), Reference(model)
    for pattern in patterns:
        expected = [reference.cloze(pattern + ".", *pair) for pair in pairs]
        assert score(prober, pairs, patterns=[pattern]) == pytest.approx(expected, abs=1e-3)
    expected = [reference.raw_sum(patterns[0], *pair) for pair in pairs]
    assert score(prober, pairs, patterns=patterns[:1], **RAW_SUMS) == pytest.approx(
        expected, abs=1e-3
    )
    return prober


@pytest.mark.parametrize(
    ("model", "pairs", "patterns"),
    [
        (BERT, ENGLISH, ["{x} or some other {y}", "such {y} as {x}"]),
        (ROBERTA, ENGLISH, ["{x} , a {y}", "{y} such as {x}", 'The word "{x}" names a {y}']),
        (MULTILINGUAL_BERT, [("maçã", "fruta"), ("São Paulo", "cidade")], ["{x} é um tipo de {y}"]),
    ],
)
def test_real_models_match_transformers_whatever_the_batch(model, pairs, patterns):
    prober = assert_matches_transformers(model, pairs, patterns)
    assert score(prober, [("cat", ""), ("", "cat")], patterns=patterns[:1]) == [None, None]
    crowd = [(x, y) for x in ("dog", "oak tree", "iron", "ant") for y in ("pet", "hardwood")]
    alone = [score(prober, [pair], patterns=patterns[:1])[0] for pair in pairs]
    assert score(prober, crowd + pairs, patterns=patterns[:1])[len(crowd) :] == alone


@pytest.mark.parametrize(
    ("kind", "config"),
    [
        ("xlm-roberta", {}),
        ("distilbert", {"hidden_dim": 64}),
        ("albert", {"embedding_size": 16}),
        ("electra", {"embedding_size": 16}),
        (
            "modernbert",
            dict.fromkeys(["bos_token_id", "eos_token_id", "cls_token_id", "sep_token_id"], 2),
        ),
    ],
)
def test_other_architectures_match_transformers(kind, config, tmp_path):
    model = save_tiny_model(tmp_path, kind, **config)
    prober = assert_matches_transformers(model, random_pairs(6), ["{y} such as {x}"])
    longest = "b" * (prober.tokenizer.max_length - 7)
    assert score(prober, [(longest, "cat")], scorer="cloze")[0] < 0


def test_the_prior_masks_the_hyponym(tiny_model, tiny_prober):
    expected = Reference(tiny_model).cloze("{x} or some other {y}.", "cat", "bcd", hide_x=True)
    priors = score(tiny_prober, [("cat", "bcd"), ("bcdef ghj", "bcd")], scorer="prior")
    assert priors == pytest.approx([expected] * 2, abs=1e-3)


@pytest.mark.parametrize(
    "runtime",
    [
        pytest.param({"precision": "int16"}, id="int16"),
        pytest.param({"precision": "bf16"}, id="bf16-cpu"),
        pytest.param({"precision": "bf16", "device": "cuda"}, marks=needs_gpu, id="bf16-gpu"),
    ],
)
def test_reduced_precision_keeps_average_precision(runtime):
    true = [r for r in read_tsv(ROOT / "examples/pairs_en.tsv") if r["label"] == "True"]
    pairs = [(x["hyponym"], y["hypernym"]) for x in true for y in true]
    labels = [x is y for x in true for y in true]
    exact, reduced = (np.array(score(load_prober(BERT, **r), pairs)) for r in ({}, runtime))
    assert 0 < np.abs(exact - reduced).max() < (0.03 if runtime["precision"] == "int16" else 0.3)
    assert min(average_precision_score(labels, scores) for scores in (exact, reduced)) > 0.8
    # With 20 true pairs, one swap of near ties moves AP by 0.1, and which pairs swap depends on
    # the processor. So AP is taken over many labellings in which a pair's chance of being true
    # follows its exact score: near ties then cost nothing, and a real loss of order does.
    random = np.random.default_rng(0)
    chances = expit(2 * (exact - np.quantile(exact, 0.9)) / exact.std())
    labellings = random.random((200, len(exact))) < chances

    def mean_ap(scores):
        return 100 * np.mean([average_precision_score(each, scores) for each in labellings])

    assert mean_ap(reduced) == pytest.approx(mean_ap(exact), abs=0.1)
    assert mean_ap(exact + random.normal(0, exact.std() / 4, len(exact))) < mean_ap(exact) - 0.1


@given(
    shape=st.tuples(st.integers(1, 260), st.integers(1, 70), st.integers(1, 40)),
    scale=st.sampled_from([0, 1e-6, 1, 1e6]),
    threads=st.integers(1, 2),
)
def test_int16_products_match_float_products(shape, scale, threads):
    from lexrel_dist.models.int16 import Int16Linear

    rows, width, outputs = shape
    torch.manual_seed(0)
    inputs, weight = scale * torch.randn(rows, width), torch.randn(outputs, width)
    inputs[0] = scale * weight[0]  # Parallel rows give the largest sum, and must not overflow.
    bias = scale * torch.randn(outputs)
    torch.set_num_threads(threads)
    try:
        result = Int16Linear.load(lambda: (weight, bias))(inputs)
    finally:
        torch.set_num_threads(1)
    bound = 3e-4 * inputs.norm(dim=1)[:, None] * weight.norm(dim=1) + 1e-6 * scale
    assert ((result - (inputs @ weight.T + bias)).abs() <= bound).all()


def test_every_kernel_that_this_processor_runs_gives_the_same_products(tmp_path):
    from lexrel_dist.models.int16 import Int16Linear

    inputs, weight, bias = torch.randn(131, 77), torch.randn(70, 77), torch.randn(70)
    torch.save((inputs, weight, bias), tmp_path / "given")
    program = """
import importlib, sys, numba, torch
from lexrel_dist.models import int16, runtime
inputs, weight, bias = torch.load("given")
for kernel in sys.argv[1:]:
    runtime.processor_has = lambda name: name == kernel
    numba.config.CACHE_DIR = kernel
    importlib.reload(int16)
    torch.save(int16.Int16Linear.load(lambda: (weight, bias))(inputs), f"{kernel}.result")
"""
    kernels = ["portable", *filter(processor_has, ["avx2", "avx512bw"])]
    subprocess.run([sys.executable, "-c", program, *kernels], cwd=tmp_path, check=True)
    expected = Int16Linear.load(lambda: (weight, bias))(inputs)
    for kernel in kernels:
        assert torch.equal(torch.load(tmp_path / f"{kernel}.result"), expected)
        assert any((tmp_path / kernel).rglob("*.nbi")), "The kernel was not compiled afresh."


@pytest.mark.parametrize("setting", [{"NUMBA_CPU_NAME": "generic"}, {"NUMBA_ENABLE_AVX": "0"}])
def test_the_kernel_follows_numbas_target_and_not_the_host(setting, tmp_path):
    program = """
import torch
from lexrel_dist.models import int16, runtime
product = int16.Int16Linear.load(lambda: (torch.ones(3, 4), torch.zeros(3)))(torch.ones(1, 4))
print(runtime.runs_int16(), product.round().tolist())
"""
    environment = os.environ | setting | {"NUMBA_CACHE_DIR": str(tmp_path)}
    environment.pop("NUMBA_CPU_FEATURES", None)
    printed = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)
    assert printed == "False [[4.0, 4.0, 4.0]]\n"


def test_int16_suits_only_the_models_that_our_own_layers_run():
    assert suits_int16({"model_type": "roberta"})
    assert not suits_int16({"model_type": "modernbert"})
    assert not suits_int16({"model_type": "bert", "is_decoder": True})
    assert not suits_int16({})


def test_the_batch_is_halved_when_memory_runs_out(tiny_model, tiny_prober):
    prober, sizes = load_prober(tiny_model, batch_tokens=4000), []
    network = prober.model._network

    def small_device(batches, *rest, room=100):
        sizes.append(sum(batch.sentences.size for batch in batches))
        if sizes[-1] > room:
            raise torch.OutOfMemoryError
        return network(batches, *rest)

    prober.model._network = small_device
    pairs = random_pairs(600)
    assert score(prober, pairs) == score(tiny_prober, pairs)
    assert 1 <= sum(size > 100 for size in sizes) <= 6
    with pytest.raises(LexrelError, match="even one sentence"):
        prober.model._network = partial(small_device, room=0)
        score(prober, pairs)


def test_a_folder_with_only_pytorch_model_bin(tiny_model, tiny_prober, tmp_path):
    folder = shutil.copytree(tiny_model, tmp_path / "modelo antigo")
    torch.save(load_file(folder / "model.safetensors"), folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()
    assert score(load_prober(folder), random_pairs(5)) == score(tiny_prober, random_pairs(5))


class Payload:
    def __init__(self, marker):
        self.marker = marker

    def __reduce__(self):
        return self.marker.touch, ()


def test_a_checkpoint_cannot_run_code(tiny_model, tmp_path):
    folder = shutil.copytree(tiny_model, tmp_path / "model")
    (folder / "model.safetensors").unlink()
    torch.save({"weight": Payload(tmp_path / "ran")}, folder / "pytorch_model.bin")
    with pytest.raises(LexrelError, match="Cannot load the model"):
        load_prober(folder)
    assert not (tmp_path / "ran").exists()


def test_a_model_without_its_head_is_refused(tiny_model, tmp_path):
    folder = shutil.copytree(tiny_model, tmp_path / "encoder")
    weights = load_file(tiny_model / "model.safetensors")
    save_file({k: v for k, v in weights.items() if "cls." not in k}, folder / "model.safetensors")
    with pytest.raises(LexrelError, match="not a whole masked language model"):
        load_prober(folder)


def test_a_model_without_its_vocabulary_is_refused(tiny_model, tmp_path):
    folder = shutil.copytree(
        tiny_model, tmp_path / "m", ignore=shutil.ignore_patterns("tok*", "voc*")
    )
    with pytest.raises(LexrelError, match="no vocabulary"):
        load_prober(folder)


@pytest.mark.parametrize("name", ["nobody/no-such-model", "./no/such/folder", "."])
def test_an_unavailable_model_says_how_to_pass_another(name, monkeypatch):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(LexrelError, match="model=NAME"):
        Checkpoint.find(name)


def test_a_folder_is_identified_by_its_content(tiny_model, tmp_path):
    folders = (
        tiny_model,
        shutil.copytree(tiny_model, tmp_path / "a"),
        save_tiny_model(tmp_path / "b", seed=1),
    )
    original, moved, retrained = (Checkpoint.find(str(folder)).revision for folder in folders)
    assert original == moved != retrained


def test_special_tokens_in_terms_are_text(tiny_prober):
    typed = score_table(tiny_prober, [("[MASK]", "[SEP]")])
    assert typed["reason"].null_count == 1
    assert typed["score"].to_pylist() == score(tiny_prober, [("[ mask ]", "[ sep ]")])


@pytest.mark.parametrize("change", ["own decoder", "no table of pieces", "another file"])
def test_a_folders_weights_are_read_as_transformers_reads_them(change, tiny_model, tmp_path):
    folder = shutil.copytree(tiny_model, tmp_path / "model")
    tensors = safetensors.torch.load_file(folder / "model.safetensors")
    table, decoder = "bert.embeddings.word_embeddings.weight", "cls.predictions.decoder.weight"
    if change == "own decoder":
        tensors[decoder] = torch.randn_like(tensors[table])
    elif change == "no table of pieces":
        tensors[decoder] = tensors.pop(table)
    else:
        others = {name: 2 * each for name, each in tensors.items()}
        for name in ("model.fp16.safetensors", "model_old.safetensors"):
            safetensors.torch.save_file(others, folder / name)
    safetensors.torch.save_file(tensors, folder / "model.safetensors")

    model = MaskedLm.load(folder, Runtime())
    sentence = np.array(
        [[*model.tokenizer.opening, 9, model.tokenizer.mask, *model.tokenizer.closing]]
    )
    batches = batch_by_length([Questions(sentence, np.array([2]), np.array([[7]]), np.array([0]))])
    theirs = load_weights(folder).eval()(torch.tensor(sentence)).logits[0, 2].log_softmax(0)[7]
    assert model.totals(batches, 1, log_softmax=True)[0] == pytest.approx(theirs.item(), abs=1e-4)
