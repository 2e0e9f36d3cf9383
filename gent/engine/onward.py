"""Searching on for a given time, on every core: what `gent test --for` adds to a suite.

Each core takes the strategies in turn, with seeds of its own.
"""

import multiprocessing
import os
import re
import sys
import textwrap
import threading
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count, product
from multiprocessing.connection import wait
from time import perf_counter
from typing import TYPE_CHECKING, Any

import pytest

from . import forking
from .explaining import explain
from .guards.scratch import before_termination
from .search.base import Budget, Search
from .search.exhaustive import explore_small_scope
from .search.scale import grow_large
from .search.steered import search_steered
from .search.tours import tour_a_few_states
from .search.walks import walk_at_random

if TYPE_CHECKING:
    from .testing import Suite

_Send = Callable[[tuple[int, str, str]], None]  # The calls so far, then a culprit and its failure.
_Turn = Callable[[int, float], Iterator[tuple[str, str]]]
_WORK = 150_000
_SIZES = (2**15, 2**11, 2**13, 0, 0, 2**16, 2**12, 0, 2**17)
_SECONDS_TO_FINISH = 20  # For a worker that is shrinking a failure when the time is up.


def search_on(suite: "Suite", request: Any, seconds: float, take_turn: _Turn) -> None:
    started, found, calls = perf_counter(), dict[str, str](), dict[int, int]()
    show = partial(_show, request.config)

    def receive(worker: int, message: tuple[int, str, str]) -> None:
        calls[worker], culprit, text = message
        if culprit and culprit not in found:
            found[culprit] = _as_a_test(text, culprit)
            show(f"found: {text.splitlines()[0]}", is_lasting=True)
        elapsed = min(perf_counter() - started, seconds)
        show(f"searching: {elapsed:.0f} of {seconds:g} s, {sum(calls.values()):,} calls")

    work = partial(_work, suite, request, take_turn, started + seconds)
    # Only on Linux is it safe to fork. A fork would lack the threads that a fixture has started.
    if sys.platform == "linux" and threading.active_count() == 1:
        cores = len(os.sched_getaffinity(0))
        _in_processes(work, cores, receive, started + seconds + _SECONDS_TO_FINISH)
    else:
        cores = 1
        work(0, 1, partial(receive, 0))
    show("")
    if found:
        pytest.fail("\n\nAnother failure:\n".join(sorted(found.values(), key=len)), pytrace=False)
    with suite.guarded(request):
        where = "one core" if cores == 1 else f"{cores} cores"
        suite.session.notes.append(f"covered: {sum(calls.values()):,} more calls, on {where}")


def _in_processes(work: Any, cores: int, receive: Any, deadline: float) -> None:
    context, workers = multiprocessing.get_context("fork"), {}
    for worker in range(cores):
        reader, writer = context.Pipe(duplex=False)
        process = context.Process(target=work, args=(worker, cores, writer.send), daemon=True)
        forking.start(process)
        writer.close()
        workers[reader] = worker, process

    def stop() -> None:
        for _, process in workers.values():
            process.terminate()
            process.join()

    running = list(workers)
    try:
        with before_termination(stop):
            while running and (left := deadline - perf_counter()) > 0:
                ready: list[Any] = wait(running, left)
                for reader in ready:
                    try:
                        receive(workers[reader][0], reader.recv())
                    except EOFError:
                        running.remove(reader)
                        workers[reader][1].join()
                        if status := workers[reader][1].exitcode:
                            pytest.fail(f"a searching process ended with status {status}", False)
    finally:
        stop()


def _work(
    suite: "Suite", request: Any, take_turn: _Turn, end: float, worker: int, cores: int, send: _Send
) -> None:
    with suite.guarded(request):
        for turn in count(worker, cores):
            for culprit, text in take_turn(turn, end):
                send((suite.session.calls, culprit, text))
            if perf_counter() >= end:
                return


def take_a_turn(suite: "Suite", turn: int, end: float) -> Iterator[tuple[str, str]]:
    """Yields each culprit with its failure, and a pair of empty strings to show progress."""
    session = suite.session
    for (strategy, work), judge in product(_strategies(turn), suite.judges):
        if (left := end - perf_counter()) <= 0:
            return
        with judge():
            search = Search(session, Budget(work, left), 1000 + turn, suite.starts)
            search.deadline = end
            strategy(search)
            yield "", ""
            yield from ((each.culprit, explain(session, each)) for each in search.findings)


def _strategies(turn: int) -> Iterator[tuple[Callable[[Search], str], int]]:
    yield walk_at_random, _WORK
    size = _SIZES[turn % len(_SIZES)]
    yield partial(grow_large, largest=max(_SIZES), beyond=size), _WORK // 3
    yield search_steered, 4 * _WORK
    yield tour_a_few_states, _WORK
    if turn & (turn + 1) == 0:  # It has no seed, so it is only worth doing again at twice the size.
        yield explore_small_scope, 2 * _WORK * (turn + 1)


def _as_a_test(failure: str, culprit: str) -> str:
    if "\n    def test_" in failure:  # That of overlapping calls is a test already.
        return failure
    words, heading, script = re.split(r"(?m)^(To reproduce:.*)\n", f"{failure}\nTo reproduce:\n")[
        :3
    ]
    head = f"    def test_{re.sub(r'[^a-z0-9]+', '_', culprit.lower()).strip('_') or 'equality'}():"
    return f"{words}{heading}\n{head}\n{textwrap.indent(script, '    ')}".rstrip()


def _show(config: Any, text: str, is_lasting: bool = False) -> None:
    """Progress goes to a terminal alone."""
    capture = config.pluginmanager.get_plugin("capturemanager")
    with capture.global_and_fixture_disabled():
        if sys.stderr.isatty():
            print(f"\r\x1b[K{text}", end="\n" if is_lasting else "", file=sys.stderr, flush=True)
