"""Work in a process of its own, so that the user's modules are imported there and nowhere else."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from multiprocessing.connection import wait
from typing import Any, Generic, Self, TypeVar

from gent.common import process
from gent.common.errors import GentError, error
from gent.common.progress import Progress
from gent.engine import forking
from gent.engine.guards.scratch import before_termination

Input = TypeVar("Input")
Output = TypeVar("Output")

# A fork starts with gent already loaded. Only on Linux is it safe.
FORKS = sys.platform == "linux"
_SECONDS_TO_STOP = 1


class Worker(Generic[Output]):
    """Starts `work(argument, progress)` at once. Leaving the `with` block stops it."""

    def __init__(self, work: Callable[[Input, Progress], Output], argument: Input) -> None:
        context: Any = multiprocessing.get_context("fork" if FORKS else "spawn")
        self.answers, sender = context.Pipe(duplex=False)
        self.process = context.Process(target=_serve, args=(work, argument, self.answers, sender))
        forking.start(self.process)
        sender.close()

    def __enter__(self) -> Self:
        self._exits = ExitStack()
        self._exits.enter_context(before_termination(self.stop))
        return self

    def __exit__(self, *raised: object) -> None:
        with self._exits:
            self.stop()

    def stop(self) -> None:
        self.process.terminate()  # It may have a scratch folder to remove.
        self.process.join(_SECONDS_TO_STOP)
        self.process.kill()
        self.process.join()
        self.answers.close()

    def result(self, progress: Progress | None = None) -> Output:
        while (answer := self.receive(progress)) is None:
            pass
        if isinstance(answer, GentError):
            raise answer
        return answer

    def receive(self, progress: Progress | None = None) -> Output | GentError | None:
        """The answer, or None if the next message only tells of progress."""
        try:
            is_answer, message = self.answers.recv()
        except EOFError:
            self.process.join()
            return error(
                f"the process that was compiling ended with status {self.process.exitcode}",
                hint="If there is no traceback above, importing the code under test may end it.",
            )
        if not is_answer and progress:
            progress(*message)
        return message if is_answer else None


def in_parallel(
    work: Callable[[Input, Progress], Output], arguments: Sequence[Input], most: int | None = None
) -> Iterator[tuple[int, Output | GentError]]:
    """The position of each argument with its answer, as they finish."""
    waiting = list(enumerate(arguments))[::-1]
    running: dict[Any, tuple[int, Worker[Output]]] = {}
    with ExitStack() as workers:
        while waiting or running:
            while waiting and len(running) < (most or _processors()):
                at, argument = waiting.pop()
                worker = workers.enter_context(Worker(work, argument))
                running[worker.answers] = at, worker
            for ready in wait(running):
                at, worker = running[ready]
                if (answer := worker.receive()) is not None:
                    del running[ready]
                    worker.stop()
                    yield at, answer


def _processors() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _serve(
    work: Callable[[Input, Progress], Output], argument: Input, answers: Any, sender: Any
) -> None:
    answers.close()  # Or sending would wait for ever if the parent were killed.
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent takes Ctrl-C, and stops this process.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if not FORKS:
        process.is_gents_own = True

    def send(is_answer: bool, message: object) -> None:
        try:
            sender.send((is_answer, message))
        except BrokenPipeError:
            os._exit(1)

    answer: Output | GentError
    try:
        answer = work(argument, lambda *step: send(False, step))
    except GentError as problems:
        answer = problems
    sys.stdout.flush()
    send(True, answer)
