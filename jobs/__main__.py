"""The ``lexrel`` command."""

from jobs.catalogue import JOBS
from lexrel_dist.cli.main import run_lexrel


def main() -> None:
    run_lexrel(JOBS)


if __name__ == "__main__":
    main()
