"""The file that lists the nightly targets."""

import re
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import yaml

from lexrel_dist.cli.config import Command, settings_from
from lexrel_dist.cli.jobs import BUILDING_JOBS
from lexrel_dist.errors import LexrelError, did_you_mean
from lexrel_dist.files.locations import Location
from lexrel_dist.files.text import read_lines
from lexrel_dist.nested import leaves
from lexrel_dist.releases.gates import Gates
from lexrel_dist.releases.targets import Target

# Given at the top of the file or on the command line, these apply to every target.
_SHARED = ("language", "store", "data_dir", "encoding", "seed", "cluster")
# Only one thread gives the same vectors as a build from scratch.
_DEFAULTS = {"train_word2vec": {"threads": "1"}}


class _Loader(yaml.BaseLoader):
    """Every value is text, so that "no" and "null" stay words, and no key may hide another."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        names = [key.value for key, _ in node.value]
        for index, (key, _) in enumerate(node.value):
            if key.value in names[:index]:
                raise yaml.YAMLError(f"line {key.start_mark.line + 1} repeats '{key.value}'")
        return super().construct_mapping(node, deep)


def with_file(request: Command, only: tuple[str, ...] = ()) -> tuple[Command, dict[str, Any]]:
    """The request over the keys at the top of its ``config=`` file, and that file's targets."""
    if not (path := request.given.get("config")):
        if only:
            return request, {}
        raise LexrelError("Pass config=FILE, which lists the targets. --help has an example.")
    file = Location.parse(str(path))
    try:
        content = yaml.load("".join(read_lines(file)), _Loader)
    except (yaml.YAMLError, RecursionError) as error:
        raise LexrelError(f"{file} is not YAML: {' '.join(str(error).split())}") from error
    targets = content.pop("targets", None) if isinstance(content, dict) else None
    if not (targets and isinstance(targets, dict)):
        raise LexrelError(f"{file} has no 'targets:' with a name for each. See docs/nightly.md.")
    top = {key.lstrip("+"): v for key, v in leaves(content) if not only or key in only}
    return Command(request.job, {**top, **request.given}, request.config_dir), targets


def with_targets(request: Command) -> dict[str, Any]:
    """The settings of ``jobs.nightly``, with each target's whole configuration."""
    request, listed = with_file(request)
    config = request.compose()
    return config | {"targets": list(map(asdict, _targets(request, listed, config["gates"])))}


def _targets(request: Command, listed: Mapping[str, Any], gates: Mapping[str, Any]) -> list[Target]:
    shared = {key: v for key, v in request.given.items() if key.partition(".")[0] in _SHARED}
    targets: list[Target] = []
    for name, entry in listed.items():
        try:
            targets.append(_target(name, entry, Command("", shared, request.config_dir), gates))
            if missing := set(targets[-1].needs) - {each.name for each in targets[:-1]}:
                raise LexrelError(
                    f"It reads the target '{min(missing)}', which must be listed above it."
                )
        except LexrelError as error:
            raise LexrelError(f"{request.given['config']}, target {name}: {error}") from error
    return targets


def _target(name: str, entry: Any, shared: Command, gates: Mapping[str, Any]) -> Target:
    if not re.fullmatch(r"\w[\w-]*", name):
        raise LexrelError("Its name becomes a folder's. Use letters, digits, - and _.")
    keys = {
        key.lstrip("+"): value for key, value in leaves(entry if isinstance(entry, dict) else {})
    }
    if (job := str(keys.pop("job", ""))) not in BUILDING_JOBS:
        hint = did_you_mean(job, BUILDING_JOBS)
        raise LexrelError(f"Give it a job: one of {', '.join(BUILDING_JOBS)}.{hint}")
    if placed := keys.keys() & {"out", "store"}:
        raise LexrelError(f"Put {min(placed)}: at the top of the file, for all targets.")
    own_gates = {key[6:]: keys.pop(key) for key in list(keys) if key.startswith("gates.")}
    given = {**_DEFAULTS.get(job, {}), **shared.given, **keys}
    config = Command(job, given, shared.config_dir).compose()
    return Target(name, job, config, settings_from({**gates, **own_gates}, Gates))
