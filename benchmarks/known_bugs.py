"""Bugs that were reported in published libraries: does a default suite find each one?

A bug counts as found if a failure's own script fails on the buggy release and not on the fixed one.
Where no release has a fix, the failure must name the call that the report names.
"""

import argparse
import re
from dataclasses import dataclass

from benchmarks.catalogue import HERE
from benchmarks.processes import markdown
from benchmarks.published import Case, distinct, script_of

SPECS = HERE / "specs"


@dataclass(frozen=True)
class Bug:
    case: Case
    buggy: str
    fixed: str
    sign: str  # What the failure's text matches.


BUGS = (
    Bug(Case("pyrsistent", "pyrsistent.pmap", "persistent_map"), "0.19.1", "0.19.2", ""),
    Bug(
        Case("pyrsistent", "pyrsistent.pdeque", SPECS / "bounded_deque.congu"),
        "0.20.0",
        "",
        "(?s)reverse.*maxlen",
    ),
    Bug(
        Case("boltons", "boltons.cacheutils.LRU", "lru_cache", ("hidden copy, shallowCopy",)),
        "23.0.0",
        "23.1.0",
        "values|pop",  # The stale value shows through `pop` too, and often sooner.
    ),
    Bug(
        Case(
            "boltons",
            "boltons.setutils.IndexedSet",
            "ordered_set",
            ("hidden shallowCopy, popAt", "get(s, i) is s[i] unchecked"),
        ),
        "20.0.0",
        "20.1.0",
        "index",
    ),
    Bug(
        Case("boltons", "boltons.listutils.BarrelList", "mutable_sequence"),
        "26.1.0",
        "26.2.0",
        "IndexError",
    ),
    Bug(
        Case("boltons", "boltons.dictutils.OrderedMultiDict", "mutable_mapping"),
        "25.0.0",
        "26.0.0",
        "==",
    ),
    Bug(
        Case(
            "multiset",
            "multiset.Multiset",
            "bag",
            ("remove(b, e) does b.remove(e, 1)", "discard(b, e) does b.discard(e, 1)"),
        ),
        "3.0.1",
        "3.0.2",
        "pop",
    ),
    Bug(
        Case("cachetools", "cachetools.LRUCache", "lru_cache", ("shallowCopy(c) is copy.copy(c)",)),
        "7.3.0",
        "7.3.2",
        "copy",
    ),
    Bug(
        Case("heapdict", "heapdict.heapdict", "mutable_mapping", ("Value in range(50)",)),
        "1.0.1",
        "",
        r"popitem\(\) raised IndexError",
    ),
    Bug(
        Case("portion", "portion.IntervalDict", SPECS / "point_map.congu"), "2.6.2", "2.6.3", "None"
    ),
)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.known_bugs", description=__doc__)
    parser.add_argument("packages", nargs="*", help="default: all")
    parser.add_argument("--scripts", action="store_true", help="print the calls of each failure")
    options = parser.parse_args()
    rows: list[tuple[object, ...]] = [
        ("Class", "Spec", "Binds", "Buggy", "Found", "Fixed", "Its failing tests")
    ]
    missed = 0
    for bug in BUGS:
        case = bug.case
        if options.packages and case.package not in options.packages:
            continue
        failures = sorted(case.test(bug.buggy).failures, key=lambda each: len(script_of(each)))
        candidates = (each for each in failures if re.search(bug.sign, each))
        found = next(
            (
                each
                for each in candidates
                if case.reproduces(each, bug.buggy)
                and not (bug.fixed and case.reproduces(each, bug.fixed))
            ),
            None,
        )
        missed += found is None
        on_fixed = case.test(bug.fixed) if bug.fixed else None
        spec = getattr(case.spec, "name", case.spec)
        fixed = (bug.fixed, on_fixed.failed_tests) if on_fixed else ("none", "-")
        rows.append((case.impl, spec, len(case.binds), bug.buggy, "yes" if found else "NO", *fixed))
        if options.scripts:
            print(f"# {case.impl} {bug.buggy}\n{script_of(found or '')}\n")
            for other in distinct(on_fixed.failures if on_fixed else []):
                print(f"# Still in {bug.fixed}: {other.splitlines()[0]}\n{script_of(other)}\n")
    print(markdown(rows))
    return missed


if __name__ == "__main__":
    raise SystemExit(main())
