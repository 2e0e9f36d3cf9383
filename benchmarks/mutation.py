"""Count the mutants that gent's default suite kills, beside a Hypothesis state machine."""

import argparse
import functools
import gc
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from hypothesis.configuration import set_hypothesis_home_dir

from benchmarks.cache import Cache
from benchmarks.catalogue import SUBJECTS, Subject
from benchmarks.isolation import Verdict
from benchmarks.mutants import equivalents_of, mutants_of
from benchmarks.mutation_report import Outcome, Result, problems, survivors, table
from benchmarks.processes import CACHE
from benchmarks.run_machine import Peer
from benchmarks.run_suite import Suite


def measure(subject: Subject, options: argparse.Namespace) -> Result:
    set_hypothesis_home_dir(options.scratch / "hypothesis")
    cache = Cache(options.scratch / "cache")
    mutants, equivalents = mutants_of(subject, cache), equivalents_of(subject)
    if options.no_equivalents:
        mutants, equivalents = [each for each in mutants if each.id not in equivalents], {}
    peer = None if options.no_peer else Peer(subject, cache, live=options.live)
    with tempfile.TemporaryDirectory() as folder:
        suites = [Suite(subject, Path(folder, str(each)), each) for each in options.seed or [0]]
        for suite in suites:
            suite.check()
        # A collection in a child would touch, and so copy, every page shared with this process.
        gc.freeze()
        outcomes = [
            Outcome(
                mutant, _judge(suites, mutant.source), peer.judge(mutant.source) if peer else []
            )
            for mutant in mutants
        ]
    result = Result(subject, outcomes, equivalents)
    print(f"{subject.name}: {len(mutants)} mutants judged", file=sys.stderr)
    for survivor in survivors(result):
        print(survivor, end="\n\n", flush=True)
    return result


def _judge(suites: list[Suite], source: str) -> Verdict:
    """A mutant is killed only if it is killed under every seed."""
    if len(suites) > 1 and suites[0].kills_whatever_the_seed(source):
        return Verdict.FAILED
    verdicts = [each.judge(source) for each in suites]
    return Verdict.PASSED if Verdict.PASSED in verdicts else verdicts[0]


def _options() -> argparse.Namespace:
    names = [subject.name for subject in SUBJECTS]
    parser = argparse.ArgumentParser(prog="python -m benchmarks.mutation", description=__doc__)
    add = parser.add_argument
    add("subjects", nargs="*", metavar="SUBJECT", help=f"default: {', '.join(names)}")
    add("--seed", type=int, action="append", help="of gent's suites; may be given often")
    add("--jobs", type=int, default=1, help="how many subjects to measure at once")
    add("--scratch", type=Path, default=CACHE / "gent-mutation", help="default: %(default)s")
    add("--no-peer", action="store_true", help="run only gent")
    add("--no-equivalents", action="store_true", help="leave out mutants listed as equivalent")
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
    print(table(results))
    found = [problem for result in results for problem in problems(result)]
    for problem in found:
        print(problem, file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
