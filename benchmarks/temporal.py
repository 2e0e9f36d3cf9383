"""How many calls gent's tests of temporal properties need to find a flaw, beside random calls.

    python -m benchmarks.temporal [--seeds N]

The subject is the travel agency of examples/travel, called directly. The flaws are those of its
flaws.py, and every mutant that leaves out one statement or one comparison. Both sides attempt
the same calls under the same monitors. A count is of the calls, creators included, up to the first
violation. Random walks are tried at several lengths, and each flaw's best length is the one shown.
"""

import argparse
import ast
import importlib
import runpy
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import count, product
from pathlib import Path
from random import Random
from statistics import mean, median
from unittest.mock import patch

import pytest

from gent import api

EXAMPLE = Path(__file__).parent.parent / "examples" / "travel"
WALK_LENGTHS = (10, 20, 50, 200)
MOST_CALLS = 5000
DIRECT = [
    "from agency import Agency, Denied",
    "make() is Agency()",
    "connect(t, u) does t.connect(u) raises Denied",
    "disconnect(t, u) does t.disconnect(u) raises Denied",
    "createMission(t, u) does t.create_mission(u) raises Denied",
    "validate(t, u) does t.validate(u) raises Denied",
    "book(t) does t.book() raises Denied",
    "cancel(t) does t.cancel() raises Denied",
    "bookings(t) is t.bookings()",
]


class Stop(BaseException):
    """With the number of calls up to a violation, or None if there was none."""


class Harness:
    """A compiled suite, run in this process on any class, with its calls counted."""

    def __init__(self, folder: Path, seed: int = 0) -> None:
        output = folder / f"test_{seed}.py"
        job = api.Job(EXAMPLE / "travel.congu", bind=DIRECT, seed=seed, root=EXAMPLE, output=output)
        self.tests = runpy.run_path(str(api.compile(job).path))
        self.suite = self.tests["suite"]
        self.oracle = self.suite.properties.oracle
        package = type(self.suite).__module__.rpartition(".")[0]  # The suite's copy of the engine.
        self.running = importlib.import_module(f"{package}.running")
        self.calls, self.attempted = 0, set()

    def calls_to_fail(self, subject: type, tests, limit: int = MOST_CALLS) -> int | None:
        running, call = self.running, self.running.Run.call

        def counted(run, method, args, *rest):
            if self.calls >= limit:
                raise Stop(None)
            self.calls += 1
            if method.objects:
                self._record(run.objects[args[0]].state, (method.operation, *args[1:]))
            try:
                return call(run, method, args, *rest)
            except running.Violation:
                raise Stop(self.calls) from None

        self.suite.system.namespace["Agency"], self.calls, self.attempted = subject, 0, set()
        try:
            with patch.object(running.Run, "call", counted):
                for test in tests:
                    self.suite.session = running.Session(self.suite.system, self.oracle)
                    with suppress(pytest.skip.Exception, pytest.fail.Exception):
                        test()
        except Stop as stop:
            return stop.args[0]
        return None

    def transitions(self, subject: type, tests, limit: int) -> int:
        """How many transitions of the monitors are attempted within so many calls."""
        assert self.calls_to_fail(subject, tests, limit) is None
        return len(self.attempted)

    def emitted_tests(self) -> Iterator:
        for name, test in self.tests.items():
            if name.startswith("test_") and hasattr(test, "pytestmark"):
                yield from (partial(test.__wrapped__, each) for each in test.pytestmark[0].args[1])
            elif name.startswith("test_"):
                yield test.__wrapped__

    def random_tests(self, seed: int, length: int) -> Iterator:
        random, (make, *others) = Random(f"{seed} {length}"), self.suite.system.methods
        calls = [
            (method, (0, *users), 0 if method.gives_object else None)
            for method in others
            for users in product((0, 1), repeat=len(method.sorts) - 1)
        ]

        def walk():
            run = self.running.Run(self.suite.session)
            run.call(make, (), 0)
            for _ in range(length):
                run.call(*random.choice(calls))

        return (walk for _ in count())

    def _record(self, state, event) -> None:
        """A violation counts when it is attempted; any other transition, when it is allowed."""
        advances = [
            (monitor, states, monitor.advance({values: states}, event, {}))
            for monitor, instances in state.monitors.items()
            for values, states in instances.items()
        ]
        broken = [each for each in advances if each[2].broken]
        for monitor, states, advance in broken or advances:
            atoms = "".join(matched for _, matched in advance.transitions)
            self.attempted.add((monitor.name, states, event[0], atoms))


