"""What each task of a job is sent, and what it reads, as if the job ran on a cluster."""

from collections import defaultdict
from contextlib import contextmanager
from dataclasses import dataclass

from pyspark import cloudpickle

from lexrel_dist.engines.engine import LocalEngine
from lexrel_dist.files.locations import Location


@dataclass
class Cost:
    """The bytes of a task's pickle, of its reads from the store, and of its shuffled input."""

    closure: int
    read: int = 0
    received: int = 0


def meter_tasks(monkeypatch, cores=1):
    """Have text jobs run here, planned for ``cores``. Return the tasks' costs by their title.

    Each task is pickled and unpickled, as an engine would. A group-by's reduce tasks are under
    its title and " (reduce)". What the driver itself reads is under "driver".
    """
    costs = defaultdict(list)
    running = [Cost(0)]
    read_bytes = Location.read_bytes

    def read_metered(self):
        content = read_bytes(self)
        running[-1].read += len(content)
        if len(running) == 1:
            costs["driver"].append(Cost(0, len(content)))
        return content

    @contextmanager
    def sending(title, *closure):
        pickle = cloudpickle.dumps(closure)
        running.append(Cost(len(pickle)))
        try:
            yield cloudpickle.loads(pickle)
        finally:
            costs[title].append(running.pop())

    class MeteredEngine(LocalEngine):
        def map(self, make_worker, shards, title, unit):
            for index, shard in enumerate(shards):
                with sending(title, make_worker, shard.build()) as (make, work):
                    result = make()(work)
                yield index, result

        def shuffle(self, exchange, shards, title, unit):
            results, inboxes = [], defaultdict(list)
            for shard in shards:
                with sending(title, exchange, shard.build()) as (copy, work):
                    for partition, message in copy.send(work, results):
                        inboxes[partition].append(message)
            for partition in range(exchange.partitions):
                with sending(f"{title} (reduce)", exchange) as (copy,):
                    running[-1].received = sum(map(len, inboxes[partition]))
                    results.append(copy.receive(partition, inboxes[partition]))
            return results

    monkeypatch.setattr(Location, "read_bytes", read_metered)
    monkeypatch.setattr("lexrel_dist.pipelines.text_jobs.SMALL_TEXT_BYTES", float("inf"))
    monkeypatch.setattr("lexrel_dist.pipelines.text_jobs.count_processes", lambda: 1)
    monkeypatch.setattr("lexrel_dist.pipelines.text_jobs.LocalEngine", lambda: MeteredEngine(cores))
    return costs


def largest(costs, measure):
    """Return the largest ``closure``, ``read`` or ``received`` of some tasks."""
    return max(getattr(cost, measure) for cost in costs)
