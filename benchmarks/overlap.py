"""Races, deadlocks and cancellation bugs: what does a default run find, and how soon?

Three tables: published bugs beside two peers, seeded faults, and safe classes under several seeds.
"""

import argparse
import os
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

from benchmarks.overlapping import peers
from benchmarks.overlapping.faults import FAULTS, HERE, SPECS, Fault
from benchmarks.processes import Finished, installed, markdown, python
from gent.common.errors import counted

FRONTRUN, RUN_PARALLEL = "frontrun==0.8.0", "pytest-run-parallel==0.10.0"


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


def run_gent(subject: Subject, folder: Path, seed: int = 0) -> Finished:
    arguments = [subject.spec, "--impl", subject.impl, f"--{subject.option}=2", f"--seed={seed}"]
    if subject.bind:
        arguments.append(f"--bind={subject.bind}")
    path = [installed(subject.release)] if subject.release else []
    arguments += ["--", "-k", "overlapping"]
    return python("-m", "gent", "test", *arguments, path=path, cwd=folder)


def run_seeded(fault: Fault, folder: Path, seed: int = 0) -> Finished:
    name = re.sub(r"\W", "_", f"subject {fault.name}")
    (folder / f"{name}.py").write_text(fault.module(), encoding="utf-8")
    subject = Subject(SPECS[fault.kind], f"{name}.{fault.kind.__name__}", fault.option)
    return run_gent(subject, folder, seed)


def run_peer(peer: str, options: list[str], test: str | None, release: str, folder: Path) -> str:
    if test is None:
        return "-"
    (folder / "test_peer.py").write_text(test, encoding="utf-8")
    arguments = ["-q", "-c", os.devnull, "-p", "no:cacheprovider", *options, "test_peer.py"]
    path = [installed(peer), installed(release)]
    return f"{verdict(python('-m', 'pytest', *arguments, path=path, cwd=folder))}, {lines(test)}"


def verdict(run: Finished) -> str:
    """With the whole command's processor time, and then its time on the clock."""
    if run.status not in (0, 1):
        raise RuntimeError(run.output)
    return f"{'found' if run.status else 'missed'}, {run.cpu_seconds:.1f} s ({run.seconds:.1f} s)"


def lines(text: str) -> str:
    return counted(sum(bool(each.strip()) for each in text.splitlines()), "line")


def published(folder: Path) -> str:
    rows = [["Class", "Release", "gent", "frontrun", "pytest-run-parallel"]]
    scheduled = ["-p", "frontrun.pytest_plugin", "--frontrun-patch-locks"]
    parallel = ["-p", "pytest_run_parallel.plugin", "--parallel-threads=4"]
    for each in PUBLISHED:
        written = each.spec.read_text("utf-8") if isinstance(each.spec, Path) else each.bind
        rows.append(
            [
                f"`{each.impl}`",
                each.release,
                f"{verdict(run_gent(each, folder))}, {lines(written)}",
                run_peer(FRONTRUN, scheduled, peers.FRONTRUN.get(each.peer), each.release, folder),
                run_peer(
                    RUN_PARALLEL, parallel, peers.RUN_PARALLEL.get(each.peer), each.release, folder
                ),
            ]
        )
    return markdown(rows)


def seeded(folder: Path) -> str:
    rows = [[e.name, e.kind.__name__, verdict(run_seeded(e, folder))] for e in FAULTS]
    return markdown([["Fault", "Class", "gent"], *rows])


def safe(folder: Path, seeds: int) -> str:
    runs = {each.impl: [run_gent(each, folder, n) for n in range(seeds)] for each in STANDARD}
    for kind in SPECS:
        runs[kind.__name__] = [
            run_seeded(Fault(kind.__name__, kind), folder, n) for n in range(seeds)
        ]
    rows = [
        [name, f"{sum(e.status == 0 for e in own)} of {seeds}", f"{own[0].cpu_seconds:.1f} s"]
        for name, own in runs.items()
    ]
    return markdown([["Class", "Seeds passed", "Processor time"], *rows])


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
