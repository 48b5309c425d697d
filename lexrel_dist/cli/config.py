"""From ``key=value`` arguments to a job's configuration.

The defaults come from the job's settings. Hydra composes the files of the language and the
cluster, and the user's values are laid over all that as they were typed: Hydra's own grammar
would reject accents, and retype values such as ``nan`` and ``2026_01_01``.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib import resources
from pathlib import Path
from typing import Any

import hydra
from hydra.errors import HydraException
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException
from yaml import YAMLError

from lexrel_dist.errors import LexrelError, did_you_mean
from lexrel_dist.keys import Key, keys_of
from lexrel_dist.nested import leaves

Value = str | list[str]

_OUR_FILES = "lexrel_dist.conf"
# Its file shapes the engines of a job that names no cluster, if that job starts any.
_USUAL_CLUSTER = "local"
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
    """The keys that a user gave, as typed, and any folder of their own configuration files."""

    given: Mapping[str, Value]
    config_dir: str | None = None

    def __post_init__(self) -> None:
        for key, value in self.given.items():
            if not value or (isinstance(value, list) and not all(value)):
                raise LexrelError(f"'{key}' has an empty value. Give it one, or leave it out.")
            if _A_SECRET.search(str(value)):
                raise LexrelError(
                    f"{key}= has a password or a signature in its URL, which logs and results "
                    "would repeat. Put credentials in the environment, as in AWS_SECRET_ACCESS_KEY."
                )

    @classmethod
    def parse(cls, arguments: Sequence[str], config_dir: str | None = None) -> "Command":
        """Split each argument into its key and its value."""
        return cls(dict(map(_split_argument, arguments)), config_dir)


def compose(job: str, kind: type, command: Command) -> dict[str, Any]:
    """Return the value of every key of ``kind``, the job's settings. Types are given later."""
    declared = keys_of(kind)
    folder = Path(command.config_dir).resolve() if command.config_dir else None
    if folder and not folder.is_dir():
        raise LexrelError(f"--config-dir {folder} is not a folder. Check the path.")
    try:
        config = _defaults(job, declared)
        for name, key in declared.items():
            if key.group:
                choice = command.given.get(name, key.default or _USUAL_CLUSTER)
                config.merge_with({name: _read_group_file(key.group, str(choice), folder)})
        _set_values(config, command, declared)
        values: Any = OmegaConf.to_container(config, resolve=True)
    except (HydraException, OmegaConfBaseException, YAMLError) as error:
        raise LexrelError(f"Cannot compose the configuration: {error}") from error
    except UnicodeError as error:
        raise LexrelError(f"A YAML file in {folder} is not UTF-8. Save it as UTF-8.") from error

    if any(name.partition(".")[0] == "cluster" for name in command.given):
        values["cluster"]["is_chosen"] = True
    if folder and "language" in values:
        stop_words = folder / "stop_words" / f"{values['language'].get('code')}.txt"
        if stop_words.is_file():
            values["language"].setdefault("stop_words", str(stop_words))
    return values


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


def _read_group_file(group: str, choice: str, user_folder: Path | None) -> DictConfig:
    """Compose ``GROUP/CHOICE.yaml``. A file of the user's comes before ours of the same name."""
    our_folder = Path(str(resources.files(_OUR_FILES)))
    folders = [folder for folder in (user_folder, our_folder) if folder]
    choices = sorted({file.stem for folder in folders for file in folder.glob(f"{group}/*.yaml")})
    if choice not in choices:
        raise LexrelError(
            f"There is no {group} '{choice}'. Choose one of {', '.join(choices)}, or put "
            f"{group}/{choice}.yaml in a folder and pass it with --config-dir."
        )
    # Ours stay on the search path, so that a user's file can build on one in its defaults list.
    search_path = [f"hydra.searchpath=[pkg://{_OUR_FILES}]"] if user_folder else []
    with hydra.initialize_config_dir(str(folders[0]), version_base=None):
        composed = hydra.compose(overrides=[f"+{group}={choice}", *search_path])
    return composed.get(group) or OmegaConf.create()


def _set_values(config: DictConfig, command: Command, declared: Mapping[str, Key]) -> None:
    groups = [name for name, key in declared.items() if key.group]
    defaults = dict(leaves(OmegaConf.to_container(config)))  # type: ignore[arg-type]
    for name, value in command.given.items():
        if name in groups:
            continue
        if name not in defaults:
            hint = did_you_mean(name, [*defaults, *groups])
            raise LexrelError(f"Unknown key '{name}'.{hint} --help lists the keys.")
        may_be_null = defaults[name] is None or name.startswith("cluster.")
        OmegaConf.update(config, name, _read_value(value, may_be_null), merge=False)


def _read_value(value: Value, may_be_null: bool) -> Value | None:
    """Return the text as it is, unless it is a list in brackets or the word for no value."""
    if isinstance(value, list):
        return [_unquote(str(item)) for item in value]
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
