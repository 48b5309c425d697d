"""From ``key=value`` arguments to checked settings, through Hydra."""

import re
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import resources
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

import hydra
from hydra.core.global_hydra import GlobalHydra
from hydra.core.override_parser.types import Quote, QuotedString
from hydra.errors import HydraException
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException
from yaml import YAMLError

from lexrel_dist.errors import LexrelError, did_you_mean
from lexrel_dist.nested import leaves
from lexrel_dist.validation import check_keys

Settings = TypeVar("Settings")

_OURS = "lexrel_dist.conf"
# Each key that chooses a file: its folder in conf/, and how Hydra is told.
_GROUPS = {
    "language": ("language", "language"),
    "target_language": ("language", "language@target_language"),
    "cluster": ("cluster", "+cluster"),
}
# As in "[x] is a [y]" and "[lemma=dar] [pos=NOUN]", which are no lists.
_A_PATTERN = re.compile(r"\[\s*([xy]?\]|\w+\s*!?[=~])", re.IGNORECASE)
_A_SECRET = re.compile(
    r"://[^/\s]*:[^\s@]*@|https?://[^/\s]*@|://.*[?&](X-Amz-|(sig|\w*(signature|token|key))=)",
    re.IGNORECASE,
)
_LIST_ITEM = re.compile(r"""\s*("[^"]*"|'[^']*'|[^,]+)\s*(?:,|$)""")


@dataclass(frozen=True)
class Command:
    """A job, and the keys that the user gave it, as typed."""

    job: str
    given: Mapping[str, str | list[str]]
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
    def parse(cls, job: str, arguments: Sequence[str], config_dir: str | None = None) -> "Command":
        return cls(job, dict(map(_key_and_value, arguments)), config_dir)

    def compose(self) -> dict[str, Any]:
        """The job's configuration. Values get their types later."""
        given, job, folder = dict(self.given), self.job, Path(self.config_dir or ".").resolve()
        try:
            with _hydra(folder if self.config_dir else None):
                chosen = {key: str(given.pop(key)) for key in _GROUPS if key in given}
                groups = [_choose(key, choice, job) for key, choice in chosen.items()]
                base = OmegaConf.to_container(hydra.compose(job, groups))
                defaults = dict(leaves(base))  # type: ignore[arg-type]
                values = [_override(key, value, defaults) for key, value in given.items()]
                composed = hydra.compose(job, groups + values)
                config: Any = OmegaConf.to_container(composed, resolve=True)
        except (HydraException, OmegaConfBaseException, YAMLError) as error:
            raise LexrelError(f"Cannot compose the configuration: {error}") from error
        except UnicodeError as error:
            raise LexrelError(f"A YAML file in {folder} is not UTF-8. Save it as UTF-8.") from error
        stop_words = folder / "stop_words" / f"{config.get('language', {}).get('code')}.txt"
        if self.config_dir and stop_words.is_file():
            config["language"].setdefault("stop_words", str(stop_words))
        return config


def compose(job: str, arguments: Sequence[str], config_dir: str | None = None) -> dict[str, Any]:
    return Command.parse(job, arguments, config_dir).compose()


def settings_from(config: Mapping[str, Any], kind: type[Settings]) -> Settings:
    return check_keys(config, kind, "--help lists the keys, with an example.")


def _key_and_value(argument: str) -> tuple[str, str]:
    key, equals, value = argument.partition("=")
    if not (equals and value):
        raise LexrelError(
            f"'{key}' is not key=value. Put quotes around a value that has spaces, as in "
            'pairs="my pairs.tsv". --help lists the keys.'
        )
    return key.lstrip("+"), value


@contextmanager
def _hydra(users: Path | None) -> Iterator[None]:
    """The user's files are laid over a copy of ours, since a search path would prefer ours."""
    if users is None:
        with hydra.initialize_config_module(_OURS, version_base=None):
            yield
        return
    if not users.is_dir():
        raise LexrelError(f"--config-dir {users} is not a folder. Check the path.")
    with TemporaryDirectory() as both:
        shutil.copytree(str(resources.files(_OURS)), both, dirs_exist_ok=True)
        for group in (each for each in ("language", "cluster") if (users / each).is_dir()):
            shutil.copytree(users / group, Path(both, group), dirs_exist_ok=True)
        with hydra.initialize_config_dir(both, version_base=None):
            yield


def _choose(key: str, choice: str, job: str) -> str:
    group, override = _GROUPS[key]
    choices = GlobalHydra.instance().config_loader().get_group_options(group, config_name=job)
    if choice not in choices:
        raise LexrelError(
            f"There is no {group} '{choice}'. Choose one of {', '.join(choices)}, or put "
            f"{group}/{choice}.yaml in a folder and pass it with --config-dir."
        )
    return f"{override}={choice}"


def _override(key: str, value: str | list[str], defaults: Mapping[str, Any]) -> str:
    """Quoted, since Hydra's grammar rejects accents and would retype "nan" or "2026_01_01"."""
    if key not in defaults:
        hint = did_you_mean(key, [*defaults, *_GROUPS])
        raise LexrelError(f"Unknown key '{key}'.{hint} --help lists the keys.")
    if isinstance(value, list):
        return f"{key}=[{','.join(_quoted(str(item)) for item in value)}]"
    if value == "null" and (defaults[key] is None or key.startswith("cluster.")):
        return f"{key}=null"
    if value.startswith("[") and value.endswith("]") and not _A_PATTERN.match(value):
        items = (_quoted(item.strip()) for item in _LIST_ITEM.findall(value[1:-1]))
        return f"{key}=[{','.join(items)}]"
    return f"{key}={_quoted(value)}"


def _quoted(text: str) -> str:
    if re.fullmatch(r"'[^']*'|\"[^\"]*\"", text):  # Quoted for Hydra already.
        text = text[1:-1]
    return QuotedString(text, Quote.single).with_quotes()
