"""Running commands with a time limit, and ending every process that they started."""

import contextlib
import ctypes
import os
import shlex
import signal
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import pytest

TIME_LIMIT_S = 60
PR_SET_CHILD_SUBREAPER = 36


def adopt_orphans():
    """Ranks leave their launcher's process group. This keeps them our descendants even after the launcher died."""
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def descendants(ancestor):
    """Process ids, each child before its parent."""
    children = {}
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            parent = int((process / "stat").read_bytes().rpartition(b")")[2].split()[1])
            children.setdefault(parent, []).append(int(process.name))
    found = list(children.get(ancestor, []))
    for pid in found:
        found += children.get(pid, [])
    return found[::-1]


def send_signal(pids, number):
    for pid in pids:
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, number)


def kill_leftovers():
    while pids := descendants(os.getpid()):
        send_signal(pids, signal.SIGKILL)
        with contextlib.suppress(ChildProcessError):
            os.wait()


@dataclass
class Result:
    status: int
    stdout: str
    stderr: str

    @property
    def messages(self):
        return [line for line in self.stderr.splitlines() if line.startswith("a2ascope:")]

    @property
    def warnings(self):
        return [line for line in self.messages if line.startswith("a2ascope: warning:")]

    @property
    def sorted_lines(self):
        """Standard output, without the accident of which rank was first."""
        return sorted(self.stdout.splitlines())

    def numbers_after(self, label):
        """The integers on each line of standard output that starts with the label."""
        lines = (line.split() for line in self.stdout.splitlines())
        return [tuple(map(int, words[1:])) for words in lines if words[:1] == [label]]

    def succeeded(self):
        assert self.status == 0, self.stdout[-2000:] + self.stderr[-4000:]
        return self


class Job:
    def __init__(self, command, environment=None, time_limit_s=TIME_LIMIT_S):
        self._command = [str(word) for word in command]
        self._deadline = time.monotonic() + time_limit_s
        # Files, because a full pipe would stall the job and a surviving child would keep one open.
        self._outputs = [tempfile.TemporaryFile("w+", errors="replace") for _ in range(2)]
        self._process = subprocess.Popen(self._command, env={**os.environ, **(environment or {})},
                                         stdin=subprocess.DEVNULL, stdout=self._outputs[0], stderr=self._outputs[1])

    def wait_until(self, condition):
        while not condition():
            if self._process.poll() is not None and not condition():
                self._fail("ended too early")
            if time.monotonic() > self._deadline:
                self._fail("ran out of time")
            time.sleep(0.0005)

    def finish(self):
        self.wait_until(lambda: self._process.poll() is not None)
        return self._result()

    def kill(self, number=signal.SIGKILL, when=lambda: None):
        """Signals every process at once, as a batch system does at the time limit, as soon as `when` returns."""
        pids = descendants(self._process.pid) + [self._process.pid]
        when()
        send_signal(pids, number)
        result = self.finish()
        kill_leftovers()
        return result

    def _result(self):
        texts = []
        for output in self._outputs:
            with output:
                output.seek(0)
                texts.append(output.read())
        return Result(self._process.returncode, *texts)

    def _fail(self, reason):
        kill_leftovers()
        result = self._result()
        pytest.fail(f"{shlex.join(self._command)} {reason}:\n{result.stdout[-2000:]}{result.stderr[-4000:]}")


def run(command, **options):
    return Job(command, **options).finish()
