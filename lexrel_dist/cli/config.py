"""From ``key=value`` arguments to a job's configuration.

The defaults come from the job's settings. The files of the language and the cluster are laid over
them, and the user's values over all that as they were typed: Hydra's own grammar would
reject accents, and retype values such as ``nan`` and ``2026_01_01``.
"""

import json
import logging
import re
import shlex
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException
from yaml import YAMLError

from lexrel_dist.errors import LexrelError, did_you_mean
from lexrel_dist.keys import Key, keys_of, leaves
from lexrel_dist.settings.group_files import OUR_FILES, find_config_dir, read_group_file

log = logging.getLogger(__name__)

# Its file shapes the engines of a job that names no cluster, if that job starts any.
_USUAL_CLUSTER = "local"
_NO_HYDRA_KEYS = "Hydra's own settings do not apply here: out= names the folder, and -m sweeps."
# As in "~cluster" and "~cluster=gpu4", but not in a path such as "~/pairs.tsv".
_A_REMOVAL = re.compile(r"~(\w[\w.-]*)(?:=.*)?")
# As in "[x] is a [y]" and "[lemma=dar] [pos=NOUN]", which are no lists.
_A_PATTERN = re.compile(r"\[\s*([xy]?\]|\w+\s*!?[=~])", re.IGNORECASE)
_LIST_ITEM = re.compile(r"""\s*("[^"]*"|'[^']*'|[^,]+)\s*(?:,|$)""")
# A password may have a slash in it, but after a host and a port a slash starts the path.
_A_SECRET = re.compile(
    r"://[^/\s:]*:(?!\d+/)[^\s@]*@|https?://[^/\s]*@"
    r"|://.*[?&](X-Amz-|(sig|\w*(signature|token|key))=)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Command:
    """What a user asked for.

    Attributes:
        given: The keys with their values: text as it was typed, or whatever a YAML file holds.
        config_dir: A folder of the user's own configuration files.
        removed: The keys given as ``~key``, which lose the value that any file gives them.
    """

    given: Mapping[str, Any]
    config_dir: str | None = None
    removed: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for key, value in self.given.items():
            if value in ("", []) or (isinstance(value, list) and "" in value):
                raise LexrelError(f"'{key}' has an empty value. Give it one, or leave it out.")
            if _A_SECRET.search(str(value)):
                raise LexrelError(
                    f"{key}= has a password or a signature in its URL, which logs and results "
                    "would repeat. Put credentials in the environment, as in AWS_SECRET_ACCESS_KEY."
                )

    @classmethod
    def parse(cls, arguments: Sequence[str], config_dir: str | None = None) -> "Command":
        """Read ``key=value`` and ``~key`` arguments. Of two for one key, the later one counts."""
        given: dict[str, str] = {}
        removed = []
        for argument in arguments:
            if removal := _A_REMOVAL.fullmatch(argument):
                removed.append(removal[1])
                given = _without(given, [removal[1]])
            else:
                key, value = _split_argument(argument)
                given[key] = value
        return cls(given, config_dir, tuple(removed))

    def over(self, from_file: Mapping[str, Any]) -> "Command":
        """Return this command with the keys of a file that it neither gives nor removes."""
        return replace(self, given={**_without(from_file, self.removed), **self.given})

    def only(self, names: Sequence[str]) -> "Command":
        """Return this command with just these keys, and those inside them."""
        given = {key: value for key, value in self.given.items() if _is_among(key, names)}
        removed = tuple(key for key in self.removed if _is_among(key, names))
        return replace(self, given=given, removed=removed)


def compose(job: str, kind: type, command: Command) -> dict[str, Any]:
    """Return the value of every key of ``kind``, the job's settings. Types are given later."""
    declared = keys_of(kind)
    folder = find_config_dir(command.config_dir)
    with _explaining_errors(folder):
        config = _start_config(job, declared, command.given, folder)
        known = dict(leaves(_as_dict(config)))
        for name in command.removed:
            _remove_key(config, name, declared, known)
        for name, value in command.given.items():
            _set_key(config, name, value, declared, known)
        values: Any = OmegaConf.to_container(config, resolve=True, throw_on_missing=True)

    if any(_is_among(name, ["cluster"]) for name in command.given):
        values["cluster"]["is_chosen"] = True
    return values


def read_config_file(job: str, kind: type, file: Path, config_dir: str | None) -> dict[str, Any]:
    """Return the keys of a Hydra config file and of its ``defaults``, as a command would give them.

    A language or a cluster becomes its name, and those of its keys that the file changes.
    """
    if not file.is_file():
        raise LexrelError(f"There is no config file {file}. Check --config-name and --config-dir.")
    declared = keys_of(kind)
    groups = [name for name, key in declared.items() if key.group]
    folder = find_config_dir(config_dir)
    with _explaining_errors(file.parent):
        if "hydra" in OmegaConf.load(file):
            log.warning("The 'hydra' section of %s is ignored. %s", file, _NO_HYDRA_KEYS)
        content = _as_dict(_compose_files(file.parent, file.name, folder))
        in_defaults_list = content.pop("hydra")["runtime"]["choices"]
        given = dict(leaves(content))
        # What --cfg prints names no files, but it has these two.
        if "language.code" in given:
            named = given.get("language.locale") or given["language.code"]
            in_defaults_list.setdefault("language", named)
        if given.pop("cluster.is_chosen", False):
            in_defaults_list.setdefault("cluster", _USUAL_CLUSTER)

        choices = {name: given.pop(name, None) or in_defaults_list.get(name) for name in groups}
        choices = {name: choice for name, choice in choices.items() if choice}
        start = _as_dict(_start_config(job, declared, choices, folder))
    of_groups = leaves({name: start[name] for name in groups})
    unchanged = [name for name, value in of_groups if name in given and given[name] == value]
    return choices | _without(given, unchanged)


@contextmanager
def _explaining_errors(folder: Path | None) -> Iterator[None]:
    try:
        yield
    except UnicodeError as error:
        raise LexrelError(f"A YAML file in {folder} is not UTF-8. Save it as UTF-8.") from error
    except (OmegaConfBaseException, ValueError, YAMLError) as error:
        raise LexrelError(f"Cannot compose the configuration: {error}") from error


def _start_config(
    job: str, declared: Mapping[str, Key], choices: Mapping[str, Any], folder: Path | None
) -> DictConfig:
    """Return the defaults, with the files of the chosen language and cluster laid over them."""
    config = _defaults(job, declared)
    for name, key in declared.items():
        if key.group:
            choice = choices.get(name, key.default or _USUAL_CLUSTER)
            config.merge_with({name: read_group_file(key.group, _unquote(str(choice)), folder)})
    return config


def _defaults(job: str, declared: Mapping[str, Key]) -> DictConfig:
    config = OmegaConf.create()
    for name, key in declared.items():
        value = key.default
        if key.group:
            value = {}
        elif key.in_language:
            fallback = "null" if value is None else value
            value = f"${{oc.select:language.{key.in_language},{fallback}}}"
        elif name == "out":
            value = value.replace("JOB", job)
        OmegaConf.update(config, name, value)
    return config


def _compose_files(folder: Path, name: str, user_folder: Path | None) -> DictConfig:
    """Compose a file of ``folder`` with Hydra. Its defaults may name our files or the user's."""
    import hydra  # Most commands name no file, and need not wait for it.

    places = [f"file://{user_folder}"] if user_folder else []
    search_path = json.dumps([*places, f"pkg://{OUR_FILES}"], ensure_ascii=False)
    try:
        with hydra.initialize_config_dir(str(folder), version_base=None):
            overrides = [f"hydra.searchpath={search_path}"]
            return hydra.compose(name, overrides, return_hydra_config=True)
    except hydra.errors.HydraException as error:
        raise LexrelError(f"Cannot compose the configuration: {error}") from error


def _set_key(
    config: DictConfig, name: str, value: Any, declared: Mapping[str, Key], known: Mapping[str, Any]
) -> None:
    if name in declared and declared[name].group:
        return
    mapping, entry = _split_entry(name, declared)
    if entry:
        OmegaConf.update(config, mapping, {entry: _read_value(value, may_be_null=False)})
    elif name in known or name in declared:
        may_be_null = known.get(name) is None or name.startswith("cluster.")
        OmegaConf.update(config, name, _read_value(value, may_be_null), merge=False)
    else:
        raise _unknown_key(name, [*known, *declared])


def _remove_key(
    config: DictConfig, name: str, declared: Mapping[str, Key], known: Mapping[str, Any]
) -> None:
    """Undo what the file of a language or a cluster says of a key."""
    parent, entry = _split_entry(name, declared)
    if not (entry or any(_is_among(each, [name]) for each in (*known, *declared))):
        raise _unknown_key(name, [*known, *declared])
    groups = [group for group, key in declared.items() if key.group]
    if name in groups or not _is_among(name, groups):
        return
    if name in declared:
        OmegaConf.update(config, name, declared[name].default, merge=False)
        return
    if not entry:
        parent, _, entry = name.rpartition(".")
    if section := OmegaConf.select(config, parent):
        section.pop(entry, None)


def _split_entry(name: str, declared: Mapping[str, Key]) -> tuple[str, str]:
    """Split the name of a mapping's entry, which may have dots, from the name of the mapping."""
    for mapping, key in declared.items():
        if key.is_mapping and name.startswith(f"{mapping}."):
            return mapping, name.removeprefix(f"{mapping}.")
    return name, ""


def _unknown_key(name: str, known: Sequence[str]) -> LexrelError:
    if name.startswith(("hydra.", "hydra/")):
        return LexrelError(f"Unknown key '{name}'. {_NO_HYDRA_KEYS}")
    return LexrelError(f"Unknown key '{name}'.{did_you_mean(name, known)} --help lists the keys.")


def _is_among(name: str, names: Iterable[str]) -> bool:
    """Tell whether a key is one of these, or is inside one as ``cluster.actors`` is."""
    return any(f"{name}.".startswith(f"{each}.") for each in names)


def _without(given: Mapping[str, Any], names: Sequence[str]) -> dict[str, Any]:
    return {key: value for key, value in given.items() if not _is_among(key, names)}


def _as_dict(config: DictConfig) -> Any:
    return OmegaConf.to_container(config)


def _read_value(value: Any, may_be_null: bool) -> Any:
    """Return text as it is, unless it is a list in brackets or the word for no value."""
    if isinstance(value, list):
        return [_unquote(item) if isinstance(item, str) else item for item in value]
    if not isinstance(value, str):
        return value
    if value == "null" and may_be_null:
        return None
    if value.startswith("[") and value.endswith("]") and not _A_PATTERN.match(value):
        return [_unquote(item.strip()) for item in _LIST_ITEM.findall(value[1:-1])]
    return _unquote(value)


def _unquote(text: str) -> str:
    """Remove the quotes that Hydra's users put around a value."""
    return text[1:-1] if re.fullmatch(r"'[^']*'|\"[^\"]*\"", text) else text


def _split_argument(argument: str) -> tuple[str, str]:
    key, equals, value = argument.partition("=")
    if not (equals and value):
        raise LexrelError(
            f"'{key}' is not key=value. Put quotes around a value that has spaces, as in "
            'pairs="my pairs.tsv". --help lists the keys.'
        )
    return key.lstrip("+"), value


def refuse_repeated_arguments(arguments: Sequence[str], kind: type) -> None:
    """Check a command line for the settings ``kind``. ``+key`` and ``++key`` count as ``key``."""
    given = defaultdict(list)
    for argument in arguments:
        for name, value in Command.parse([argument]).given.items():
            given[name].append(value)
    declared = keys_of(kind)
    for name, values in given.items():
        if len(values) == 1:
            continue
        if name in declared and declared[name].is_list:
            remedy = f"To use all its values, give one list: {_show_as_list(name, values)}"
        else:  # The values are not shown, since one of Spark's may be a secret.
            remedy = f"Keep one. To run the job once for each, pass -m and {name}=A,B."
        raise LexrelError(f"{name}= is given more than once. {remedy}")


def _show_as_list(name: str, values: Sequence[str]) -> str:
    """Return the one argument that has all the values, as it is typed in a shell."""
    if any("[" in value for value in values):
        return shlex.quote(f'{name}=["A","B"]')
    return shlex.quote(f"{name}={','.join(values)}")
