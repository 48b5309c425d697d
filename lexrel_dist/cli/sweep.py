"""``--multirun``: a run for each combination of the values between commas, in its own folder."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from pathlib import PurePosixPath
from typing import Any

from lexrel_dist.cli.config import Command
from lexrel_dist.cli.job import Job
from lexrel_dist.errors import LexrelError
from lexrel_dist.settings.common import is_one_path

_A_HYDRA_SWEEP = re.compile(r"(range|choice)\(.*\)")
# A quote counts only around a whole value, so that an apostrophe in a name is a letter.
_TOKEN = re.compile(r"""(?:^|(?<=[,\[]))\s*(?:"[^"]*"|'[^']*')\s*(?=[,\]]|$)|\\,|.""", re.DOTALL)
_LONGEST_LABEL = 48
# File systems allow 255, and a number may have to go in front.
_MOST_BYTES_IN_A_NAME = 240


def configure_sweep(
    job: Job[Any], command: Command, from_file: Mapping[str, Any]
) -> list[dict[str, Any]]:
    """Return the configuration of each run. The last key of the command changes fastest."""
    if job.configure_from_file:
        raise LexrelError(f"{job.name} works on one folder of releases. Leave --multirun out.")
    choices = {key: _list_choices(key, value) for key, value in command.given.items()}
    runs = [dict(zip(choices, values, strict=True)) for values in product(*choices.values())]
    configs = [job.configure(replace(command, given=run).over(from_file)) for run in runs]

    # With a value such as out=out/${scorer}, the user has named the folders.
    if len({config["out"] for config in configs}) < len(configs):
        for config, name in zip(configs, _name_folders(runs, choices), strict=True):
            config["out"] = f"{config['out'].rstrip('/')}/{name}"
    return configs


def split_at_commas(text: str) -> list[str]:
    r"""Split a value at each comma that is outside brackets, braces and quotes, and is not ``\,``.

    >>> split_at_commas("[a,b],d'água.tsv, 'x , um y'")
    ['[a,b]', "d'água.tsv", "'x , um y'"]
    """
    values = [""]
    depth = 0
    for token in _TOKEN.findall(text):
        if token in ("[", "{"):
            depth += 1
        elif token in ("]", "}"):
            depth = max(0, depth - 1)
        if token == "," and depth == 0:
            values.append("")
        else:
            values[-1] += "," if token == r"\," else token
    return [value.strip() for value in values]


def _list_choices(key: str, text: str) -> list[str]:
    """Return the values that a key takes in the sweep."""
    if key in ("out", "store"):
        return [text]
    if _A_HYDRA_SWEEP.fullmatch(text):
        values = _expand_with_hydra(key, text)
    else:
        values = split_at_commas(text)
    if len(values) > 1 and is_one_path(text):
        return [text]
    return list(dict.fromkeys(values))


def _expand_with_hydra(key: str, text: str) -> list[str]:
    from hydra.core.override_parser.overrides_parser import OverridesParser
    from hydra.errors import HydraException

    try:
        (override,) = OverridesParser.create().parse_overrides([f"{key}={text}"])
        values = list(override.sweep_string_iterator())
    except HydraException as error:
        raise LexrelError(
            f"{key}={text} is no valid sweep: {str(error).splitlines()[0]}"
        ) from error
    if not values:
        raise LexrelError(f"{key}={text} has no values. A range stops before its second number.")
    return values


def _name_folders(
    runs: Sequence[Mapping[str, str]], choices: Mapping[str, Sequence[str]]
) -> list[str]:
    """Name each run by what is swept, as in ``scorer=cloze,seed=1``, with a number if need be."""
    labels = {key: _label_values(values) for key, values in choices.items() if len(values) > 1}
    names = [",".join(f"{key}={labels[key][run[key]]}" for key in labels) for run in runs]
    names = [name.encode()[:_MOST_BYTES_IN_A_NAME].decode(errors="ignore") for name in names]
    if len({name.casefold() for name in names}) < len(names):
        return [f"{number}-{name}" for number, name in enumerate(names, 1)]
    return names


def _label_values(values: Sequence[str]) -> dict[str, str]:
    """Make values fit for a folder's name. A path keeps its last part, if that tells it apart."""
    last_parts = [PurePosixPath(value).name for value in values]
    texts = last_parts if len(set(last_parts)) == len(values) else values
    labels = [re.sub(r"[^\w.@-]+", "_", text).strip("_")[-_LONGEST_LABEL:] for text in texts]
    return dict(zip(values, labels, strict=True))
