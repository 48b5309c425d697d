"""Install from conda-forge, inside this Python environment, what pip cannot.

That is each language's spaCy model and, where the system lacks them, Java and libarchive.
Arguments name further packages: spaCy models, such as fr_core_news_md, or programs for the checks.
"""

import asyncio
import ctypes.util
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Sequence
from importlib import resources
from importlib.util import find_spec
from pathlib import Path

import rattler
import yaml
from rattler.package_streaming import download_and_extract

from lexrel_dist import extras

_CHANNELS = ["conda-forge"]
_SPACY_VERSION = "3.8.0"
_OLDEST_JAVA = 17


async def install(more: Sequence[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        cache = Path(folder)
        gateway = rattler.Gateway(cache_dir=cache / "index")

        async def install_programs(names: list[str], prefix: Path) -> None:
            print(f"Installing {' and '.join(names)} in {prefix}")
            virtual = rattler.VirtualPackage.detect()
            records = await rattler.solve(_CHANNELS, names, gateway, virtual_packages=virtual)
            await rattler.install(records, prefix, cache / "packages", show_progress=False)

        models = [name for name in more if "_core_" in name]
        for name in (*_languages_models(), *models):
            if not find_spec(name):
                await _install_model(name, gateway, cache / name)
        has_libarchive = bool(extras.own_libarchive() or ctypes.util.find_library("archive"))
        programs = {f"openjdk={_OLDEST_JAVA}": _has_java(), "libarchive": has_libarchive}
        if missing := [name for name, is_there in programs.items() if not is_there]:
            await install_programs(missing, extras.PREFIX)
        for name in more:
            if name not in models and not (extras.TOOLS / name / "bin").is_dir():
                await install_programs([name], extras.TOOLS / name)


def _languages_models() -> list[str]:
    files = (resources.files("lexrel_dist.conf") / "language").iterdir()
    languages = (yaml.safe_load(file.read_bytes()) for file in files)
    return sorted(each["tagger"]["model"] for each in languages if "tagger" in each)


async def _install_model(name: str, gateway: rattler.Gateway, folder: Path) -> None:
    """Without its dependencies, which would be a second Python."""
    print(f"Installing the spaCy model {name}")
    wanted = [f"spacy-model-{name}=={_SPACY_VERSION}"]
    found = await gateway.query(_CHANNELS, ["noarch"], wanted, recursive=False)
    if not (records := [record for records in found for record in records]):
        raise LookupError(f"it has no {wanted[0]}")
    await download_and_extract(rattler.Client(), records[0].url, folder, records[0].sha256)
    shutil.copytree(folder / "site-packages", sysconfig.get_path("purelib"), dirs_exist_ok=True)


def _has_java() -> bool:
    home = extras.own_java_home() or os.environ.get("JAVA_HOME")
    if not (java := shutil.which(f"{home}/bin/java" if home else "java")):
        return False
    answer = subprocess.run([java, "-version"], capture_output=True, text=True).stderr
    version = re.search(r'version "(\d+)', answer)
    return bool(version and int(version[1]) >= _OLDEST_JAVA)


if __name__ == "__main__":
    try:
        asyncio.run(install(sys.argv[1:]))
    except Exception as error:  # rattler's errors share no base class.
        sys.exit(f"Error: cannot install from conda-forge ({error}). Check the network.")
