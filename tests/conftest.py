import os
from unittest.mock import patch

import pytest
import torch
from hypothesis import settings

from lexrel_dist.engines.ray_engine import RayEngine
from lexrel_dist.engines.ray_session import ray_session
from tests.support.models import load_prober, save_tiny_model

os.environ.update(
    AWS_ACCESS_KEY_ID="testing",
    AWS_SECRET_ACCESS_KEY="testing",
    AWS_EC2_METADATA_DISABLED="true",
    HF_HUB_DISABLE_TELEMETRY="1",
)
settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")
torch.set_num_threads(1)


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    return save_tiny_model(tmp_path_factory.mktemp("tiny-bert"))


@pytest.fixture(scope="session")
def tiny_prober(tiny_model):
    return load_prober(tiny_model)


@pytest.fixture(scope="session")
def ray_address():
    """One real Ray for all tests, with four logical GPUs."""
    with patch.dict(os.environ, RAY_OVERRIDE_RESOURCES='{"CPU": 4, "GPU": 4}'), ray_session(None):
        import ray

        yield ray.get_runtime_context().gcs_address


@pytest.fixture(scope="session")
def s3_bucket():
    import fsspec
    from moto.server import ThreadedMotoServer

    server = ThreadedMotoServer("127.0.0.1", port=0, verbose=False)
    server.start()
    with patch.dict(
        os.environ, AWS_ENDPOINT_URL="http://{}:{}".format(*server.get_host_and_port())
    ):
        fsspec.filesystem("s3").mkdir("lexrel")
        yield "s3://lexrel"
    server.stop()


@pytest.fixture
def shards_run(monkeypatch, tmp_path):
    """Runs shards in this process and records them, for tests that are not about Ray."""
    shards = []

    def map_here(self, make_worker, tasks):
        shards[:] = tasks
        return enumerate(map(make_worker(), tasks))

    monkeypatch.setattr(RayEngine, "map", map_here)
    monkeypatch.chdir(tmp_path)
    return shards
