"""How the goals of each library spec are decided, and the coverage of GenT's two examples."""

import json
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.catalogue import SORTED_SET, SUBJECTS, Subject
from benchmarks.processes import compile_suite, gent, markdown, python, run_suite
from gent.language.spec.checker import load
from gent.language.spec.finder import library

# The chart's goals are left out, since they are found by running.
SOLVED = ("axiom", "equality", "domain", "boundary", "case", "branch", "invariant")
STATUSES = ("witnessed", "impossible", "undecided")
EXAMPLES = (SUBJECTS[0], Subject("sorted_array_set", "SortedArraySet", str(SORTED_SET)))


def goals_of(spec: str) -> tuple[Counter[str], tuple[object, ...]]:
    """How many goals have each status, and the spec's row of the table."""
    finished = gent("goals", spec, "--json")
    goals = json.loads(finished.output)["goals"]
    counts = Counter(goal["status"] for goal in goals if goal["kind"] in SOLVED)
    return counts, (
        Path(spec).name,
        sum(not axiom.of_parameter for axiom in load(spec).axioms),
        counts.total(),
        *(counts[status] for status in STATUSES),
        f"{finished.cpu_seconds:.2f}",
        f"{finished.megabytes:.0f}",
    )


def coverage_of(subject: Subject, scratch: Path) -> tuple[object, ...]:
    suite = scratch / f"test_{subject.name}.py"
    compile_suite(subject.spec, subject.impl, suite)
    measuring = ["-m", "coverage", "run", "--branch", f"--include={subject.path}"]
    tested = run_suite(suite, prefix=measuring)
    report = python("-m", "coverage", "json", "-q", "-o", "-", cwd=suite.parent)
    totals = json.loads(report.output)["totals"]
    lines = totals["covered_lines"] / totals["num_statements"]
    branches = totals["covered_branches"] / totals["num_branches"] if totals["num_branches"] else 1
    return subject.class_name, tested.tests, tested.failed_tests, f"{lines:.0%}", f"{branches:.0%}"


def main() -> None:
    head = ("Spec", "Axioms", "Goals", *map(str.title, STATUSES), "CPU s", "MB")
    counts, rows = zip(*map(goals_of, library()), strict=True)
    print(markdown([head, goals_of(str(SORTED_SET))[1], *rows]))
    total = sum(counts, Counter[str]())
    print(f"\nOf the library's {total.total()} goals, {total['undecided']} are undecided.\n")
    with tempfile.TemporaryDirectory() as scratch:
        covered = [coverage_of(subject, Path(scratch)) for subject in EXAMPLES]
    print(markdown([("Class", "Tests", "Failed", "Lines", "Branches"), *covered]))


if __name__ == "__main__":
    main()
