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
import sys
import types
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from random import Random
from statistics import mean, median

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
    pass


class Harness:
    """An emitted suite, run in this process with its calls counted."""

    def __init__(self, text: str) -> None:
        self.module = module = sys.modules["suite"] = types.ModuleType("suite")
        exec(text, vars(module))  # noqa: S102
        self.monitors = [v for v in vars(module).values() if isinstance(v, module.TraceMonitor)]
        self.calls, self.limit, self.attempted = 0, MOST_CALLS, None
        offer, create = module.TraceRun.offer, module.TraceRun.create

        def counted(function):
            def call(trace, step):
                if self.calls >= self.limit:
                    raise Stop
                self.calls += 1
                if function is offer and self.attempted is not None:
                    self._record(trace, step)
                return function(trace, step)

            return call

        module.TraceRun.offer, module.TraceRun.create = counted(offer), counted(create)
        module.shrink_trace = lambda _, failure: failure

    def calls_to_fail(self, subject: type, tests, limit: int = MOST_CALLS) -> int | None:
        module = self.module
        module.Agency, self.calls, self.limit = subject, 0, limit
        with suppress(Stop):
            for test in tests:
                module.RUNS[:] = [module.Run(module.suite, module.judge_choices)]
                try:
                    test()
                except module.Mismatch:
                    return self.calls
                except pytest.skip.Exception:
                    pass
        return None

    def transitions(self, subject: type, tests, limit: int) -> int:
        """How many transitions of the monitors are attempted within so many calls."""
        self.attempted = set()
        assert self.calls_to_fail(subject, tests, limit) is None
        found, self.attempted = len(self.attempted), None
        return found

    def emitted_tests(self) -> Iterator:
        for name, test in list(vars(self.module).items()):
            for case in test.pytestmark[0].args[1] if name.startswith("test_") else ():
                yield lambda test=test, case=case: test.__wrapped__(*case.values)

    def random_tests(self, seed: int, length: int) -> Iterator:
        module, random = self.module, Random(f"{seed} {length}")

        def walk():
            trace = module.TraceRun(module.RUNS[-1], self.monitors)
            trace.create(module.make())
            for _ in range(length):
                trace.offer(random.choice(self.monitors[0].calls))

        return (walk for _ in count())

    def _record(self, trace, step) -> None:
        """A violation counts when it is attempted; any other transition, when it is taken."""
        name, values = step.method.signature.name, [v for _, v in trace.sorted_values(step)]
        targets = trace.targets(step)
        for copy, each in zip(trace.copies, targets, strict=True):
            if each == {None} or {None} not in targets:
                matched = tuple(copy.matching(name, values))
                self.attempted.add((copy.monitor.name, copy.state, name, matched))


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
    first.calls_to_fail(right, first.emitted_tests(), sys.maxsize)
    print(f"{len(goals)} transitions, {possible} of them not proved impossible.\n")
    print("| Calls | Transitions, gent | random |\n|---|---|---|")
    for limit in (25, 50, 100, 200, first.calls):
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
    jobs = [api.Job(EXAMPLE / "travel.congu", bind=DIRECT, seed=s, root=EXAMPLE) for s in seeds]
    harnesses = [Harness(api.render(job).text) for job in jobs]
    right, seeded, mutated = subjects()
    report_coverage(harnesses, right)
    report_flaws("Seeded flaw", harnesses, seeded)
    report_flaws("Mutant", harnesses, mutated)


if __name__ == "__main__":
    main()
