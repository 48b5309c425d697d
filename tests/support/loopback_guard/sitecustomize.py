"""On PYTHONPATH, this stops and records any Python process's attempt to leave the machine."""

import os
import sys
from pathlib import Path

_LOG = Path(os.environ["LOOPBACK_GUARD_LOG"])
_LOOPBACK = (None, "localhost", "127.0.0.1", "::1", "::ffff:127.0.0.1")


def _guard(event, arguments):
    if event == "socket.getaddrinfo":
        host = arguments[0]
    elif event == "socket.connect" and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if host not in _LOOPBACK:
        with _LOG.open("a") as log:
            print("blocked", host, file=log)
        raise ConnectionRefusedError(host)


with _LOG.open("a") as _file:
    print("guarding", *sys.orig_argv[1:3], file=_file)
sys.addaudithook(_guard)
