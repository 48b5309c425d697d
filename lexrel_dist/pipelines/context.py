"""One run of a job: its settings, and all its dealings with files and the store.

Every job imports this module, so what needs Arrow is imported only when it is used.
"""

import logging
import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar

from pydantic_core import to_jsonable_python

from lexrel_dist.errors import DamagedPartError
from lexrel_dist.files.column_choices import NOT_GIVEN, Columns, find_choice, parse_choices
from lexrel_dist.files.inputs import Inputs, identify
from lexrel_dist.files.locations import Content, Location
from lexrel_dist.keys import Role, keys_of, paths_in
from lexrel_dist.settings.common import JobSettings
from lexrel_dist.store import results
from lexrel_dist.store.downloads import Downloads, PublishedFile
from lexrel_dist.store.leases import job_lease
from lexrel_dist.text.corpus.listing import corpus_files

if TYPE_CHECKING:
    from lexrel_dist.engines.engine import Engine
    from lexrel_dist.store.store import Store

log = logging.getLogger(__name__)

Settings = TypeVar("Settings", covariant=True)
Given = TypeVar("Given")
Result = TypeVar("Result")


@dataclass(frozen=True)
class ApiCall:
    """How a call of the Python API differs from a job.

    Attributes:
        has_out: Whether the caller wants the job's files.
        in_memory: By key, the inputs that are given as data and not as paths.
        kept: What ``RunContext.keep`` has made in this call and in the earlier ones of its object.
        engine: What runs the stages, if not a plain ``LocalEngine``. It can measure them.
    """

    has_out: bool
    in_memory: Mapping[str, Any]
    kept: dict[Any, Any]
    engine: "Engine | None" = None


