"""gent's speed, as ratios in one run. Each time is the least of a few runs, in wall seconds."""

import argparse
import gc
import os
import shutil
import tempfile
import timeit
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

from benchmarks.alloy import time_alloy
from benchmarks.catalogue import HERE, ROOT, SUBJECTS, Subject
from benchmarks.goals import SORTED_SET
from benchmarks.processes import Finished, compile_suite, gent, markdown, python
from gent import api

REPEATS = 3
# What any program pays that reads a command line with click, parses with lark and asks z3.
LIBRARIES_ALONE = """
import click, lark, z3
z3.SimpleSolver().check()
"""


def best(run: Callable[[], Finished], repeats: int = REPEATS) -> Finished:
    return min((run() for _ in range(repeats)), key=lambda each: each.seconds)


def in_process(job: Callable[[], object]) -> float:
    """The first call also loads the modules, so it is not the least."""
    return min(timeit.repeat(job, setup=gc.enable, number=1, repeat=REPEATS + 1))


def deciding(jar: Path | None) -> None:
    times = {
        "`gent goals`, as a process": best(lambda: gent("goals", SORTED_SET), 10).seconds,
        "`api.goals`": in_process(lambda: api.goals(SORTED_SET)),
        "Starting click, lark and z3": best(lambda: python("-c", LIBRARIES_ALONE), 10).seconds,
    }
    if jar:
        alloy = times["Alloy at scope 6"] = min(time_alloy(jar).seconds for _ in range(REPEATS))
    rows = [(what, f"{s:.3f}", f"{alloy / s:.1f}" if jar else "") for what, s in times.items()]
    print(markdown([("SortedSet's goals", "s", "Times faster than Alloy"), *rows]))


class Session(NamedTuple):
    own: float  # pytest's own figure, which leaves out the start of Python and of pytest.
    whole: float


def session(file: Path, is_first: bool = False) -> Session:
    """The first run of a file also compiles it, and rewrites its assertions."""
    runs = []
    for _ in range(REPEATS):
        if is_first:
            shutil.rmtree(file.with_name("__pycache__"), ignore_errors=True)
        done = python("-m", "pytest", "-q", file, "-c", os.devnull, cwd=file.parent)
        assert done.status == 0, done.output
        runs.append((float(done.output.rpartition(" in ")[2].partition("s")[0]), done.seconds))
    return Session(*map(min, zip(*runs, strict=True)))


def beside_hypothesis(subject: Subject, scratch: Path) -> dict[str, float]:
    suite, machine = scratch / f"test_{subject.name}.py", scratch / "test_machine.py"
    machine.write_text(f"from {subject.machine_module} import Machine\nTest = Machine.TestCase\n")
    compiling = best(lambda: compile_suite(subject.spec, subject.impl, subject.binds, suite))
    first, later, theirs = session(suite, is_first=True), session(suite), session(machine)
    testing = best(lambda: gent("test", subject.spec, "--impl", subject.impl, cwd=scratch))
    return {
        "Compile s": compiling.seconds,
        "First run s": first.own,
        "Later runs s": later.own,
        "Hypothesis s": theirs.own,
        "Ratio": theirs.own / later.own,
        "With the compile": theirs.own / (compiling.seconds + later.own),
        "With it and a first run": theirs.own / (compiling.seconds + first.own),
        "`gent test`, whole processes": theirs.whole / testing.seconds,
    }


def suites(scratch: Path) -> None:
    rows = {subject.name: beside_hypothesis(subject, scratch) for subject in SUBJECTS}
    columns = list(rows[SUBJECTS[0].name])
    rows["Geometric mean"] = {c: geometric_mean(row[c] for row in rows.values()) for c in columns}
    cells = [(name, *(f"{each:.2f}" for each in row.values())) for name, row in rows.items()]
    print(markdown([("Class", *columns), *cells]))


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
        "gent compile, with temporal properties": lambda: gent(
            "compile",
            "travel.congu",
            "-o",
            scratch / "test_travel.py",
            cwd=ROOT / "examples/travel",
        ),
        "gent contracts --run, on a function": lambda: gent(
            "contracts", "bisection", "--run", cwd=HERE / "contracted"
        ),
        "gent contracts --run, on a class": lambda: gent(
            "contracts", "heap", "--run", cwd=HERE / "contracted"
        ),
        "gent compile --check, 20 suites": lambda: gent("compile", "--check", cwd=project),
    }
    job = api.Job("mutable_mapping", "dict", scratch / "test_dict.py")
    seconds = {name: best(run).seconds for name, run in timed.items()}
    seconds["api.check, mutable_mapping"] = in_process(lambda: api.check(job.spec))
    seconds["api.render, mutable_mapping"] = in_process(lambda: api.render(job))
    print(markdown([("Command", "s"), *((name, f"{s:.2f}") for name, s in seconds.items())]))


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
