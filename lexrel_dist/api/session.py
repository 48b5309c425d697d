"""How a method of the API calls its job's function, and what its object keeps between calls."""

import glob
import inspect
import logging
import os
import re
import threading
import weakref
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import fields
from functools import partial, wraps
from os import PathLike
from pathlib import Path
from typing import Any, ParamSpec, TypeAlias, TypeVar

from lexrel_dist.collector import collect_rarely
from lexrel_dist.engines.cluster import Cluster
from lexrel_dist.errors import LexrelError, did_you_mean
from lexrel_dist.keys import keys_of
from lexrel_dist.models.devices import choose_device
from lexrel_dist.pipelines.context import ApiCall, RunContext, run_pipeline
from lexrel_dist.settings.common import ModelSettings
from lexrel_dist.settings.group_files import load_language
from lexrel_dist.store.scratch import temporary_scratch
from lexrel_dist.validation import check_keys

log = logging.getLogger(__name__)

Settings = TypeVar("Settings")
Result = TypeVar("Result")
Arguments = ParamSpec("Arguments")
PathOrUrl: TypeAlias = str | PathLike[str]

# A sentence may start with a web address, but only a path has a space in another kind of URL.
_A_URL = re.compile(r"(\w+::)*(https?://\S+|(?!https?:)[a-z][a-z\d+]*://.+)")
_LIKE_A_FILE = re.compile(r"\S+\.(txt|[ct]sv|xlsx|parquet|jsonl|conllu|tmx|tbx|xliff|po|gz)")


class Session:
    """What an object of the API keeps: the keys that its calls share, a store, and its models.

    Args:
        config_dir: A folder with the user's own languages.
        store: Where finished work is kept. By default, a temporary folder that goes with this
            object.
        **keys: The shared keys. A language is given by its name.
    """

    @collect_rarely()
    def __init__(self, config_dir: PathOrUrl | None, store: PathOrUrl | None, **keys: Any) -> None:
        self.keys = {name: as_plain(value) for name, value in keys.items()}
        for name in {"language", "target_language"} & keys.keys():
            self.keys[name] = load_language(str(keys[name]), config_dir)
        self.keys["cluster"] = Cluster()
        self._store = as_plain(store)
        self._kept: dict[Any, Any] = {}
        # Calls from several threads take turns, since they share the models and the store.
        self._lock = threading.RLock()
        # A wrong key is refused now, and not at the first call.
        if check_keys(self._select_keys(ModelSettings), ModelSettings).device == "cuda":
            choose_device("cuda")

    def run(
        self,
        job: str,
        kind: type[Settings],
        pipeline: Callable[[RunContext[Settings]], Result],
        keys: Mapping[str, Any],
        in_memory: Mapping[str, Any] | None = None,
    ) -> Result:
        """Call a job's function in this process, and return what it does.

        Args:
            job: The job's name, under which ``run.json`` records the files.
            kind: The job's class of settings.
            pipeline: The function that the job calls.
            keys: The keys of this call. If ``out`` is None, no file is written.
            in_memory: By key, the inputs that are given as data and not as paths.
        """
        in_memory = in_memory or {}
        given = {name: as_plain(value) for name, value in keys.items() if name not in in_memory}
        given |= {name: f"memory://{name}" for name in in_memory}
        has_out = given.get("out") is not None
        if not has_out:
            given.pop("out", None)
        with self._lock:
            given["store"] = given.get("store") or self._open_store()
            settings = check_keys(self._select_keys(kind) | given, kind)
            call = ApiCall(has_out, in_memory, self._kept)
            return run_pipeline(job, settings, partial(_run_and_warn, pipeline), call)

    def _select_keys(self, kind: Any) -> dict[str, Any]:
        names = {each.name for each in fields(kind)}
        return {name: value for name, value in self.keys.items() if name in names}

    def _open_store(self) -> str:
        if self._store is None:
            stack = ExitStack()
            self._store = str(stack.enter_context(temporary_scratch()))
            weakref.finalize(self, _close_in_process, stack, os.getpid())
        return self._store


def _run_and_warn(
    pipeline: Callable[[RunContext[Any]], Result], context: RunContext[Any]
) -> Result:
    result = pipeline(context)
    if not context.has_out:  # Otherwise, writing the files has done it.
        context.report_idle_columns()
    return result


def _close_in_process(stack: ExitStack, owner: int) -> None:
    """Remove the temporary store, but not from a forked child, whose parent still uses it."""
    if os.getpid() == owner:
        stack.close()


def keys_in(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Return a method's keys, given its ``locals()`` before it has any variable of its own."""
    return {name: value for name, value in arguments.items() if name != "self"}


def api_method(method: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Make a method start as a job does: refuse a misspelt key, and look for cycles less often."""
    known = inspect.signature(method).parameters.keys() - {"self"}

    @wraps(method)
    def checked(*arguments: Arguments.args, **keys: Arguments.kwargs) -> Result:
        for name in sorted(keys.keys() - known):
            owner = type(arguments[0])
            if name in inspect.signature(owner).parameters:
                raise LexrelError(f"Pass {name}= to {owner.__name__}(), whose calls all share it.")
            if name in keys_of(ModelSettings):
                raise LexrelError(f"{name}= is for the jobs. The API starts no Ray or Spark.")
            raise LexrelError(f"Unknown key '{name}'.{did_you_mean(name, known)}")
        with collect_rarely():
            return method(*arguments, **keys)

    return checked


def is_path(value: Any, takes_folders: bool = True) -> bool:
    """Tell whether an input names files, and is not itself a term or a text.

    A string does so if it is a URL, or if its file exists. With ``takes_folders``, it may also
    name a folder, or be a glob that matches something. A list must be of ``PathLike`` alone.
    """
    if isinstance(value, list | tuple):
        return bool(value) and all(isinstance(each, PathLike) for each in value)
    if not isinstance(value, str):
        return isinstance(value, PathLike)
    if _A_URL.fullmatch(value) or _exists(value, takes_folders):
        return True
    if _LIKE_A_FILE.fullmatch(value):
        log.warning("There is no file %s, so that name itself is taken as the input.", value)
    return False


def _exists(text: str, takes_folders: bool) -> bool:
    if not text.strip("./~*"):  # These are punctuation far more often than they are folders.
        return False
    try:
        path = Path(text).expanduser()
        if path.is_file() or (takes_folders and path.is_dir()):
            return True
        is_glob = takes_folders and "*" in text
        return is_glob and any(glob.iglob(str(path), recursive=True))  # noqa: PTH207
    except (OSError, RuntimeError, ValueError):  # No file can have such a name.
        return False


def as_plain(value: Any) -> Any:
    """Return a key's value with each path as a string."""
    if isinstance(value, list | tuple):
        return [as_plain(each) for each in value]
    return os.fspath(value) if isinstance(value, PathLike) else value
