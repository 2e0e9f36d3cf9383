"""gent's speed, as ratios in one run. Each time is the least of a few runs, in wall seconds."""

import argparse
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean

from benchmarks.alloy import time_alloy
from benchmarks.catalogue import SUBJECTS, Subject
from benchmarks.goals import SORTED_SET
from benchmarks.processes import Finished, compile_suite, gent, markdown, python
from gent import api

REPEATS = 3


def best(run: Callable[[], Finished]) -> Finished:
    return min((run() for _ in range(REPEATS)), key=lambda each: each.seconds)


def deciding(jar: Path | None) -> None:
    whole = best(lambda: gent("goals", SORTED_SET)).seconds
    api.goals("stack")  # Loads the modules, which a second call would not.
    start = time.perf_counter()
    api.goals(SORTED_SET)
    inside = time.perf_counter() - start
    print(f"SortedSet's goals: {whole:.2f} s as a process, {inside:.2f} s through the API")
    if jar:
        alloy = min(time_alloy(jar).seconds for _ in range(2))
        print(f"Alloy at scope 6: {alloy:.2f} s, {alloy / whole:.1f} times gent's process")


def pytest_seconds(file: Path, *plugins: str) -> float:
    """A session's own time, which leaves out the start of Python and of pytest for both sides."""
    finished = python("-m", "pytest", "-q", file, "-c", "/dev/null", *plugins, cwd=file.parent)
    assert finished.status == 0, finished.output
    return float(finished.output.rpartition(" in ")[2].partition("s")[0])


def beside_hypothesis(subject: Subject, scratch: Path) -> tuple[float, float, float]:
    suite, machine = (
        scratch / f"test_{subject.name}.py",
        scratch / f"test_{subject.name}_machine.py",
    )
    machine.write_text(
        f"from {subject.machine_module} import Machine\nTestMachine = Machine.TestCase\n"
    )
    compiling = best(
        lambda: compile_suite(subject.spec, subject.impl, subject.binds, suite)
    ).seconds
    ours = min(pytest_seconds(suite) for _ in range(REPEATS))
    return compiling, ours, min(pytest_seconds(machine) for _ in range(REPEATS))


def suites(scratch: Path) -> None:
    rows: list[tuple[object, ...]] = []
    ratios = []
    for subject in SUBJECTS:
        compiling, ours, theirs = beside_hypothesis(subject, scratch)
        ratios.append((theirs / ours, theirs / (ours + compiling)))
        rows.append(
            (
                subject.name,
                *(f"{n:.2f}" for n in (compiling, ours, theirs)),
                *(f"{n:.1f}" for n in ratios[-1]),
            )
        )
    means = (f"{geometric_mean(column):.1f}" for column in zip(*ratios, strict=True))
    head = ("Spec", "Compile s", "Suite s", "Hypothesis s", "Ratio", "With the compile")
    print(markdown([head, *rows, ("Geometric mean", "", "", "", *means)]))


def meter(gauges: int, limit: int) -> tuple[str, str]:
    """A spec with three axioms for each gauge and a boundary `limit` calls away, and its class."""
    names = [f"gauge{n}" for n in range(gauges)]
    axioms = "".join(
        f"{name}(make()) = {n % 3}; {name}(tick(M)) = {name}(M) + 1;"
        f"{name}(feed(M, N)) = N when N > {name}(M) else {name}(M);\n"
        for n, name in enumerate(names)
    )
    spec = f"""specification Meter sorts Meter
      constructors make: --> Meter; tick: Meter -->? Meter; feed: Meter int --> Meter;
      observers ticks, {", ".join(names)}: Meter --> int;
      domains M: Meter; tick(M) if ticks(M) < {limit};
      axioms M: Meter; N: int; ticks(make()) = 0; ticks(tick(M)) = ticks(M) + 1;
      ticks(feed(M, N)) = ticks(M); {axioms} end specification"""
    methods = "".join(f"    def {name}(self): ...\n" for name in ["ticks", "tick", *names])
    return spec, f"class Meter:\n{methods}    def feed(self, n): ...\n"


def scaling(scratch: Path) -> None:
    def cost(gauges: int, limit: int) -> Finished:
        spec, source = meter(gauges, limit)
        (scratch / "meter.congu").write_text(spec)
        (scratch / "meter.py").write_text(source)
        output = scratch / "test_meter.py"
        return best(
            lambda: compile_suite(scratch / "meter.congu", "meter.Meter", (), output, [scratch])
        )

    for what, small, large in (
        ("33 to 303 axioms", cost(10, 50), cost(100, 50)),
        ("A boundary 1,000 to 10,000 calls away", cost(2, 1000), cost(2, 10_000)),
    ):
        print(
            f"{what}: {small.seconds:.2f} to {large.seconds:.2f} s "
            f"({large.seconds / small.seconds:.1f} times), "
            f"{small.megabytes:.0f} to {large.megabytes:.0f} MB"
        )


def commands(scratch: Path) -> None:
    (scratch / "wrong.congu").write_text("specification A axioms 1 == 1; end specification")
    tables = [
        f'[[tool.gent.suites]]\nspec = "{s.spec}"\nimpl = "{s.impl}"\n'
        f'seed = {n}\noutput = "test_{n}.py"\n'
        for n, s in enumerate((SUBJECTS * 2)[:20])
    ]
    project = scratch / "project"
    project.mkdir()
    (project / "pyproject.toml").write_text("\n".join(tables))
    gent("compile", cwd=project)
    stack = ("stack", "--impl", SUBJECTS[0].impl)
    timed = {
        "gent --help": lambda: gent("--help"),
        "a syntax error": lambda: python("-m", "gent", "check", scratch / "wrong.congu"),
        "gent check mutable_mapping": lambda: gent("check", "mutable_mapping"),
        "gent states lru_cache": lambda: gent("states", "lru_cache"),
        "gent init": lambda: gent(
            "init", "collections.deque", cwd=Path(tempfile.mkdtemp(dir=scratch))
        ),
        "gent test stack": lambda: gent("test", *stack, cwd=scratch),
        "gent test mutable_mapping": lambda: gent(
            "test", "mutable_mapping", "--impl", "dict", cwd=scratch
        ),
        "gent report stack": lambda: gent(
            "report", *stack, "-o", scratch / "stack.html", cwd=scratch
        ),
        "gent compile --check, 20 suites": lambda: gent("compile", "--check", cwd=project),
    }
    print(
        markdown(
            [("Command", "s"), *((name, f"{best(run).seconds:.2f}") for name, run in timed.items())]
        )
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("--jar", type=Path, help="Alloy's jar, version 6.2 or later")
    parser.add_argument("parts", nargs="*", help="any of: deciding, suites, scaling, commands")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        parts = {
            "deciding": lambda _: deciding(options.jar),
            "suites": suites,
            "scaling": scaling,
            "commands": commands,
        }
        for name in options.parts or parts:
            parts[name](Path(scratch))
            print()


if __name__ == "__main__":
    main()
