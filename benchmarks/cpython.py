"""Mutants killed by a library spec, beside CPython's own tests of the same protocol."""

import importlib
import io
import tempfile
import unittest
from pathlib import Path

from benchmarks.cache import Cache
from benchmarks.catalogue import PLAIN_SUBJECTS, Subject
from benchmarks.isolation import Verdict, isolated
from benchmarks.mutants import install, mutants_of
from benchmarks.processes import CACHE, markdown
from benchmarks.run_suite import Suite

PEERS = {
    "mutable_mapping": ("test.mapping_tests", "TestMappingProtocol"),
    "mutable_sequence": ("test.list_tests", "CommonTest"),
}


def failing_tests(subject: Subject, source: str, skipped: set[str], stop: bool) -> set[str]:
    install(subject, source)
    module, name = PEERS[subject.spec]
    base = getattr(importlib.import_module(module), name)
    tested = getattr(importlib.import_module(subject.module), subject.class_name)
    case = type("Case", (base, unittest.TestCase), {"type2test": tested})
    names = [each for each in unittest.TestLoader().getTestCaseNames(case) if each not in skipped]
    runner = unittest.TextTestRunner(io.StringIO(), failfast=stop)
    result = runner.run(unittest.TestSuite(map(case, names)))
    return {test.id().rpartition(".")[2] for test, _ in result.failures + result.errors}


def measure(subject: Subject, scratch: Path) -> tuple[object, ...]:
    importlib.import_module(PEERS[subject.spec][0])
    # A test that the right class fails, such as one of `repr`, could kill nothing.
    unfit = isolated(lambda: failing_tests(subject, subject.source, set(), stop=False))
    assert isinstance(unfit, set)
    suite, ours, theirs = Suite(subject, scratch), set(), set()
    suite.check()
    mutants = mutants_of(subject, Cache(CACHE / "gent-mutation" / "cache"))
    for mutant in mutants:
        if suite.judge(mutant.source) is not Verdict.PASSED:
            ours.add(mutant.id)
        if isolated(lambda m=mutant: failing_tests(subject, m.source, unfit, stop=True), 3):
            theirs.add(mutant.id)
        if mutant.id not in ours:
            killers = "Only CPython's tests kill" if mutant.id in theirs else "Neither kills"
            print(f"{killers} {subject.name} {mutant.id}:\n{mutant.diff}\n")
    return (
        subject.spec,
        len(mutants),
        len(ours),
        len(theirs),
        len(ours - theirs),
        len(theirs - ours),
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        rows = [measure(subject, Path(scratch)) for subject in PLAIN_SUBJECTS]
    print(markdown([("Spec", "Mutants", "gent", "CPython", "Only gent", "Only CPython"), *rows]))


if __name__ == "__main__":
    main()
