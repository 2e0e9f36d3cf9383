"""Count the mutants that gent's default suite kills, beside a Hypothesis state machine."""

import argparse
import functools
import gc
import os
import shutil
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from hypothesis.configuration import set_hypothesis_home_dir

from benchmarks.cache import Cache
from benchmarks.catalogue import SUBJECTS, Subject
from benchmarks.mutants import equivalents_of, mutants_of
from benchmarks.mutation_report import Outcome, Result, problems, survivors, table
from benchmarks.run_machine import Peer
from benchmarks.run_suite import FalseAlarmError, Suite


def measure(subject: Subject, options: argparse.Namespace) -> Result:
    set_hypothesis_home_dir(options.scratch / "hypothesis")
    cache = Cache(options.scratch / "cache")
    mutants = mutants_of(subject, cache)
    peer = Peer(subject, cache, live=options.live)
    suite = error = None
    try:
        suite = None if options.no_gent else _suite(subject, options)
    except subprocess.CalledProcessError as failure:
        error = f"gent compile failed: {failure.stderr.strip()}"
    except (FalseAlarmError, FileNotFoundError) as failure:
        error = str(failure)
    # A collection in a child would touch, and so copy, every page shared with this process.
    gc.freeze()
    outcomes = [
        Outcome(mutant, suite.judge(mutant.source) if suite else None, peer.judge(mutant.source))
        for mutant in mutants
    ]
    print(f"{subject.name}: {len(mutants)} mutants judged", file=sys.stderr)
    return Result(
        subject,
        outcomes,
        equivalents_of(subject),
        gent_seconds=suite.seconds if suite else None,
        peer_seconds=None if options.no_times else peer.seconds(),
        error=error,
    )


def _suite(subject: Subject, options: argparse.Namespace) -> Suite:
    path = options.scratch / "suites" / f"test_{subject.name}.py"
    path.parent.mkdir(exist_ok=True)
    if options.suites:
        shutil.copyfile(options.suites / path.name, path)
    else:
        subject.compile(path)
    return Suite(subject, path)


def _options() -> argparse.Namespace:
    names = [subject.name for subject in SUBJECTS]
    caches = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    parser = argparse.ArgumentParser(prog="python -m benchmarks.mutation", description=__doc__)
    add = parser.add_argument
    add("subjects", nargs="*", metavar="SUBJECT", help=f"default: {', '.join(names)}")
    add("--survivors", action="store_true", help="show the mutants that gent misses, as diffs")
    add("--jobs", type=int, default=1, help="how many subjects to measure at once")
    add("--scratch", type=Path, default=caches / "gent-mutation", help="default: %(default)s")
    add("--suites", type=Path, help="take each test_SUBJECT.py from this folder, not from gent")
    add("--no-gent", action="store_true", help="run only Hypothesis")
    add("--no-times", action="store_true", help="do not time Hypothesis")
    add("--live", action="store_true", help="run Hypothesis on each mutant; do not replay it")
    options = parser.parse_args()
    if unknown := [name for name in options.subjects if name not in names]:
        parser.error(f"no such subject: {', '.join(unknown)}")
    if options.jobs < 1:
        parser.error("--jobs must be at least 1")
    options.scratch = options.scratch.resolve()
    return options


def main() -> int:
    options = _options()
    chosen = [s for s in SUBJECTS if not options.subjects or s.name in options.subjects]
    job = functools.partial(measure, options=options)
    if options.jobs == 1:
        results = [job(subject) for subject in chosen]
    else:
        with ProcessPoolExecutor(options.jobs) as pool:
            results = list(pool.map(job, chosen))
    if options.survivors:
        for result in results:
            for survivor in survivors(result):
                print(survivor, end="\n\n")
    print(table(results))
    found = [problem for result in results for problem in problems(result)]
    for problem in found:
        print(problem, file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
