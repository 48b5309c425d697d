"""Does what an install does only once, so that no timed run pays for it.

This runs in its own process, so that what it imports takes no share of any run's memory.
"""

import compileall

from benchmarks.everything.peer_programs import ENCODER, MASKED_MODEL
from benchmarks.support.processes import REPOSITORY
from lexrel_dist.hypernymy.discovery.ranker import name_second_encoder
from lexrel_dist.models.checkpoint import Checkpoint

if __name__ == "__main__":
    Checkpoint.find(ENCODER)
    Checkpoint.find(MASKED_MODEL)
    Checkpoint.find(name_second_encoder("en"))
    for package in ("benchmarks", "jobs", "lexrel_dist"):
        compileall.compile_dir(REPOSITORY / package, quiet=1)
