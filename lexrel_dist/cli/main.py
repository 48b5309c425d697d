"""Running a job as a program, and ``lexrel``, which lists the jobs and runs them."""

import atexit
import errno
import gc
import logging
import signal
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import yaml
from botocore.exceptions import BotoCoreError

from lexrel_dist.cli.arguments import Arguments, parse_arguments
from lexrel_dist.cli.config import Command, read_config_file, refuse_repeated_arguments
from lexrel_dist.cli.help import reference_page
from lexrel_dist.cli.job import Job
from lexrel_dist.cli.sweep import configure_sweep
from lexrel_dist.collector import collect_rarely
from lexrel_dist.engines.cluster import is_secret
from lexrel_dist.engines.credentials import avoid_metadata_service
from lexrel_dist.errors import LexrelError, did_you_mean
from lexrel_dist.imports import own_this_process
from lexrel_dist.settings.group_files import refuse_repeated_entries

log = logging.getLogger(__name__)


def run_lexrel(jobs: Mapping[str, Job[Any]]) -> None:
    """Run the job that the command line names first, or else list them all."""
    first, *arguments = sys.argv[1:] or ["--help"]
    name = first.replace("-", "_")
    if first in ("-h", "--help", "help", "list"):
        print("usage: lexrel JOB key=value ...")
        print("'lexrel JOB --help' gives its keys and an example.\n")
        for job in jobs.values():
            print(f"  {job.name:21}{job.doc.splitlines()[0]}")
        print("\n'lexrel install CODE' gets a language's tagger, as in 'lexrel install fr'.")
    elif first == "install":
        from lexrel_dist.cli import install  # No job needs its client of conda-forge.

        install.main(arguments, "lexrel install")
    elif first == "--reference":
        print(reference_page(jobs.values()), end="")
    elif name in jobs:
        run_job(jobs[name], arguments)
    else:
        sys.exit(
            f"Error: there is no job '{first}'.{did_you_mean(name, jobs)} 'lexrel' lists them."
        )


@collect_rarely()
def run_job(job: Job[Any], command_line: Sequence[str] | None = None) -> None:
    """Run the job with the keys of the command line, and print its summary or its error."""
    arguments = parse_arguments(job, sys.argv[1:] if command_line is None else command_line)
    _log_to_stderr()
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    avoid_metadata_service()
    own_this_process()
    atexit.register(gc.freeze)  # Python would search all objects for cycles as it ends.
    # Schedulers end a job with SIGTERM. Like Ctrl-C, it should stop the engines and free the store.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with _explaining_failures():
            configs = _configure(job, arguments)
            if arguments.cfg:
                _print(_as_yaml(configs, arguments.package))
            elif arguments.multirun:
                _run_sweep(job, configs)
            else:
                summary, _ = job.run(job.check(configs[0]))
                _print(summary)
    except LexrelError as error:
        sys.exit(f"Error: {error}{_suggest_sweep(arguments, error)}")
    except KeyboardInterrupt:
        print("Interrupted. The same command resumes from the last stored shard.", file=sys.stderr)
        sys.exit(130)


def _configure(job: Job[Any], arguments: Arguments) -> list[dict[str, Any]]:
    """Return the configuration of each run. Only a sweep has more than one."""
    refuse_repeated_arguments(arguments.keys, job.settings)
    typed = Command.parse(arguments.keys, arguments.config_dir)
    from_file = {}
    if file := arguments.config_file:
        from_file = read_config_file(job.name, job.settings, file, typed.config_dir)
        # Hydra has refused a key that is spelt twice in the same way.
        refuse_repeated_entries(file, file.read_bytes())
    if arguments.multirun:
        return configure_sweep(job, typed, from_file)
    return [job.configure(typed.over(from_file))]


def _run_sweep(job: Job[Any], configs: Sequence[Mapping[str, Any]]) -> None:
    """Check the keys of all the runs, and then run each, even after one has failed."""
    runs = [job.check(config) for config in configs]
    failed = []
    for number, settings in enumerate(runs, 1):
        log.info("Run %d of %d, into %s", number, len(runs), settings.out)
        try:
            with _explaining_failures():
                summary, _ = job.run(settings)
        except LexrelError as error:
            print(f"Error: {error}", file=sys.stderr)
            failed.append(settings.out)
        else:
            _print(f"== {settings.out}\n{summary}")
    if failed:
        listed = "".join(f"\n  {out}" for out in failed)
        raise LexrelError(f"{len(failed)} of {len(runs)} runs failed:{listed}")


def _suggest_sweep(arguments: Arguments, error: LexrelError) -> str:
    is_refused = any(
        "," in each and f"{each} is not valid" in str(error) for each in arguments.keys
    )
    return " To run the job once for each value, add -m." if is_refused else ""


def _as_yaml(configs: Sequence[Mapping[str, Any]], package: str | None) -> str:
    """Return a YAML document for each configuration, or for its section ``package``."""
    documents = [_hide_secrets(config) for config in configs]
    for name in package.split(".") if package else ():
        if not all(isinstance(each, dict) and name in each for each in documents):
            raise LexrelError(f"There is no '{package}' for --package. --cfg shows all the keys.")
        documents = [each[name] for each in documents]
    text = yaml.safe_dump_all(documents, allow_unicode=True, sort_keys=False)
    return text.removesuffix("\n...\n").rstrip()  # YAML marks the end of a lone value.


def _hide_secrets(value: Any) -> Any:
    """Replace each secret among Spark's settings by Hydra's mark for a value yet to be given."""
    if isinstance(value, list):
        return [_hide_secrets(item) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        name: "???" if str(name).startswith("spark.") and is_secret(name) else _hide_secrets(item)
        for name, item in value.items()
    }


def _print(text: str) -> None:
    """Print a result. If nobody reads it, as after "| head", the program ends in silence."""
    handler = signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    print(text, flush=True)
    # The next run of a sweep must not die of a closed socket.
    signal.signal(signal.SIGPIPE, handler)


@contextmanager
def _explaining_failures() -> Iterator[None]:
    """Give a remedy to the failures that come from the machine, the storage or the install."""
    try:
        yield
    except (BotoCoreError, OSError) as error:
        raise LexrelError(f"{str(error).rstrip('.')}. {_remedy(error)}") from error
    except MemoryError as error:
        raise LexrelError("out of memory. Split the input, or use a larger machine.") from error
    except ModuleNotFoundError as error:
        if error.name not in ("ray", "pyspark"):
            raise
        raise LexrelError(
            f"This run needs {error.name}, which an install for the Python API leaves out. "
            "Run 'pip install .' in the checkout."
        ) from error


def _remedy(error: Exception) -> str:
    resumes = "Finished work is stored, so the same command resumes."
    code = getattr(error, "errno", None)
    if code in (errno.ENOSPC, errno.EDQUOT):
        return f"Free some space for store=, out= and the temporary folder. {resumes}"
    if isinstance(error, BotoCoreError):
        return f"Check the AWS credentials, AWS_ENDPOINT_URL, and that the server is up. {resumes}"
    if type(error.__cause__).__module__.startswith("botocore") or "s3://" in str(error):
        return f"S3 refused or kept failing: check the bucket and the AWS credentials. {resumes}"
    return "Check the paths and the permissions."


def _log_to_stderr() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%H:%M:%S"))
    package_log = logging.getLogger("lexrel_dist")
    package_log.handlers = [handler]
    package_log.setLevel(logging.INFO)
    package_log.propagate = False
