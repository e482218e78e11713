"""Single ranks with their own host name and clocks, for tests that need no network between them: see cluster.py."""

import shutil
import time

import pytest

from .cluster import SEPARATE_CLOCKS, clock_ahead
from .jobs import run


def on_host(name, command, clock_ahead_s=0, skew_library=None):
    namespaces = ["unshare", "--uts", *clock_ahead(clock_ahead_s)]
    if not shutil.which("unshare") or run([*namespaces, "true"]).status != 0:
        pytest.skip("needs root, and unshare with time namespaces")
    variables = [f"{variable}={value}" for variable, value in SEPARATE_CLOCKS.items()]
    if skew_library:
        now_ns = time.monotonic_ns() + clock_ahead_s * 10**9
        variables += [f"LD_PRELOAD={skew_library}", f"CLOCK_SKEW_SINCE_NS={now_ns}"]
    return [*namespaces, "sh", "-c", 'hostname "$0" && exec env "$@"', name, *variables, *command]
