"""Running code that may hang, crash or eat memory in a forked child. POSIX only."""

import os
import pickle
import resource
import signal
import traceback
from collections.abc import Callable
from enum import StrEnum
from typing import TypeVar

T = TypeVar("T")

MEMORY_BYTES = 1 << 30
# The limit for a check that is known to end, or that only waits for children of its own.
PATIENT_SECONDS = 100.0


class Verdict(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    # Out of time, or crashed. This kills a mutant too.
    STOPPED = "stopped"


def time_limit(usual_seconds: float) -> float:
    """Say how long a check may take on a mutant before it counts as a hang."""
    return 0.2 + 8 * usual_seconds


def allow(cpu_seconds: float) -> None:
    """In a child, replace its time limit. A limit for each step ends a hang early."""
    # CPU time, so that a busy machine changes no verdict. The signal ends the process.
    signal.setitimer(signal.ITIMER_PROF, cpu_seconds)


def isolated(job: Callable[[], T], cpu_seconds: float = PATIENT_SECONDS) -> T | Verdict:
    """Return the job's result, or STOPPED if it met a limit. The job must not raise."""
    reader, writer = os.pipe()
    child = os.fork()
    if child == 0:
        try:
            os.close(reader)
            _confine(cpu_seconds)
            try:
                outcome = job(), None
            except MemoryError:
                outcome = Verdict.STOPPED, None
            except BaseException:
                outcome = None, traceback.format_exc()
            with open(writer, "wb") as pipe:
                pickle.dump(outcome, pipe)
        finally:
            os._exit(0)
    os.close(writer)
    with open(reader, "rb") as pipe:
        message = pipe.read()
    _, status = os.waitpid(child, 0)
    if status != 0 or not message:
        return Verdict.STOPPED
    result, error = pickle.loads(message)
    if error:
        # A fault in the benchmark must never be counted as a kill.
        raise RuntimeError(f"the child process failed:\n{error}")
    return result


def _confine(cpu_seconds: float) -> None:
    allow(cpu_seconds)
    # gent's own guards take over the timer, so a second limit stands behind it.
    resource.setrlimit(resource.RLIMIT_CPU, (int(PATIENT_SECONDS), int(PATIENT_SECONDS)))
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    silence = os.open(os.devnull, os.O_WRONLY)
    os.dup2(silence, 1)
    os.dup2(silence, 2)
