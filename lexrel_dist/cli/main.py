"""Running a job as a program, and ``lexrel``, which lists the jobs and runs them."""

import argparse
import errno
import inspect
import logging
import os
import signal
import sys
from collections.abc import Sequence

import yaml
from botocore.exceptions import BotoCoreError

from lexrel_dist.cli.config import Command
from lexrel_dist.cli.jobs import BUILDING_JOBS, JOBS, configure, execute, module_of
from lexrel_dist.errors import LexrelError, did_you_mean

_COMMON_KEYS = """
keys of every job:
  language=en|pt|es  out=FOLDER       store=FOLDER (finished work, reused by later runs)
  data_dir=FOLDER    searched for published files before they are downloaded
  encoding=utf-8     of your text files
  +cluster=gpu1|gpu4|existing|standalone, cluster.address=HOST:PORT, cluster.spark_master=URL"""


def lexrel() -> None:
    job, *arguments = sys.argv[1:] or ["--help"]
    if job in ("-h", "--help", "help", "list"):
        print(
            "usage: lexrel JOB key=value ...\n'lexrel JOB --help' gives its keys and an example.\n"
        )
        for name in JOBS:
            print(f"  {name:21}{str(module_of(name).__doc__).splitlines()[0]}")
    elif (name := job.replace("-", "_")) in JOBS:
        run_job(name, arguments)
    else:
        sys.exit(f"Error: there is no job '{job}'.{did_you_mean(name, JOBS)} 'lexrel' lists them.")


def run_job(name: str, command_line: Sequence[str] | None = None) -> None:
    """Run the job with ``conf/NAME.yaml`` and the command line, and print its summary."""
    arguments = _parser(name).parse_intermixed_args(command_line)
    _log_to_stderr()
    # Lacking keys, the AWS library would ask the cloud's metadata address, which nobody named.
    os.environ.setdefault("AWS_EC2_METADATA_DISABLED", "true")
    # Schedulers end a job with SIGTERM. Like Ctrl-C, it should stop the engines and free the store.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        config = configure(Command.parse(name, arguments.settings, arguments.config_dir))
        if arguments.cfg:
            summary = yaml.safe_dump(config, allow_unicode=True, sort_keys=False).rstrip()
        else:
            summary = _leased(name, config)
    except LexrelError as error:
        sys.exit(f"Error: {error}")
    except (BotoCoreError, OSError) as error:
        sys.exit(f"Error: {str(error).rstrip('.')}. {_remedy(error)}")
    except MemoryError:
        sys.exit("Error: out of memory. Split the input, or use a larger machine.")
    except KeyboardInterrupt:
        print("Interrupted. The same command resumes from the last stored shard.", file=sys.stderr)
        sys.exit(130)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # As in "| head".
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    print(summary)


def _parser(name: str) -> argparse.ArgumentParser:
    common = f"\n{_COMMON_KEYS}" if name in BUILDING_JOBS else ""
    parser = argparse.ArgumentParser(
        prog=f"lexrel {name}",
        usage="%(prog)s key=value ...",
        description=f"{inspect.getdoc(module_of(name))}{common}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("settings", nargs="*", metavar="key=value", help=argparse.SUPPRESS)
    parser.add_argument("--cfg", action="store_true", help="show all settings")
    parser.add_argument("--config-dir", metavar="DIR", help="your own language/ and cluster/ files")
    return parser


def _leased(name: str, config: dict[str, object]) -> str:
    from lexrel_dist.store.runs import running  # Here, so that --help need not load Arrow.

    with running():
        return execute(name, config)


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
    log = logging.getLogger("lexrel_dist")
    log.handlers = [handler]
    log.setLevel(logging.INFO)
    log.propagate = False