def mutants(source: str) -> Iterator[tuple[str, str]]:
    """Each with a description. The constructor is left alone."""
    lines = source.splitlines()
    agency = next(n for n in ast.parse(source).body if getattr(n, "name", "") == "Agency")
    methods = [each for each in agency.body if isinstance(each, ast.FunctionDef)][1:]
    for method in methods:
        for node in ast.walk(method):
            if isinstance(node, ast.Expr | ast.Assign | ast.AugAssign | ast.Compare):
                text = "True" if isinstance(node, ast.Compare) else "pass"
                line = lines[node.lineno - 1]
                line = line[: node.col_offset] + text + line[node.end_col_offset :]
                mutated = [*lines[: node.lineno - 1], line, *lines[node.lineno :]]
                yield f"{method.name}: no `{ast.unparse(node)}`", "\n".join(mutated)


def subjects() -> tuple[type, dict[str, type], dict[str, type]]:
    agency, flaws = importlib.import_module("agency"), importlib.import_module("flaws")
    seeded = {
        name: each
        for name, each in vars(flaws).items()
        if isinstance(each, type) and each.__module__ == "flaws"
    }
    mutated = {}
    for name, source in mutants((EXAMPLE / "agency.py").read_text(encoding="utf-8")):
        namespace = {}
        exec(source, namespace)  # noqa: S102
        namespace["Denied"] = agency.Denied
        mutated[name] = namespace["Agency"]
    return agency.Agency, seeded, mutated


def compare(harnesses: list[Harness], subject: type) -> tuple[list[int], list[int], int] | None:
    """gent's counts, random's at its best length, and that length. None if nobody finds a flaw."""
    first = harnesses[0]
    if not first.calls_to_fail(subject, first.emitted_tests()) and not first.calls_to_fail(
        subject, first.random_tests(0, 50)
    ):
        return None
    ours = [each.calls_to_fail(subject, each.emitted_tests()) or MOST_CALLS for each in harnesses]
    theirs = {
        length: [
            first.calls_to_fail(subject, first.random_tests(seed, length)) or MOST_CALLS
            for seed in range(5 * len(harnesses))
        ]
        for length in WALK_LENGTHS
    }
    best = min(theirs, key=lambda length: mean(theirs[length]))
    return ours, theirs[best], best


def report_flaws(title: str, harnesses: list[Harness], flaws: dict[str, type]) -> None:
    print(
        f"\n| {title} | gent, mean (median) | random | at length | ratio |\n|---|---|---|---|---|"
    )
    totals, unseen = [0.0, 0.0], 0
    for name, subject in flaws.items():
        if (result := compare(harnesses, subject)) is None:
            unseen += 1
            continue
        ours, theirs, length = result
        totals = [totals[0] + mean(ours), totals[1] + mean(theirs)]
        cells = [f"{mean(each):.0f} ({median(each):.0f})" for each in (ours, theirs)]
        print(f"| {name} | {' | '.join(cells)} | {length} | {mean(ours) / mean(theirs):.2f} |")
    print(f"| all | {totals[0]:.0f} | {totals[1]:.0f} | | {totals[0] / totals[1]:.2f} |")
    if unseen:
        print(f"\nNeither side saw a policy broken by {unseen} more.")


def report_coverage(harnesses: list[Harness], right: type) -> None:
    goals = [each for each in api.goals(EXAMPLE / "travel.congu") if each.kind == "temporal"]
    possible = sum(each.status != "impossible" for each in goals)
    first = harnesses[0]
    print(f"{len(goals)} transitions, {possible} of them not proved impossible.\n")
    print("| Calls | Transitions, gent | random |\n|---|---|---|")
    for limit in (25, 50, 100, 200, 1000):
        ours = mean(each.transitions(right, each.emitted_tests(), limit) for each in harnesses)
        theirs = max(
            mean(
                first.transitions(right, first.random_tests(seed, length), limit)
                for seed in range(len(harnesses))
            )
            for length in WALK_LENGTHS
        )
        print(f"| {limit} | {ours:.1f} | {theirs:.1f} |")


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=int, default=10, help="suites; random gets 5 runs for each")
    seeds = range(parser.parse_args(arguments).seeds)
    sys.path.insert(0, str(EXAMPLE))
    with tempfile.TemporaryDirectory() as folder:
        report([Harness(Path(folder), seed) for seed in seeds])


def report(harnesses: list[Harness]) -> None:
    right, seeded, mutated = subjects()
    report_coverage(harnesses, right)
    report_flaws("Seeded flaw", harnesses, seeded)
    report_flaws("Mutant", harnesses, mutated)


if __name__ == "__main__":
    main()
