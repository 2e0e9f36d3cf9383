"""gent's speed, as ratios in one run. Times are CPU seconds, and include child processes."""

import argparse
import functools
import itertools
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from statistics import geometric_mean, median

from benchmarks.alloy import time_alloy
from benchmarks.catalogue import HERE, SORTED_SET, SUBJECTS, Subject
from benchmarks.processes import NO_CACHE, Finished, gent, markdown
from benchmarks.side_by_side import Contest

REPEATS = 3  # For commands that take about a second or less.
CHECKED_SUITES = 20


def best(run: Callable[[], Finished]) -> Finished:
    return min((run() for _ in range(REPEATS)), key=lambda each: each.cpu_seconds)


def print_with_means(rows: Mapping[str, Mapping[str, float]]) -> None:
    columns = list(next(iter(rows.values())))
    means = {column: geometric_mean(row[column] for row in rows.values()) for column in columns}
    cells = [
        (name, *(f"{each:,.0f}" if each >= 100 else f"{each:.2f}" for each in row.values()))
        for name, row in {**rows, "Geometric mean": means}.items()
    ]
    print(markdown([("Class", *columns), *cells]))


def suites(contests: Mapping[str, Contest]) -> None:
    rows = {}
    for name, contest in contests.items():
        changes, seconds = contest.changes_and_seconds()
        ours, theirs = changes.gent / seconds.gent, changes.machine / seconds.machine
        rows[name] = {
            "gent's changes": changes.gent,
            "Machine's changes": changes.machine,
            "gent's a second": ours,
            "Machine's a second": theirs,
            "Times as many": ours / theirs,
            "gent s": seconds.gent,
            "Machine s": seconds.machine,
            "Times as fast": seconds.machine / seconds.gent,
        }
    print_with_means(rows)


def failures(contests: Mapping[str, Contest], mutants: int) -> None:
    pairs = [p for each in contests.values() for p in itertools.islice(each.failures(), mutants)]
    columns = {
        "gent s": [pair.gent for pair in pairs],
        "Machine s": [pair.machine for pair in pairs],
        "Times as fast": [pair.machine / pair.gent for pair in pairs],
    }
    rows = [
        (name, *(f"{summary(values):.2f}" for summary in (median, min, max)))
        for name, values in columns.items()
    ]
    print(markdown([(f"A shrunk failure, {len(pairs)} mutants", "Median", "Least", "Most"), *rows]))


def processes(contests: Mapping[str, Contest]) -> None:
    rows = {}
    for name, contest in contests.items():
        first, cached, machine = contest.processes()
        rows[name] = {
            "`gent test` s, first": first,
            "Cached s": cached,
            "Machine s": machine,
            "Times as fast, first": machine / first,
            "Times as fast, cached": machine / cached,
        }
    print_with_means(rows)


def checking(subjects: Sequence[Subject], scratch: Path) -> None:
    tables = [
        f'[[tool.gent.suites]]\nspec = "{subject.spec}"\nimpl = "{subject.impl}"\n'
        f'seed = {number}\noutput = "test_{number}.py"\n'
        for number, subject in zip(range(CHECKED_SUITES), itertools.cycle(subjects))
    ]
    project = scratch / "project"
    project.mkdir()
    (project / "pyproject.toml").write_text("\n".join(tables))
    gent("compile", cwd=project)
    cached = gent("compile", "--check", cwd=project).cpu_seconds
    anew = gent("compile", "--check", cwd=project, variables=NO_CACHE).cpu_seconds
    print(
        f"`gent compile --check` on {CHECKED_SUITES} unchanged suites: {cached:.2f} s, and "
        f"{anew:.2f} s without the cache ({anew / cached:.1f} times)"
    )


def deciding(jar: Path | None) -> None:
    ours = best(lambda: gent("goals", SORTED_SET, variables=NO_CACHE)).cpu_seconds
    print(f"`gent goals` on SortedSet: {ours:.2f} s")
    if jar:
        theirs = time_alloy(jar).cpu_seconds
        print(f"Alloy at scope 6: {theirs:.2f} s ({theirs / ours:.1f} times)")


def commands() -> None:
    timed = (
        ("--help",),
        ("check", "mutable_mapping"),
        ("states", "lru_cache"),
        ("contracts", "bisection", "--run"),
        ("contracts", "heap", "--run"),
    )
    rows = [("Command", "s")]
    for command in timed:
        run = functools.partial(gent, *command, cwd=HERE / "contracted", variables=NO_CACHE)
        rows.append((f"`gent {' '.join(command)}`", f"{best(run).cpu_seconds:.2f}"))
    print(markdown(rows))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    add = parser.add_argument
    add("parts", nargs="*", help="suites failures processes checking deciding commands")
    add("--subject", action="append", choices=[each.name for each in SUBJECTS])
    add("--mutants", type=int, default=2, help="how many of each subject to time a failure on")
    add("--jar", type=Path, help="Alloy's jar, version 6.2 or later")
    options = parser.parse_args()
    subjects = [each for each in SUBJECTS if not options.subject or each.name in options.subject]
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        contests = functools.cache(lambda: {s.name: Contest(s, scratch) for s in subjects})
        parts = {
            "suites": lambda: suites(contests()),
            "failures": lambda: failures(contests(), options.mutants),
            "processes": lambda: processes(contests()),
            "checking": lambda: checking(subjects, scratch),
            "deciding": lambda: deciding(options.jar),
            "commands": commands,
        }
        if unknown := [name for name in options.parts if name not in parts]:
            parser.error(f"no such part: {', '.join(unknown)}")
        for name in options.parts or parts:
            parts[name]()
            print(flush=True)


if __name__ == "__main__":
    main()
