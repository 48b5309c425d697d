"""The fixtures of all tests. They import late, since pytest-xdist's own process needs none."""

import gc
import os
from collections import Counter
from contextlib import contextmanager
from dataclasses import replace
from types import SimpleNamespace

import pytest
from hypothesis import settings

from tests.support.browser import chromium
from tests.support.scheduling import schedule
from tests.support.sharing import Shared

os.environ.update(
    AWS_ACCESS_KEY_ID="testing",
    AWS_SECRET_ACCESS_KEY="testing",
    AWS_EC2_METADATA_DISABLED="true",
    HF_HUB_DISABLE_TELEMETRY="1",
    # A thread that spins while it waits takes a core from another worker's test.
    OMP_WAIT_POLICY="PASSIVE",
    OPENBLAS_NUM_THREADS="1",
)
settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")
# A full collection walks through all the objects of PyTorch, spaCy and Ray, for 0.3 seconds.
gc.set_threshold(50_000, 20, 20)


@contextmanager
def start_ray():
    import ray  # Before the session, as a user's program may.

    from lexrel_dist.engines.ray_session import ray_session

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAY_OVERRIDE_RESOURCES", '{"CPU": 4, "GPU": 4}')
        with ray_session(None):
            yield ray.get_runtime_context().gcs_address


def start_spark():
    from lexrel_dist.engines.cluster import Cluster
    from lexrel_dist.engines.spark_session import spark_context

    return spark_context(Cluster(spark_cores=2))


ENGINES = {"ray_address": Shared(start_ray), "spark": Shared(start_spark)}


@pytest.hookimpl(tryfirst=True)  # pytest-xdist and -m then see the marks.
def pytest_collection_modifyitems(items):
    schedule(items)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_teardown(item, nextitem):
    """Stop what the next test has not asked for, so that no test depends on an earlier one."""
    try:
        return (yield)
    finally:
        for name, engine in ENGINES.items():
            if not nextitem or name not in nextitem.fixturenames:
                engine.close()
        if not nextitem or nextitem.path != item.path:
            chromium.close()


@pytest.fixture(scope="session", autouse=True)
def models_cost_little(tmp_path_factory):
    """All the workers of a run share one cache, which starts empty."""
    import torch

    torch.set_num_threads(1)
    own = tmp_path_factory.getbasetemp()
    shared = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own
    os.environ["LEXREL_CACHE"] = str(shared / "cache")


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    from tests.support.models import save_tiny_model

    return save_tiny_model(tmp_path_factory.mktemp("tiny-bert"))


@pytest.fixture(scope="session")
def tiny_prober(tiny_model):
    from tests.support.models import load_prober

    return load_prober(tiny_model)


@pytest.fixture(scope="session")
def s3_bucket():
    from benchmarks.support.s3 import open_bucket

    with open_bucket("lexrel") as url:
        yield url


# With this scope, an engine starts before any fixture of the test changes the folder or a variable.
@pytest.fixture(scope="class")
def ray_address():
    """A real Ray, with four logical GPUs."""
    return ENGINES["ray_address"].get()


@pytest.fixture(scope="class")
def spark(s3_bucket):
    """A real Spark. It starts after the S3 server, so that its workers know the address."""
    ENGINES["spark"].get()


@pytest.fixture
def work_log(monkeypatch, tmp_path):
    """Records each stored stage that runs in this process, as all small work does."""
    from lexrel_dist.engines.engine import LocalEngine
    from lexrel_dist.hypernymy.probing.stages import AskProbe
    from lexrel_dist.store.parts import Part
    from lexrel_dist.store.stages import Step

    log = SimpleNamespace(stages=[], titles=Counter())
    map_here = LocalEngine.map

    def with_its_rows(stage):
        """A shard's rows lie in scratch space, which is gone when the test looks."""
        has_part = isinstance(getattr(stage, "rows", None), Part)
        return replace(stage, rows=Part.holding(stage.rows.read())) if has_part else stage

    def recording(self, make_worker, shards, title, unit):
        stages = [each for shard in shards if not isinstance(each := shard.build().stage, Step)]
        log.stages.extend(map(with_its_rows, stages))
        log.titles.update([title] * len(stages))
        return map_here(self, make_worker, shards, title, unit)

    monkeypatch.setattr(LocalEngine, "map", recording)
    # A tiny model gives many more answers in the time that Ray takes to start.
    monkeypatch.setattr(AskProbe, "few_rows", 10**6)
    monkeypatch.chdir(tmp_path)
    return log


@pytest.fixture
def shards_run(work_log):
    """The stages that have run, in order."""
    return work_log.stages


@pytest.fixture
def tasks_run(work_log):
    """How many stages have run, by the title of their step."""
    return work_log.titles
