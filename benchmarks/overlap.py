"""Races, deadlocks and cancellation bugs: what does a default run find, and how soon?

Three tables: published bugs beside two peers, seeded faults, and safe classes under several seeds.
"""

import argparse
import json
import os
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.overlapping import peers, stopwatch
from benchmarks.overlapping.faults import FAULTS, HERE, SPECS, Fault
from benchmarks.processes import installed, markdown, python

FRONTRUN = "frontrun==0.8.0", ["-p", "frontrun.pytest_plugin", "--frontrun-patch-locks"]
RUN_PARALLEL = (
    "pytest-run-parallel==0.10.0",
    ["-p", "pytest_run_parallel.plugin", "--parallel-threads=4"],
)
PEERS = {
    "frontrun, told the calls": (*FRONTRUN, peers.FRONTRUN),
    "frontrun, every pair": (*FRONTRUN, peers.FRONTRUN_UNTOLD),
    "pytest-run-parallel, told the calls": (*RUN_PARALLEL, peers.RUN_PARALLEL),
}
RUNS = 5  # Of each tool on a published bug. gent has another seed in each.


@dataclass(frozen=True)
class Subject:
    spec: str | Path
    impl: str
    option: str
    release: str = ""
    peer: str = ""  # The name of the peers' scenario.
    bind: str = ""


PUBLISHED = (
    Subject("lru_cache", "jinja2.utils.LRUCache", "threads", "jinja2==3.1.6", "Jinja"),
    Subject(
        "lru_cache",
        "boltons.cacheutils.LRI",
        "threads",
        "boltons==18.0.1",
        "boltons",
        "concurrent entry, put",  # Otherwise `setdefault` fails first, as Jinja's does.
    ),
    Subject(
        HERE / "memo.congu",
        "benchmarks.overlapping.memo.make",
        "tasks",
        "async-lru==2.0.2",
        "async-lru",
    ),
    Subject("semaphore", "anyio.Semaphore", "tasks", "anyio==3.3.4", "anyio"),
    Subject("lock", "anyio.Lock", "tasks", "anyio==3.3.4"),
)
STANDARD = (
    Subject("blocking_queue", "queue.Queue", "threads"),
    Subject(HERE / "blocking_stack.congu", "queue.LifoQueue", "threads"),
    Subject("semaphore", "threading.Semaphore", "threads"),
    Subject("blocking_queue", "asyncio.Queue", "tasks"),
    Subject("lock", "asyncio.Lock", "tasks"),
    Subject("semaphore", "asyncio.Semaphore", "tasks"),
)


class Timed(NamedTuple):
    """A run of one test. Each time is in processor seconds."""

    is_found: bool
    to_failure: float  # From the start of the test.
    test: float
    command: float


def timed(*arguments: object, path: list[Path], folder: Path) -> Timed:
    """The arguments end with those for pytest."""
    times = folder / "times.json"
    variables = {stopwatch.VARIABLE: str(times)}
    run = python(*arguments, "-p", stopwatch.__name__, path=path, cwd=folder, variables=variables)
    if run.status not in (0, 1):
        raise RuntimeError(run.output)
    to_failure, test = json.loads(times.read_text(encoding="utf-8"))
    times.unlink()
    return Timed(run.status == 1, to_failure, test, run.cpu_seconds)


def run_gent(subject: Subject, folder: Path, seed: int = 0) -> Timed:
    arguments = [subject.spec, "--impl", subject.impl, f"--{subject.option}=2", f"--seed={seed}"]
    if subject.bind:
        arguments.append(f"--bind={subject.bind}")
    path = [installed(subject.release)] if subject.release else []
    arguments += ["--", "-k", "overlapping"]
    return timed("-m", "gent", "test", *arguments, path=path, folder=folder)


def run_seeded(fault: Fault, folder: Path, seed: int = 0) -> Timed:
    name = re.sub(r"\W", "_", f"subject {fault.name}")
    (folder / f"{name}.py").write_text(fault.module(), encoding="utf-8")
    subject = Subject(SPECS[fault.kind], f"{name}.{fault.kind.__name__}", fault.option)
    return run_gent(subject, folder, seed)


def run_peer(peer: str, options: list[str], test: str, release: str, folder: Path) -> Timed:
    (folder / "test_peer.py").write_text(test, encoding="utf-8")
    arguments = ["-q", "-c", os.devnull, "-p", "no:cacheprovider", *options, "test_peer.py"]
    path = [installed(peer), installed(release)]
    return timed("-m", "pytest", *arguments, path=path, folder=folder)


def cells(runs: list[Timed], written: str) -> list[object]:
    found = [1000 * each.to_failure for each in runs if each.is_found]
    return [
        sum(bool(each.strip()) for each in written.splitlines()),
        f"{len(found)} of {len(runs)}",
        f"{median(found):.0f} ms ({min(found):.0f} to {max(found):.0f})" if found else "",
        f"{1000 * median(each.test for each in runs):.0f} ms",
        f"{median(each.command for each in runs):.2f} s",
    ]


def published(folder: Path) -> str:
    head = ["Class", "Tool", "Lines", "Found", "To the failure", "Test", "Command"]
    rows: list[list[object]] = [[*head]]
    for each in PUBLISHED:
        name = f"`{each.impl}`, {each.release}"
        written = each.spec.read_text("utf-8") if isinstance(each.spec, Path) else each.bind
        run_gent(each, folder)  # It fills the caches of bytecode and of goals.
        rows.append(
            [name, "gent", *cells([run_gent(each, folder, n) for n in range(RUNS)], written)]
        )
        for tool, (peer, options, tests) in PEERS.items():
            if test := tests.get(each.peer):
                runs = [run_peer(peer, options, test, each.release, folder) for _ in range(RUNS)]
                rows.append([name, tool, *cells(runs, test)])
    return markdown(rows)


def seeded(folder: Path) -> str:
    rows = [["Fault", "Class", "Verdict", "Command"]]
    for fault in FAULTS:
        run = run_seeded(fault, folder)
        verdict = "found" if run.is_found else "missed"
        rows.append([fault.name, fault.kind.__name__, verdict, f"{run.command:.1f} s"])
    return markdown(rows)


def safe(folder: Path, seeds: int) -> str:
    runs = {each.impl: [run_gent(each, folder, n) for n in range(seeds)] for each in STANDARD}
    for kind in SPECS:
        runs[kind.__name__] = [
            run_seeded(Fault(kind.__name__, kind), folder, n) for n in range(seeds)
        ]
    rows = [["Class", "Seeds passed", "Command"]]
    for name, own in runs.items():
        passed = sum(not each.is_found for each in own)
        rows.append([name, f"{passed} of {seeds}", f"{median(e.command for e in own):.1f} s"])
    return markdown(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=1, help="for the safe classes; 0 skips them")
    seeds = parser.parse_args().seeds
    with tempfile.TemporaryDirectory() as scratch:
        print(published(Path(scratch)), seeded(Path(scratch)), sep="\n\n", flush=True)
        if seeds:
            print(f"\n{safe(Path(scratch), seeds)}")


if __name__ == "__main__":
    main()
