"""Running a job as a program."""

import argparse
import inspect
import logging
import os
import sys
from collections.abc import Callable
from typing import Any

import yaml
from botocore.exceptions import BotoCoreError

from lexrel_dist.cli.config import compose
from lexrel_dist.errors import LexrelError

_COMMON_KEYS = """keys of every job:
  language=en|pt     out=FOLDER       store=FOLDER (finished work, reused by later runs)
  data_dir=FOLDER    searched for published files before they are downloaded
  encoding=utf-8     of your text files
  +cluster=gpu1|gpu4|existing|standalone, cluster.address=HOST:PORT, cluster.spark_master=URL"""


def run_job(name: str, job: Callable[[dict[str, Any]], str]) -> None:
    """Call ``job`` with ``conf/NAME.yaml`` and the command line; print the summary it returns.

    The job's module docstring is its ``--help``.
    """
    parser = argparse.ArgumentParser(
        prog=f"python -m jobs.{name}",
        description=f"{inspect.getdoc(inspect.getmodule(job))}\n\n{_COMMON_KEYS}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("settings", nargs="*", metavar="key=value", help=argparse.SUPPRESS)
    parser.add_argument("--cfg", nargs="?", const="job", choices=["job"], help="show all settings")
    parser.add_argument("--config-dir", metavar="DIR", help="your own language/ and cluster/ files")
    arguments = parser.parse_intermixed_args()
    _log_to_stderr()
    # Lacking keys, the AWS library would ask the cloud's metadata address, which nobody named.
    os.environ.setdefault("AWS_EC2_METADATA_DISABLED", "true")
    try:
        config = compose(name, arguments.settings, arguments.config_dir)
        if arguments.cfg:
            print(yaml.safe_dump(config, allow_unicode=True, sort_keys=False), end="")
        else:
            print(job(config))
    except LexrelError as error:
        sys.exit(f"Error: {error}")
    except BotoCoreError as error:
        sys.exit(f"Error: {error}. Check the AWS credentials and AWS_ENDPOINT_URL.")
    except OSError as error:
        sys.exit(f"Error: {error}. Check the paths, the permissions and the free space.")
    except KeyboardInterrupt:
        print("Interrupted. The same command resumes from the last stored shard.", file=sys.stderr)
        sys.exit(130)


def _log_to_stderr() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%H:%M:%S"))
    log = logging.getLogger("lexrel_dist")
    log.handlers = [handler]
    log.setLevel(logging.INFO)
    log.propagate = False
