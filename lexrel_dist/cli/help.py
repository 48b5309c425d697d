"""``--help`` and the reference page, both written from the keys' declarations."""

import inspect
import textwrap
from collections.abc import Iterable, Mapping
from typing import Any

from lexrel_dist.cli.job import Job
from lexrel_dist.keys import Key, Role, keys_of
from lexrel_dist.settings.common import JobSettings

_WIDTH = 100
_FIRST_KEYS = ("corpus", "datasets", "pairs", "scorer", "scorers", "source", "target")
_ROLES = {Role.INPUT: "Input", Role.MAYBE_INPUT: "May be an input", Role.NO_EFFECT: "No effect"}
_INTRODUCTION = """\
# Keys

`lexrel --reference` writes this page from the keys' declarations.
[Configuration](configuration.md) says how to give them. An empty default means that the key is
required, or that the job decides as its meaning says.

The last column is for [nightly builds](releases.md). A target runs again when the content of an
*input* changes, or the value of any key but those with *no effect* on results.
"""


def job_help(job: Job[Any]) -> str:
    """Return the job's description, a line for each of its main keys, and the others' names."""
    keys, common = keys_of(job.settings), keys_of(JobSettings)
    main = [name for name, key in keys.items() if not key.is_rare]
    # What the job cannot do without comes first, and what every job has comes last.
    main.sort(key=lambda name: (name in common, name not in _FIRST_KEYS))
    lines = [inspect.cleandoc(job.doc), "", "keys, with their defaults:"]
    lines += [f"  {_typed(name, keys[name]):22}  {keys[name].help}" for name in main]
    rare = {
        f"{name.partition('.')[0]}.*" if "." in name else _typed(name, key): None
        for name, key in keys.items()
        if key.is_rare
    }
    if rare:
        lines.append("more keys, which docs/reference/keys.md describes:")
        lines += textwrap.wrap("  ".join(rare), _WIDTH, initial_indent="  ", subsequent_indent="  ")
    return "\n".join(lines)


def reference_page(jobs: Iterable[Job[Any]]) -> str:
    """Return docs/reference/keys.md: the keys of every job, and then each job's own."""
    common = keys_of(JobSettings)
    sections = [
        _INTRODUCTION,
        "## Every job\n",
        "Every job has these keys, except `rollback` and `prune`.\n",
        _table(common),
    ]
    for job in jobs:
        own = {name: key for name, key in keys_of(job.settings).items() if key != common.get(name)}
        summary = job.doc.strip().splitlines()[0]
        sections += [f"## `{job.name}`\n", f"{summary}\n", _table(own)]
    return "\n".join(sections)


def _table(keys: Mapping[str, Key]) -> str:
    rows = ["| Key | Default | Meaning | |", "|---|---|---|---|"]
    for name, key in keys.items():
        default = f"`{_default_text(key)}`" if key.default is not None else ""
        if key.in_language:
            default = f"the language's `{key.in_language}`" + (f", or {default}" if default else "")
        rows.append(f"| `{name}` | {default} | {key.help} | {_ROLES.get(key.role, '')} |")
    return "\n".join([*rows, ""])


def _typed(name: str, key: Key) -> str:
    """Return the key with its default, as a user would type it."""
    prefix = "+" if name == "cluster" else ""
    return f"{prefix}{name}={_default_text(key)}"


def _default_text(key: Key) -> str:
    if key.default is None:
        return ""
    return str(key.default).lower() if isinstance(key.default, bool) else str(key.default)