class RunContext(ExitStack, Generic[Settings]):
    """What a job is given. Settings are plain data, and whatever reads or writes is here.

    Use it in a ``with`` block, in which it notes the files that are read, and at whose end it
    gives up its leases.

    Attributes:
        is_api_call: Whether a program has called the API, which starts neither Ray nor Spark.
        has_out: Whether files are wanted. If not, nothing is checked or written in ``out``.
        in_memory: By key, the inputs that the API was given as data.
        engine: The caller's own, for the stages that stay in this process.
    """

    def __init__(self, job: str, settings: Settings, call: ApiCall | None = None) -> None:
        super().__init__()
        self.is_api_call = call is not None
        self.has_out = call.has_out if call else True
        self.in_memory = call.in_memory if call else {}
        self.engine = call.engine if call else None
        self._kept = call.kept if call else {}
        self._writer = results.writer_name(job)
        self.settings = settings
        self.stages_used: set[str] = set()
        self._choices_used: set[str | None] = set()
        self._inputs = Inputs()

    def __enter__(self) -> Self:
        self.enter_context(self._inputs.watch())
        return super().__enter__()

    def keep(self, make: Callable[..., Result], *arguments: Hashable) -> Result:
        """Return ``make(*arguments)``, which is called once for a job or an object of the API."""
        if (make, arguments) not in self._kept:
            self._kept[make, arguments] = make(*arguments)
        return self._kept[make, arguments]

    def with_out(self: "RunContext[JobSettings]", out: str) -> "RunContext[Any]":
        """Return a context that writes this run's files to ``out``, and still spares its inputs."""
        call = ApiCall(True, self.in_memory, self._kept)
        saving = RunContext(self._writer, replace(self.settings, out=out), call)
        saving._inputs, saving._choices_used = self._inputs, self._choices_used
        return saving

    @cached_property
    def out(self: "RunContext[JobSettings]") -> Location:
        """The folder for the results."""
        return Location.parse(self.settings.out)

    @cached_property
    def store(self: "RunContext[JobSettings]") -> "Store":
        """The store, which is opened and leased on first use."""
        from lexrel_dist.store.store import open_store

        store = open_store(Location.parse(self.settings.store))
        store.lease = self.hold(store.root)
        self.stages_used = store.used
        return store

    @cached_property
    def downloads(self: "RunContext[JobSettings]") -> Downloads:
        """Where published files are found or fetched."""
        data_dir = self.settings.data_dir
        store = Location.parse(self.settings.store)
        return Downloads(store, Location.parse(data_dir) if data_dir else None)

    @cached_property
    def scratch(self: "RunContext[JobSettings]") -> "Store":
        """A store for what the steps of this run pass to each other, which ends with the run."""
        from lexrel_dist.store.scratch import scratch_in, temporary_scratch
        from lexrel_dist.store.store import Store

        root, lease = self.store.root, self.store.lease
        # Only workers on other machines need it on object storage.
        if lease and (root.is_local or self.settings.cluster.address):
            return Store(self.enter_context(scratch_in(root, lease)))
        return Store(self.enter_context(temporary_scratch()))

    def hold(self, folder: Location) -> str | None:
        """Keep ``jobs.prune`` out of the folder until the run ends, and return the lease's name."""
        with suppress(PermissionError):  # Finished work may be read from a read-only store.
            return self.enter_context(job_lease(folder))
        return None

    def user_file(self: "RunContext[JobSettings]", path: str) -> tuple[Location, str]:
        """Return a file and its encoding, which for a job's result is UTF-8 whatever the key."""
        file, encoding = Location.parse(path), self.settings.encoding
        if encoding != "utf-8" and file.name in results.recorded_files(file.parent):
            return file, "utf-8"
        return file, encoding

    def user_table(
        self: "RunContext[JobSettings]", path: str, is_main: bool = False
    ) -> tuple[Location, str, Columns]:
        """Return a table, its encoding, and what ``columns=`` says of it."""
        file, encoding = self.user_file(path)
        return file, encoding, self.choose_columns(file, is_main)

    def choose_columns(
        self: "RunContext[JobSettings]", file: Location, is_main: bool = False
    ) -> Columns:
        """Return what ``columns=`` says of a file. What names no file is for the main table."""
        choices = parse_choices(self.settings.columns or ())
        name = find_choice(choices, file, is_main)
        self._choices_used.add(name)
        return NOT_GIVEN if name is None else choices.get(name, NOT_GIVEN)

    def given_or_published(
        self: "RunContext[JobSettings]", given: str | None, published: PublishedFile
    ) -> Location:
        """Return the file that the user gave, or else fetch the published one."""
        source = Location.parse(given) if given else self.downloads.fetch(published)
        source.require_file()
        return source

    def read_stop_words(self: "RunContext[JobSettings]", given: str | None) -> set[str]:
        """Read the value of ``stopwords=``: the language's words, a file's, or none."""
        from lexrel_dist.text.word_lists import read_terms

        if given is None:
            return set(self.settings.language.stopwords())
        words = [] if given == "none" else read_terms(*self.user_table(given))
        return {word.lower() for word in words}

    def list_text_files(
        self: "RunContext[JobSettings]", path: str, tables: bool = False
    ) -> list[Location]:
        """List the files of a corpus, without any store, results or other inputs inside it."""
        given, store = Location.parse(path), f"{Location.parse(self.settings.store)}/"
        other_inputs = set(map(identify, _list_other_inputs(self.settings, path)))

        def is_no_text(file: Location) -> bool:
            is_stored = str(file).startswith(store) and not str(given).startswith(store)
            return is_stored or identify(file) in other_inputs

        files = corpus_files(given, is_no_text, tables)
        self._inputs.add(files)  # Workers may be the only ones to open them.
        return files

    def check_out(
        self: "RunContext[JobSettings]", names: Sequence[str], more_inputs: Iterable[object] = ()
    ) -> None:
        """Refuse, before any work, to write these files over an input or someone else's file.

        The run also stops if it opens one of them later.
        """
        if not self.has_out:
            return
        paths = [path for _, path, _ in paths_in(self.settings)]
        sets = [path.rpartition("@")[0] for path in paths if "@" in path]
        paths += [*sets, *map(str, more_inputs)]
        results.check_out(self.out, self._writer, names, paths, self._inputs)

    def report_idle_columns(self: "RunContext[JobSettings]") -> None:
        """Warn of what ``columns=`` says about a table that the run has not read."""
        for name in parse_choices(self.settings.columns or ()).keys() - self._choices_used:
            log.warning(
                "columns= was ignored for %s. Start it with a table's name, as in FILE:none.",
                f"{name}, which is no table of this run" if name else "want of a main table",
            )

    def write_results(
        self: "RunContext[JobSettings]", files: Mapping[str, Content], record: Mapping[str, Any]
    ) -> None:
        """Write the files to ``out``. ``run.json`` gets the keys that matter, and ``record``."""
        if not self.has_out:
            return
        self.report_idle_columns()
        declared, keys = keys_of(type(self.settings)), {}
        for name in (each.name for each in fields(self.settings)):
            value = getattr(self.settings, name)
            if name in declared and declared[name].role is Role.NO_EFFECT:
                continue
            is_language = name in declared and declared[name].group == "language"
            keys[name] = value.code if is_language else to_jsonable_python(value)
        results.write_results(self.out, self._writer, files, {**keys, **record}, self._inputs)


def run_pipeline(
    job: str,
    settings: Given,
    pipeline: Callable[[RunContext[Given]], Result],
    call: ApiCall | None = None,
) -> Result:
    """Call a job's function with a new context, for the command line and the API alike.

    A stored file that proves damaged loses its manifest, so another try rebuilds it.
    """
    rebuilt: set[str] = set()
    while True:
        try:
            with RunContext(job, settings, call) as context:
                return pipeline(context)
        except DamagedPartError as error:
            # A step has a new folder on each try.
            stage = re.sub(".*/_scratch/.*", "scratch", error.file.rpartition("/")[0])
            if stage in rebuilt:
                raise
            rebuilt.add(stage)
            log.warning("Rebuilding %s, which is damaged.", error.file)


def _list_other_inputs(settings: JobSettings, text: str) -> Iterator[Location]:
    """Yield the files that are named by the keys which do not have the value ``text``."""
    paths = paths_in(settings)
    text_keys = {key for key, path, _ in paths if path == text}
    for key, path, _ in paths:
        if key in text_keys:
            continue
        given = Location.parse(path)
        # Only these keys read all of a folder or a glob, and are no side of the text.
        if key in ("decisions", "termbase") and not given.is_file():
            yield from given.children() if given.is_folder() else given.glob()
        else:
            yield given
