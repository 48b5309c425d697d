"""Runs pytest inside a new network namespace, whose loopback is down until this brings it up."""

import fcntl
import os
import socket
import struct
import sys

SET_FLAGS, UP = 0x8914, 0x1

if __name__ == "__main__":
    with socket.socket() as control:
        fcntl.ioctl(control, SET_FLAGS, struct.pack("16sH14x", b"lo", UP))
    os.execv(sys.executable, [sys.executable, "-m", "pytest", *sys.argv[1:]])
