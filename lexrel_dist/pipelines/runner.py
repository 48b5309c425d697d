"""The one way in which stages run: look in the store, and send an engine what is missing."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple

import pyarrow as pa

from lexrel_dist.engines.engine import Engine, Loader, Shard, ShufflingEngine
from lexrel_dist.files.locations import Location
from lexrel_dist.pipelines.shuffling import GroupByExchange, plan_map_tasks
from lexrel_dist.store.group_by import GroupBy
from lexrel_dist.store.parts import Stored
from lexrel_dist.store.stages import ModelTask, Stage, StageWriter, Step, Task
from lexrel_dist.store.store import Store

log = logging.getLogger(__name__)

LoadModel = Callable[[], Any]


@dataclass(frozen=True)
class StageRunner:
    """Runs stages on the engine that ``choose_engine`` picks for so much work."""

    store: Store
    choose_engine: Callable[[int], Engine]

    def build(
        self, title: str, stages: Sequence[Stage], load_model: LoadModel | None = None
    ) -> list[Stored]:
        """Return each of the stages finished, and run only those that the store lacks."""
        # Stages may repeat, as when two files have the same content.
        distinct = {stage.key.fingerprint: stage for stage in stages}
        found = self.store.find_all([stage.key for stage in distinct.values()])
        done = {stored.fingerprint: stored for stored in found if stored}
        if done:
            log.info("%s: reusing %d of %d task(s).", title, len(done), len(distinct))
        missing = [stage for fingerprint, stage in distinct.items() if fingerprint not in done]
        done |= {each.fingerprint: each for each in self.run_all(title, missing, load_model)}
        return [done[stage.key.fingerprint] for stage in stages]

    def build_together(
        self, title: str, groups: Sequence[Sequence[Stage]], load_model: LoadModel | None = None
    ) -> list[list[Stored]]:
        """Build several lists of stages side by side, and return the results of each."""
        built = iter(self.build(title, list(chain.from_iterable(groups)), load_model))
        return [list(islice(built, len(group))) for group in groups]

    def run_all(
        self, title: str, stages: Sequence[Stage], load_model: LoadModel | None = None
    ) -> list[Stored]:
        """Run stages that are known to be missing, such as steps, and return them in order."""
        shards = list(map(shard_of, stages))
        done = dict(self.run(title, shards, stages[0].unit, load_model)) if stages else {}
        return [done[index] for index in range(len(stages))]

    def group(self, title: str, stage: GroupBy[Any]) -> Stored:
        """Return the group-by finished, and run it if the store lacks it."""
        if stored := self.store.find(stage.key):
            log.info("%s: reusing the stored result.", title)
            return stored
        engine = self._choose_shuffling_engine(stage.size())
        cores = engine.cores
        exchange = GroupByExchange.of(stage, self.store.root, cores)
        writer = self.store.open_writer(stage)
        for each in engine.shuffle(exchange, plan_map_tasks(stage, cores), title, stage.unit):
            writer.absorb(each)
        return self.store.publish(writer)

    def count_cores(self, size: int = 0) -> int:
        """Return how many tasks may run at once, for so much work. This starts the engine."""
        return self._choose_shuffling_engine(size).cores

    def restart_workers(self) -> None:
        """Free the memory of the models and dictionaries that earlier stages have loaded."""
        self._choose_shuffling_engine(0).restart_workers()

    def run(
        self,
        title: str,
        shards: Sequence[Shard[Stage]],
        unit: str,
        load_model: LoadModel | None = None,
    ) -> Iterator[tuple[int, Stored]]:
        """Run stages that are known to be missing, and yield each one's index as it finishes."""
        engine = self.choose_engine(sum(shard.size for shard in shards))
        root = self.store.root if engine.reaches(self.store.root) else None
        placed = [Shard(partial(_place, shard, root), shard.size) for shard in shards]
        for index, writer in engine.map(Loader(_Worker, (load_model,)), placed, title, unit):
            yield index, self.store.describe(writer) if root else self.store.publish(writer)

    def _choose_shuffling_engine(self, size: int) -> ShufflingEngine:
        engine = self.choose_engine(size)
        if not isinstance(engine, ShufflingEngine):
            raise TypeError(f"{type(engine).__name__} cannot run a group-by.")
        return engine


def shard_of(stage: Stage) -> Shard[Stage]:
    """Return the shard of a stage that is already built."""
    return Shard(lambda: stage, stage.size())


class Placed(NamedTuple):
    """A stage, and the root of its store. Without one, its tables go back to the driver."""

    stage: Task | ModelTask[Any]
    root: Location | None


def _place(shard: Shard[Any], root: Location | None) -> Placed:
    return Placed(shard.build(), root)


class _Worker:
    """Runs stages wherever the engine has put it, with a model that it loads once."""

    def __init__(self, load_model: LoadModel | None) -> None:
        self._model = load_model() if load_model else None

    def __call__(self, placed: Placed) -> StageWriter:
        stage, store = placed.stage, Store(placed.root) if placed.root else None
        if isinstance(stage, Step):
            release_memory()
        writer = store.open_writer(stage) if store else StageWriter(stage.key, stage.tables)
        if isinstance(stage, ModelTask):
            stage.run(self._model, writer)
        else:
            stage.run(writer)
        if store:
            store.publish(writer)
        return writer


def release_memory() -> None:
    """Give back what earlier steps have freed, so that each step's peak is its own."""
    # Arrow's own allocator keeps a heap for each thread, and lends nothing to NumPy or PyTorch.
    pa.set_memory_pool(pa.system_memory_pool())
    pa.system_memory_pool().release_unused()
