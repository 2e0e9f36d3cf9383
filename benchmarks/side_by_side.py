"""Timing gent's default suite and a Hypothesis machine on the same subject."""

import functools
import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import hypothesis
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

from benchmarks.cache import Cache
from benchmarks.catalogue import Subject
from benchmarks.changes import COUNTING_FILES, Changes
from benchmarks.isolation import Verdict, isolated
from benchmarks.machines.common import SETTINGS, keys
from benchmarks.mutants import equivalents_of, install, mutants_of
from benchmarks.processes import CACHE, NO_CACHE, gent, python
from benchmarks.run_suite import Session, Suite, load_pytest, passed, run_pytest

# A machine's default settings, but for the database, which would remember earlier failures.
MACHINE = """\
from hypothesis import HealthCheck, seed, settings
from hypothesis.stateful import run_state_machine_as_test

from {module} import Machine


def test_machine():
    defaults = settings(deadline=None, suppress_health_check=list(HealthCheck), database=None)
    run_state_machine_as_test(seed(1)(Machine), settings=defaults)
"""
SHRINKING_SECONDS = 30.0


class Pair(NamedTuple):
    gent: float
    machine: float


class Contest:
    """Times are CPU seconds. A session starts once pytest and the tool itself are imported."""

    def __init__(self, subject: Subject, scratch: Path) -> None:
        self._subject = subject
        self._suite = Suite(subject, scratch)
        self._machine = scratch / f"test_{subject.name}_machine.py"
        self._machine.write_text(MACHINE.format(module=subject.machine_module), encoding="utf-8")
        _warm_up(scratch)

    def changes_and_seconds(self) -> tuple[Pair, Pair]:
        """The state-changing calls of a session on the right class, and its time uncounted."""
        # Counting comes first, and leaves the bytecode that a second run would have.
        (ours, counted), (theirs, _) = map(self._count, (self._suite.path, self._machine))
        timed, machine = (
            passed(self._session(path, self._subject.source), self._subject)
            for path in (self._suite.path, self._machine)
        )
        if _covered(counted) != _covered(timed):
            raise RuntimeError(f"Counting changed the search:\n{counted.output}\n{timed.output}")
        return Pair(ours, theirs), Pair(timed.seconds, machine.seconds)

    def failures(self) -> Iterator[Pair]:
        """The time to a shrunk failure, for mutants in a seeded order that both tools find.

        Mutants that hang are left out, since Hypothesis does not stop them.
        """
        mutants = mutants_of(self._subject, Cache(CACHE / "gent-mutation" / "cache"))
        random.Random(self._subject.name).shuffle(mutants)
        equivalents = equivalents_of(self._subject)
        for mutant in (each for each in mutants if each.id not in equivalents):
            ours = self._session(self._suite.path, mutant.source)
            if _has_failed(ours) and not re.search("did not return|kept allocating", ours.output):
                theirs = self._session(self._machine, mutant.source)
                if _has_failed(theirs):
                    yield Pair(ours.seconds, theirs.seconds)

    def processes(self) -> tuple[float, float, float]:
        """`gent test` with nothing cached, the same with its compile cached, and the machine."""
        folder = self._machine.parent
        command = ("test", self._subject.spec, "--impl", self._subject.impl)
        gent(*command, "--", "--collect-only", cwd=folder)
        first, cached = gent(*command, cwd=folder, variables=NO_CACHE), gent(*command, cwd=folder)
        if "the class is slow" in first.output + cached.output:
            print(f"{self._subject.name}: the machine is so busy that `gent test` did less")
        machine = python("-m", "pytest", "-q", self._machine.name, cwd=folder)
        if machine.status:
            raise RuntimeError(machine.output)
        return first.cpu_seconds, cached.cpu_seconds, machine.cpu_seconds

    def _count(self, path: Path) -> tuple[int, Session]:
        def job() -> tuple[int, Session]:
            self._prepare(path, self._subject.source, COUNTING_FILES)
            changes = Changes(self._subject)
            session = run_pytest(path)
            return changes.count, session

        count, session = isolated(job)
        return count, passed(session, self._subject)

    def _session(self, path: Path, source: str) -> Session | Verdict:
        def job() -> Session:
            self._prepare(path, source)
            return run_pytest(path)

        return isolated(job, SHRINKING_SECONDS)

    def _prepare(self, path: Path, source: str, hidden: Sequence[str] = ()) -> None:
        install(self._subject, source)
        if path == self._suite.path:
            self._suite.load(hidden)


def _has_failed(session: Session | Verdict) -> bool:
    return isinstance(session, Session) and session.verdict is Verdict.FAILED


def _covered(session: Session) -> list[str]:
    return re.findall(r"(?m)^covered: .*", session.output)


@functools.cache
def _warm_up(scratch: Path) -> None:
    """Hypothesis does some work only once in a process, which no session should be charged for."""

    class Idle(RuleBasedStateMachine):
        @rule(key=keys)
        def wait(self, key: int) -> None:
            pass

    load_pytest()
    set_hypothesis_home_dir(scratch / "hypothesis")
    run_state_machine_as_test(Idle, settings=hypothesis.settings(SETTINGS, max_examples=5))
