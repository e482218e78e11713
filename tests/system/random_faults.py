"""A job that meets a fault at a random moment, and what must be readable afterwards, whichever moment that was."""

import os
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from harness.hosts import on_host
from harness.jobs import kill_leftovers, send_signal
from harness.profile import PROFILE, Profile, a2ascope, journal_of
from harness.stream import DIGIT, Stream


def rounds(in_ci):
    return pytest.mark.parametrize("seed", range(int(os.environ.get("SYSTEM_TEST_ROUNDS", in_ci))))


def bytes_to(receiver, calls, patterns):
    """From any one rank, in the first calls of programs/stream.c."""
    numbers = (call % patterns for call in range(calls))
    return calls + sum(number // DIGIT if receiver % 2 else number % DIGIT for number in numbers)


def parent_of(pid):
    return int(Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()[1])


class WatchedJob(Stream):
    """Either its ranks really exchange data, or they run freely, far enough to fill many extents of the journal."""

    RANKS = 3

    def __init__(self, mpi, choose, output=PROFILE, hosts=None):
        self.hosts = hosts
        self._choose = choose
        self._output = Path(output)
        self._transfers = choose.random() < 0.3
        pids = Path("pids")
        pids.touch()

        def start(part):
            command = ["sh", "-c", 'echo $$ >>"$0" && exec "$@"', pids, *part[1]]
            return mpi.start(*([(1, on_host(host, command)) for host in hosts] if hosts else [(self.RANKS, command)]))

        launcher = SimpleNamespace(build=mpi.build, build_without_transfer=mpi.build_without_transfer, start=start)
        calls = choose.randrange(20, 100) if self._transfers else choose.randrange(20000, 80000)
        super().__init__(launcher, calls, choose.choice([3, 300, 2000]), output, self._transfers)
        self.job.wait_until(lambda: pids.read_text().count("\n") == self.RANKS)
        self.rank_pids = [int(pid) for pid in pids.read_text().split()]
        self.launcher_pid = self.rank_pids[0]
        while parent_of(self.launcher_pid) != os.getpid():
            self.launcher_pid = parent_of(self.launcher_pid)

    def run_until_some_moment_of(self, phase):
        """Waits for a sign that the phase has begun, and then from ten microseconds to ten milliseconds more."""
        journal = journal_of(self._output)
        if phase == "start-up":
            self.job.wait_until(journal.exists)
        elif phase == "recording":
            self.advance_to(self._choose.randrange(1, self.calls // 2))
            self.allow(self.calls)
        else:
            self.advance_to(self.calls)
            self.release()
            if sign := self._choose.choice([None, journal / "draft", self._output]):
                self.job.wait_until(lambda: sign.exists() or self._output.exists())
        time.sleep(10 ** self._choose.uniform(-5, -2))

    def kill(self, pids, number):
        """What outlives them by a moment is ended too, as a batch system would."""
        send_signal(pids, number)
        time.sleep(self._choose.uniform(0, 0.05))
        kill_leftovers()
        self.job.finish()

    def phase_reached(self):
        journal = journal_of(self._output)
        if self._output.exists():
            return "7 removing the journals" if journal.exists() else "8 done"
        if (journal / "draft").exists():
            return "6 writing the profile"
        if self._gate[0] > self.calls:
            return "5 starting the merge"
        if max(self.returned) > 0:
            return "3 recording" if min(self.returned) < self.calls else "4 before MPI_Finalize"
        return "2 starting, readable" if a2ascope("report", self._output).status == 0 else "1 starting, no rank yet"

    def assert_recorded(self, at_least):
        """Each rank has its first calls, with the right bytes: so many at least, and none that it did not make."""
        if not any(at_least) and (refusal := a2ascope("report", self._output)).status != 0:
            assert refusal.status == 1 and self._output.name in refusal.stderr, refusal.stderr
            return
        profile = Profile(self._output)
        profile.report = profile.json("--top", "1")
        recorded = [rank["calls"] or 0 for rank in profile.report["rank_details"]]
        matrix = profile.matrix("--sum") if any(recorded) else {}
        for rank, (least, calls, returned) in enumerate(zip(at_least, recorded, self.returned, strict=True)):
            # The recorder knows of a return before the application does, and of a call's bytes before it returns.
            assert least <= calls <= returned + 1
            assert [matrix.get((rank, receiver), 0) for receiver in range(self.RANKS)] in [
                [bytes_to(receiver, sent, self._patterns) for receiver in range(self.RANKS)]
                for sent in (calls, min(calls + 1, max(recorded)))]
        assert sum(operation["calls"] for operation in profile.report["operations"]) == max(recorded)
        assert "damaged" not in profile.findings
        assert not profile.report["complete"] or min(recorded) == self.calls
