import os
import socket
import time
from functools import partial

import psutil
import pytest

from lexrel_dist import LexrelError
from lexrel_dist.engines.cluster import Cluster
from lexrel_dist.engines.engine import Shard
from lexrel_dist.engines.pools import Pool, capacity, plan_pool
from lexrel_dist.engines.ray_engine import RayEngine
from lexrel_dist.engines.ray_session import _join


def shards(count):
    return [Shard(partial(int, number), size=1) for number in range(count)]


@pytest.mark.parametrize(
    ("cluster", "gpus", "nodes", "expected"),
    [
        (Cluster(), 0, [{"CPU": 2}], Pool(2, 1, 0)),
        (Cluster(), 0, [{"CPU": 16}], Pool(4, 4, 0)),
        (Cluster(actors=1), 0, [{"CPU": 8}], Pool(1, 8, 0)),
        (Cluster(), 0, [{}, {"CPU": 8}, {"CPU": 8}], Pool(8, 2, 0)),
        (Cluster(), 1, [{"CPU": 8}, {"CPU": 8, "GPU": 2}], Pool(2, 4, 1)),
        (Cluster(), 1, [{"CPU": 64, "GPU": 4}], Pool(4, 4, 1)),
        (Cluster(), 1, [{"CPU": 6, "GPU": 4}], Pool(4, 1, 1)),
        (Cluster(actors=4), 1, [{"CPU": 2, "GPU": 4}], Pool(4, 0.5, 1)),
    ],
)
def test_the_pool_suits_the_nodes(cluster, gpus, nodes, expected):
    assert plan_pool(cluster, gpus, nodes, tasks=100) == expected
    assert capacity(expected, nodes) == expected.actors


def test_four_actors_get_four_gpus_and_all_get_work(ray_address):
    def make_worker():
        return lambda task: (task, os.getpid(), os.environ["CUDA_VISIBLE_DEVICES"])

    with RayEngine(Cluster(actors=4, gpus_per_actor=1)) as engine:
        results = sorted(engine.map(make_worker, shards(4), "Test", "tasks"))
    assert [(index, task) for index, (task, _, _) in results] == [(n, n) for n in range(4)]
    assert len({process for _, (_, process, _) in results}) == 4
    assert {device for _, (_, _, device) in results} == {"0", "1", "2", "3"}


def test_tasks_too_large_for_one_wave_are_built_as_they_are_needed(ray_address, monkeypatch):
    monkeypatch.setattr("lexrel_dist.engines.ray_engine._BYTES_PER_WAVE", 1500)
    built = []

    def build(number):
        built.append(number)
        return bytes(1000 + number)

    work = [Shard(partial(build, number), size=1) for number in range(3)]
    with RayEngine(Cluster(actors=1, gpus_per_actor=0)) as engine:
        results = engine.map(lambda: len, work, "Test", "tasks")
        first = next(results)
        assert built == [0, 1]
        assert sorted([first, *results]) == [(0, 1000), (1, 1001), (2, 1002)]


@pytest.mark.parametrize("joined", [False, True])
def test_a_cluster_that_is_too_small_is_an_error_not_a_hang(ray_address, joined):
    cluster = Cluster(
        address=ray_address if joined else None, actors=5, gpus_per_actor=1, wait_seconds=1
    )
    start = time.monotonic()
    with RayEngine(cluster) as engine, pytest.raises(LexrelError, match=r"5 actor.* has .* 4 GPU"):
        list(engine.map(lambda: str, shards(1), "Test", "tasks"))
    assert time.monotonic() - start < 20


def test_a_busy_cluster_is_an_error_not_a_hang(ray_address, monkeypatch):
    import ray

    monkeypatch.setattr("lexrel_dist.engines.ray_engine._ACTOR_START_SECONDS", 1)
    other_job = ray.util.placement_group([{"GPU": 4}])
    ray.get(other_job.ready())
    try:
        engine = RayEngine(Cluster(address=ray_address, gpus_per_actor=1, wait_seconds=1))
        with engine, pytest.raises(LexrelError, match="other jobs may hold it"):
            list(engine.map(lambda: str, shards(1), "Test", "tasks"))
    finally:
        # Or the actor that never started would take what the other job gives up, and keep it.
        for actor in ray._private.state.actors().values():
            if actor["ActorClassName"].startswith("MapWorker") and actor["State"] != "DEAD":
                worker = ray._private.worker.global_worker.core_worker
                worker.kill_actor(ray.ActorID.from_hex(actor["ActorID"]), True)
        ray.util.remove_placement_group(other_job)


def test_an_actor_that_keeps_dying_is_an_error_not_a_hang(ray_address, monkeypatch):
    monkeypatch.setattr("lexrel_dist.engines.ray_engine._RETRIES", 1)
    engine = RayEngine(Cluster(actors=1, gpus_per_actor=0))
    with engine, pytest.raises(LexrelError, match="An actor failed"):
        list(engine.map(lambda: os._exit, shards(1), "Test", "tasks"))


def test_a_dead_address_is_refused_at_once():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(LexrelError, match="Cannot join the Ray cluster"):
            _join("{}:{}".format(*unused.getsockname()))


def test_embedded_ray_listens_on_loopback_only(ray_address):
    sockets = [s for child in psutil.Process().children(True) for s in _sockets_of(child)]
    hosts = {s.laddr.ip.removeprefix("::ffff:") for s in sockets if s.status == psutil.CONN_LISTEN}
    assert hosts == {"127.0.0.1"}


def _sockets_of(process):
    try:
        return process.net_connections()
    except psutil.NoSuchProcess:
        return []
