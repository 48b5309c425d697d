"""Time every job and every call of the Python API, beside the best peer.

    pip install --no-deps --target build/peers -r benchmarks/requirements.txt
    python -m benchmarks.everything DATA [NAME ...] [--scale 10]

Each run is a new process with an empty store, and its time includes start-up, as does the peer's.
Each time is the median of --runs. The user's cache is left as it is, so only the first run on a
machine pays for filling it. Memory is that of all a run's processes, which is sampled.

Finished runs are kept in --folder, so the command resumes until the code changes. A peer that is
not installed is reported as missing.

With --floors, each job that is under twice as fast as a peer is also profiled once. The floor is
the share of its CPU time that goes to importing libraries, to networks, and to spaCy, gensim,
bzip2, PDFium and python-docx. The last column estimates the ratio if all the rest took no time,
and the cores were as busy as they are now.
"""

import re
import sys
from collections.abc import Mapping
from pathlib import Path
from statistics import median

from benchmarks.everything import peer_programs
from benchmarks.everything.calls import CALLS
from benchmarks.everything.cases import CASES, Peer, Trial
from benchmarks.everything.floors import PROFILER, measure_floor
from benchmarks.everything.inputs import Inputs
from benchmarks.support.commands import make_parser, print_table
from benchmarks.support.peers import INSTALL, check_peer
from benchmarks.support.processes import RunError, time_commands
from lexrel_dist.engines.environment import environment_with

_HEADER = ["Job or call", "Input", "Seconds", "GB", "Peer", "Its seconds", "Times as fast"]
_AIM = 2


def spell_command(name: str, keys: Mapping[str, object]) -> list[str]:
    """Return the arguments with which Python runs a job or makes a call."""
    if name in CALLS:
        return ["-m", "benchmarks.everything.calls", name, *map(str, keys.values())]
    job_and_keys = name.partition("(")[0].split()
    return ["-m", "jobs", *job_and_keys, *(f"{key}={value}" for key, value in keys.items())]


def time_peer(peer: Peer, folder: Path) -> float:
    """Return the seconds of one run of a peer. Cases that share it share the run."""
    program = peer.program.__name__
    folder /= "_".join([program, *(file.name for file in peer.files)])
    arguments = ["-m", peer_programs.__name__, program, *map(str, peer.files)]
    return time_commands([arguments], folder, cwd=folder)[0].seconds


@environment_with({"HF_HUB_OFFLINE": "1"})  # So that no run waits for the Hub.
def time_trial(name: str, trial: Trial, folder: Path, runs: int, floors: bool) -> list[list[str]]:
    """Return the cells that hold a trial's figures, in a row for each peer.

    Our runs and the peers' alternate, so that a drift of the machine's speed meets both.
    """
    commands = [spell_command(*command) for command in (*trial.before, (name, trial.keys))]
    peers = {peer: list[float]() for peer in trial.peers if check_peer(peer.package)}
    own_name = re.sub(r"[ ()]+", "_", name)
    usages = []
    for run in range(runs):
        own_folder = folder / str(run) / own_name
        usages.append(time_commands(commands, own_folder, cwd=own_folder)[-1])
        for peer, times in peers.items():
            times.append(time_peer(peer, folder / str(run) / "peers"))
    seconds = median(each.seconds for each in usages)
    ours = [f"{seconds:.1f}", f"{median(each.peak_bytes for each in usages) / 1e9:.2f}"]
    rows = []
    for peer, times in peers.items():
        ratio = median(times) / seconds
        rows.append([*ours, peer.title, f"{median(times):.1f}", f"{ratio:.2f}"])
        # A call has its job's floor, and py-spy does not see into Ray's or Spark's own processes.
        if floors and ratio < _AIM and name not in CALLS and "+cluster" not in name:
            share = measure_floor(commands[-1], folder / "floors" / own_name)
            rows[-1] += [f"{share:.0%}", f"{ratio / share:.1f}"]
    rows += [[*ours, f"missing: {peer.title}"] for peer in trial.peers if peer not in peers]
    return rows or [[*ours, "none"]]


def main() -> None:
    parser = make_parser(__doc__, reads_data=True)
    parser.add_argument("names", nargs="*", help="run only the cases whose names hold one of these")
    parser.add_argument("--folder", type=Path, default=Path("out/everything"))
    parser.add_argument("--size", choices=["small", "large"], help="by default, both")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the large inputs")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--floors", action="store_true", help="also profile the slower jobs")
    options = parser.parse_intermixed_args()
    names = [name for name in CASES if any(part in name for part in options.names or [""])]
    if not names:
        sys.exit(f"No case has such a name. The cases are: {', '.join(CASES)}.")
    if not (options.data / "discovery").is_dir():
        sys.exit(f"{options.data} is not the folder of the benchmarks' data: it has no discovery/.")
    if options.floors and not PROFILER.exists():
        sys.exit(f"--floors needs py-spy. In the checkout, run: {INSTALL}")
    time_commands([["-m", "benchmarks.everything.preparing"]], options.folder / "preparing")

    header = _HEADER + ["Floor", "At the floor"] * options.floors
    print_table(header, [])
    failure_count = 0
    for size in [options.size] if options.size else ["small", "large"]:
        is_large = size == "large"
        folder = options.folder.resolve() / (f"large-{options.scale:g}" if is_large else "small")
        inputs = Inputs(options.data.resolve(), folder / "inputs", is_large, options.scale)
        inputs.folder.mkdir(parents=True, exist_ok=True)
        for name in names:
            if not (trial := CASES[name](inputs)):
                continue
            try:
                rows = time_trial(name, trial, folder, options.runs, options.floors)
            except RunError as error:
                rows = [["", "", str(error)]]
                failure_count += 1
            for figures in rows:
                cells = [f"`{name}`", trial.input, *figures]
                print("|", " | ".join(cells + [""] * (len(header) - len(cells))), "|", flush=True)
    if failure_count:
        sys.exit(f"{failure_count} run(s) failed.")


if __name__ == "__main__":
    main()
