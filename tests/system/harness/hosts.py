"""Several hosts on one machine: ranks with their own host name and their own clocks."""

import shutil
import time

import pytest

from .jobs import run


def on_host(name, command, clock_ahead_s=0, skew_library=None):
    namespaces = ["unshare", "--uts", "--time", "--monotonic", clock_ahead_s, "--fork"]
    if not shutil.which("unshare") or run([*namespaces, "true"]).status != 0:
        pytest.skip("needs root, and unshare with time namespaces")
    # The cycle counter would be the same on all of these hosts.
    variables = ["A2ASCOPE_CLOCK=monotonic"]
    if skew_library:
        now_ns = time.monotonic_ns() + clock_ahead_s * 10**9
        variables += [f"LD_PRELOAD={skew_library}", f"CLOCK_SKEW_SINCE_NS={now_ns}"]
    return [*namespaces, "sh", "-c", 'hostname "$0" && exec env "$@"', name, *variables, *command]
