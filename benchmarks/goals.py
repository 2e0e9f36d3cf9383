"""For each spec: its goals, how they were decided, and what its suite does on a right class."""

import json
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.catalogue import HERE, ROOT, SUBJECTS, Subject
from benchmarks.processes import compile_suite, gent, markdown, python, run_suite
from gent.language.spec.checker import load
from gent.language.spec.finder import library

SORTED_SET = HERE / "specs" / "sorted_set.congu"
SOLVED = ("axiom", "equality", "domain", "boundary")  # The chart's goals are found by running.

# Library specs with no subject of their own are compiled for these.
OTHERS = {
    "bounded_stack": "odd_classes.BoundedStack",
    "bijection": "odd_classes.Bijection",
    "multimap": "odd_classes.Multimap",
    "ordered_mapping": "collections.OrderedDict",
    "ordered_set": "odd_classes.ListSet",
    "persistent_map": "odd_classes.CopyingMap",
    "persistent_set": "frozenset",
    "persistent_vector": "odd_classes.CopyingVector",
    "sequence": "tuple",
    "sorted_list": "odd_classes.SortingList",
    "sorted_mapping": "odd_classes.SortingMap",
}


def statuses(spec: object) -> Counter[str]:
    goals = json.loads(gent("goals", spec, "--json").output)["goals"]
    return Counter(goal["status"] for goal in goals if goal["kind"] in SOLVED)


def coverage_of(subject: Subject, suite: Path) -> tuple[int, int, str, str]:
    measuring = ["-m", "coverage", "run", "--branch", f"--include={subject.path}"]
    tested = run_suite(suite, prefix=measuring)
    report = python("-m", "coverage", "json", "-q", "-o", "-", cwd=suite.parent)
    totals = json.loads(report.output)["totals"]
    lines = totals["covered_lines"] / totals["num_statements"]
    branches = totals["covered_branches"] / totals["num_branches"] if totals["num_branches"] else 1
    return tested.tests, len(tested.failures), f"{lines:.0%}", f"{branches:.0%}"


def main() -> None:
    subjects = [Subject("sorted_array_set", "SortedArraySet", str(SORTED_SET)), *SUBJECTS]
    cases = [(each.spec, each.impl, each) for each in subjects]
    cases += [("lru_cache", "cachetools.LRUCache", None)]
    cases += [(name, impl, None) for name, impl in OTHERS.items()]
    head = "Spec Axioms Goals Witnessed Impossible Undecided Compile_s MB"
    head += " Tests Failures Lines Branches"
    rows: list[tuple[object, ...]] = [tuple(each.replace("_", " ") for each in head.split())]
    total: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for number, (spec, impl, subject) in enumerate(cases):
            counts, suite = statuses(spec), Path(scratch, f"test_{number}.py")
            total += counts if spec in library() else Counter()
            compiled = compile_suite(spec, impl, (), suite, [ROOT / "tests"])
            rows.append(
                (
                    spec if spec in library() else f"{Path(spec).name}",
                    sum(not axiom.of_parameter for axiom in load(spec).axioms),
                    counts.total(),
                    *(counts[status] for status in ("witnessed", "impossible", "undecided")),
                    f"{compiled.seconds:.2f}",
                    f"{compiled.megabytes:.0f}",
                    *(coverage_of(subject, suite) if subject else "----"),
                )
            )
    print(markdown(rows))
    decided = total.total() - total["undecided"]
    share = decided / total.total()
    print(f"\nOf the library's {total.total()} goals, {decided} are decided ({share:.1%}).")


if __name__ == "__main__":
    main()
