"""Running a subject's Hypothesis machine against its mutants.

Hypothesis spends nearly all its time choosing calls, and a mutant that survives pays for that
in full under every seed. No machine here lets the subject's answers steer what is drawn, so up
to its first failure a mutant is given the calls that the right class is given. They are
recorded once for each seed, and replayed. `live` runs Hypothesis itself on every mutant.
"""

import base64
import functools
import importlib
import pickle
import time
from collections.abc import Callable
from typing import Any

import hypothesis
import pytest
from hypothesis.stateful import RuleBasedStateMachine, run_state_machine_as_test

from benchmarks.cache import Cache, digest
from benchmarks.catalogue import Subject
from benchmarks.isolation import Verdict, allow, isolated, time_limit
from benchmarks.machines.common import SETTINGS
from benchmarks.mutants import install

SEEDS = (1, 2, 3, 4, 5)
# A generous figure for replaying one example, of at most 50 steps, on the right class.
EXAMPLE_SECONDS = 0.01
NO_SHRINKING = hypothesis.settings(
    SETTINGS,
    phases=[hypothesis.Phase.generate],
    report_multiple_bugs=False,
    # A busy machine must not fail the right class.
    suppress_health_check=[hypothesis.HealthCheck.too_slow],
)

MachineClass = type[RuleBasedStateMachine]
# For each example, the name and arguments of each rule, invariant and teardown that ran.
Recording = list[list[tuple[str, dict[str, Any]]]]


class Peer:
    def __init__(self, subject: Subject, cache: Cache, *, live: bool = False) -> None:
        self._subject = subject
        self._cache = cache
        self._live = live
        texts = [path.read_bytes() for path in (subject.path, *subject.machine_paths)]
        self._key = digest(hypothesis.__version__, texts)

    def judge(self, source: str) -> list[Verdict]:
        """Give one verdict for each seed."""
        key = ("verdicts", self._key, SEEDS, self._live, source)
        return [Verdict(word) for word in self._cache.get(key, lambda: self._judge(source))]

    def _judge(self, source: str) -> list[Verdict]:
        checks, limit = self._checks

        def job() -> list[Verdict]:
            install(self._subject, source)
            machine = self._machine()
            return [isolated(functools.partial(_verdict, c, machine), limit) for c in checks]

        return isolated(job)

    @functools.cached_property
    def _checks(self) -> tuple[list[Callable[[MachineClass], None]], float]:
        if self._live:
            checks = [functools.partial(_generate, seed=seed) for seed in SEEDS]
            return checks, time_limit(self._time(checks[0]))
        checks = [functools.partial(_replay, recording=self._recording(seed)) for seed in SEEDS]
        return checks, time_limit(max(self._time(check) for check in checks))

    def _recording(self, seed: int) -> bytes:
        def record() -> str:
            return base64.b64encode(isolated(lambda: _record(self._machine(), seed))).decode()

        return base64.b64decode(self._cache.get(("calls", self._key, seed), record))

    def _time(self, check: Callable[[MachineClass], None]) -> float:
        def job() -> float:
            start = time.process_time()
            check(self._machine())
            return time.process_time() - start

        seconds = isolated(job)
        if seconds is Verdict.STOPPED:
            raise RuntimeError(f"{self._subject.machine_module} met a limit on the right class")
        return seconds

    def _machine(self) -> MachineClass:
        return importlib.import_module(self._subject.machine_module).Machine


def _verdict(check: Callable[[MachineClass], None], machine: MachineClass) -> Verdict:
    try:
        check(machine)
    except (Exception, pytest.fail.Exception):
        return Verdict.FAILED
    return Verdict.PASSED


def _generate(machine: Callable[[], RuleBasedStateMachine], seed: int) -> None:
    run_state_machine_as_test(hypothesis.seed(seed)(lambda: machine()), settings=NO_SHRINKING)


def _record(machine: MachineClass, seed: int) -> bytes:
    recording: Recording = []

    def recorded(method: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(method)
        def wrapper(self: RuleBasedStateMachine, **arguments: Any) -> Any:
            recording[-1].append((method.__name__, pickle.loads(pickle.dumps(arguments))))
            return method(self, **arguments)

        return wrapper

    def start() -> RuleBasedStateMachine:
        recording.append([])
        return machine()

    parts = machine.setup_state()
    for part in (*parts.initializers, *parts.rules, *parts.invariants):
        object.__setattr__(part, "function", recorded(part.function))
    machine.teardown = recorded(machine.teardown)
    _generate(start, seed)
    return pickle.dumps(recording)


def _replay(machine: MachineClass, recording: bytes) -> None:
    for example in pickle.loads(recording):
        allow(time_limit(EXAMPLE_SECONDS))
        instance = machine()
        for name, arguments in example:
            getattr(instance, name)(**arguments)
