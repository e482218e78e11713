"""The calls of programs/stream.c, and the gate through which a test watches it and holds it back."""

import mmap
import signal
import tempfile
import time

from .expected import all_to_all
from .profile import PROFILE, under_tool

DIGIT = 1000
GATE_BYTES = 4096


def stream_calls(ranks, calls, patterns):
    def pattern(number):
        return all_to_all("MPI_Alltoallv", range(ranks),
                          lambda _, receiver: 1 + (number // DIGIT if receiver % 2 else number % DIGIT))
    cycle = [pattern(number) for number in range(min(calls, patterns))]
    return [cycle[call % patterns] for call in range(calls)]


class Stream:
    """A job of two ranks that has been started, and waits before its first call."""

    RANKS = 2

    def __init__(self, mpi, calls, patterns, output=PROFILE, transfer=True):
        self.calls = calls
        self._patterns = patterns
        self._file = tempfile.NamedTemporaryFile()
        self._file.truncate(GATE_BYTES)
        self._gate = memoryview(mmap.mmap(self._file.fileno(), GATE_BYTES)).cast("q")
        program = mpi.build("stream.c") if transfer else mpi.build_without_transfer("stream.c")
        self.job = mpi.start((self.RANKS, under_tool([program, calls, patterns, self._file.name], output=output)))

    @property
    def returned(self):
        """How many calls have returned on each rank."""
        return self._gate[1:1 + self.RANKS].tolist()

    def expected(self, calls=None):
        return stream_calls(self.RANKS, self.calls if calls is None else calls, self._patterns)

    def allow(self, calls):
        self._gate[0] = calls

    def advance_to(self, calls):
        self.allow(calls)
        self.job.wait_until(lambda: min(self.returned) == calls)

    def release(self):
        self.allow(self.calls + 1)

    def release_and_kill(self, after_s, number=signal.SIGKILL):
        def run_for_a_while():
            self.release()
            time.sleep(after_s)
        self.job.kill(number, when=run_for_a_while)

    def finish(self):
        """Lets the job run to its end, which every rank must reach."""
        self.release()
        result = self.job.finish().succeeded()
        assert len(result.numbers_after("peak_kib")) == self.RANKS
        return result
