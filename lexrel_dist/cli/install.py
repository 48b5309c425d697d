"""Install from conda-forge, inside this Python environment, what pip cannot.

That is the spaCy models and, where the system lacks them, Java and libarchive.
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
from importlib.util import find_spec
from pathlib import Path

import rattler
from rattler.package_streaming import download_and_extract

from lexrel_dist import extras

_CHANNELS = ["conda-forge"]
_SPACY_MODELS = {
    "en_core_web_sm": "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121",
    "pt_core_news_md": "deb8baca04613fa8492d3219fc59217801355dc63aa5f3b6f7bb5b635cee6569",
}
_OLDEST_JAVA = 17


async def install() -> None:
    with tempfile.TemporaryDirectory() as folder:
        cache = Path(folder)
        gateway = rattler.Gateway(cache_dir=cache / "index")
        for name, checksum in _SPACY_MODELS.items():
            if not find_spec(name):
                await _install_model(name, checksum, gateway, cache / name)
        has_libarchive = bool(extras.own_libarchive() or ctypes.util.find_library("archive"))
        programs = {f"openjdk={_OLDEST_JAVA}": _has_java(), "libarchive": has_libarchive}
        if missing := [name for name, is_there in programs.items() if not is_there]:
            print(f"Installing {' and '.join(missing)} in {extras.PREFIX}")
            virtual = rattler.VirtualPackage.detect()
            records = await rattler.solve(_CHANNELS, missing, gateway, virtual_packages=virtual)
            await rattler.install(records, extras.PREFIX, cache / "packages", show_progress=False)


async def _install_model(name: str, checksum: str, gateway: rattler.Gateway, folder: Path) -> None:
    """Without its dependencies, which would be a second Python."""
    print(f"Installing the spaCy model {name}")
    found = await gateway.query(_CHANNELS, ["noarch"], [f"spacy-model-{name}"], recursive=False)
    digest = bytes.fromhex(checksum)
    url = next(record.url for records in found for record in records if record.sha256 == digest)
    await download_and_extract(rattler.Client(), url, folder, digest)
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
        asyncio.run(install())
    except Exception as error:  # rattler's errors share no base class.
        sys.exit(f"Error: cannot install from conda-forge ({error}). Check the network.")
