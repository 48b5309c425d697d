"""Running a job as a program, and ``lexrel``, which lists the jobs and runs them."""

import argparse
import errno
import logging
import os
import signal
import sys
from collections.abc import Mapping, Sequence
from typing import Any

import yaml
from botocore.exceptions import BotoCoreError

from lexrel_dist.cli.config import Command
from lexrel_dist.cli.help import job_help, reference_page
from lexrel_dist.cli.job import Job
from lexrel_dist.errors import LexrelError, did_you_mean


def run_lexrel(jobs: Mapping[str, Job[Any]]) -> None:
    """Run the job that the command line names first, or else list them all."""
    first, *arguments = sys.argv[1:] or ["--help"]
    name = first.replace("-", "_")
    if first in ("-h", "--help", "help", "list"):
        print("usage: lexrel JOB key=value ...")
        print("'lexrel JOB --help' gives its keys and an example.\n")
        for job in jobs.values():
            print(f"  {job.name:21}{job.doc.splitlines()[0]}")
    elif first == "--reference":
        print(reference_page(jobs.values()), end="")
    elif name in jobs:
        run_job(jobs[name], arguments)
    else:
        sys.exit(
            f"Error: there is no job '{first}'.{did_you_mean(name, jobs)} 'lexrel' lists them."
        )


def run_job(job: Job[Any], command_line: Sequence[str] | None = None) -> None:
    """Run the job with the keys of the command line, and print its summary or its error."""
    arguments = _parser(job).parse_intermixed_args(command_line)
    _log_to_stderr()
    # Lacking keys, the AWS library would ask the cloud's metadata address, which nobody named.
    os.environ.setdefault("AWS_EC2_METADATA_DISABLED", "true")
    # Schedulers end a job with SIGTERM. Like Ctrl-C, it should stop the engines and free the store.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        config = job.configure(Command.parse(arguments.settings, arguments.config_dir))
        if arguments.cfg:
            summary = yaml.safe_dump(config, allow_unicode=True, sort_keys=False).rstrip()
        else:
            summary, _ = job.run(job.check(config))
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


def _parser(job: Job[Any]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog=f"lexrel {job.name}",
        usage="%(prog)s key=value ...",
        description=job_help(job),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("settings", nargs="*", metavar="key=value", help=argparse.SUPPRESS)
    parser.add_argument("--cfg", action="store_true", help="show all settings")
    parser.add_argument("--config-dir", metavar="DIR", help="your own language/ and cluster/ files")
    return parser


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
