"""A small file system that only this process and its children can see."""

import contextlib
import ctypes
from pathlib import Path

import pytest

from .jobs import run

CLONE_NEWNS = 0x20000


@contextlib.contextmanager
def small_disk(options):
    """Mounts a tmpfs with these options on the folder `disk`."""
    if ctypes.CDLL(None).unshare(CLONE_NEWNS) != 0:
        pytest.skip("needs root, for a mount namespace")
    run(["mount", "--make-rprivate", "/"]).succeeded()
    folder = Path("disk")
    folder.mkdir()
    run(["mount", "-t", "tmpfs", "-o", options, "tmpfs", folder]).succeeded()
    try:
        yield folder
    finally:
        run(["umount", "--lazy", folder])


def fill(folder):
    with open(folder / "filler", "wb", buffering=0) as filler, contextlib.suppress(OSError):
        while True:
            filler.write(bytes(4096))
