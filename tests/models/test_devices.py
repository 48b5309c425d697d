"""What is said and chosen when a GPU is missing or old. The cards are simulated."""

import warnings

import pytest
import torch

from lexrel_dist import LexrelError
from lexrel_dist.models import devices
from lexrel_dist.models.inference import inference_on
from lexrel_dist.models.runtime import Runtime


@pytest.fixture
def card(monkeypatch):
    def install(capability, name="card"):
        def is_available():
            if capability is None:
                warnings.warn("The NVIDIA driver on your system is too old.", stacklevel=1)
            return capability is not None

        monkeypatch.setattr(torch.version, "cuda", "13.0")
        for function, stand_in in {
            "is_available": is_available,
            "device_count": lambda: 1,
            "get_device_capability": lambda: capability,
            "get_device_name": lambda: name,
            "get_arch_list": lambda: ["sm_75", "sm_90", "sm_120", "compute_120"],
            "is_bf16_supported": lambda including_emulation: capability >= (8, 0),
        }.items():
            monkeypatch.setattr(torch.cuda, function, stand_in)
        devices._look_for_gpus.cache_clear()

    yield install
    devices._look_for_gpus.cache_clear()


@pytest.mark.parametrize(
    ("capability", "cause"), [(None, "driver on your system is too old"), ((7, 0), "no kernels")]
)
def test_a_gpu_that_cannot_be_used_is_explained(capability, cause, card):
    card(capability)
    assert devices.count_gpus() == 0
    with pytest.raises(LexrelError, match=f"{cause}.*cu126"):
        devices.check_device(Runtime("cuda", "bf16"))


def test_a_missing_driver_is_explained_in_torchs_words(card, monkeypatch):
    def init():
        raise RuntimeError("Found no NVIDIA driver on your system.")

    card((9, 0))
    assert [devices.choose_device(each) for each in ("auto", "cuda", "cpu")] == ["cuda"] * 2 + [
        "cpu"
    ]
    card((9, 0))
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.cuda, "init", init)
    assert devices.choose_device("auto") == "cpu"
    with pytest.raises(LexrelError, match=r"Found no NVIDIA driver.*LD_LIBRARY_PATH.*device=cpu"):
        devices.choose_device("cuda")


def test_a_card_without_bf16_gets_fp32(card):
    card((9, 0))
    assert devices.choose_runtime("cuda").precision == "bf16"
    card((7, 5), "T4")
    assert devices.choose_runtime("cuda").precision == "fp32"
    with pytest.raises(LexrelError, match=r"The T4 has no bf16\. Pass precision=fp32"):
        devices.check_device(Runtime("cuda", "bf16"))


def test_a_gpu_runs_without_cudnn_attention_and_the_callers_settings_come_back():
    def state():
        return torch.backends.cuda.cudnn_sdp_enabled(), torch.backends.cuda.matmul.fp32_precision

    before = state()
    with inference_on(Runtime("cuda", "bf16")):
        assert state() == (False, "tf32")
    assert state() == before != (False, "tf32")


CU126 = ["sm_50", "sm_60", "sm_70", "sm_75", "sm_80", "sm_86", "sm_90"]


@pytest.mark.parametrize(
    ("capability", "built", "count"),
    [
        ((10, 0), CU126, 0),
        ((12, 0), CU126, 0),
        ((8, 9), CU126, 1),
        ((8, 0), ["sm_75", "sm_86"], 0),
        ((9, 0), ["sm_90a"], 1),
        ((12, 0), ["sm_90", "compute_90"], 1),
        ((9, 4), ["gfx942"], 1),
    ],
)
def test_a_card_needs_kernels_of_its_own_generation(capability, built, count, card, monkeypatch):
    card(capability)
    monkeypatch.setattr(torch.cuda, "get_arch_list", lambda: built)
    assert devices.count_gpus() == count
    if not count:
        with pytest.raises(LexrelError, match=r"no kernels.*a later CUDA"):
            devices.choose_device("cuda")
