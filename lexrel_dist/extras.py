"""Where to find what pip cannot install, when the system lacks it."""

import sys
from pathlib import Path

INSTALL = "python -m lexrel_dist.cli.install"
PREFIX = Path(sys.prefix) / "lexrel-extras"
TOOLS = Path(sys.prefix) / "lexrel-tools"


def own_java_home() -> Path | None:
    home = PREFIX / "lib/jvm"
    return home if (home / "bin/java").is_file() else None


def own_libarchive() -> Path | None:
    files = (PREFIX / "lib" / name for name in ("libarchive.so", "libarchive.dylib"))
    return next((file for file in files if file.is_file()), None)
