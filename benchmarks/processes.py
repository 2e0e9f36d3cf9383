"""Running gent and pytest as a user does, each in a process of its own."""

import os
import re
import resource
import subprocess
import sys
import textwrap
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from benchmarks.catalogue import ROOT

MEMORY_BYTES = 2 << 30
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
NO_CACHE = {"GENT_CACHE": "0"}


@dataclass(frozen=True)
class Finished:
    """`cpu_seconds` includes the children of the process."""

    status: int
    output: str
    seconds: float
    cpu_seconds: float
    megabytes: float


@dataclass(frozen=True)
class Tested:
    tests: int
    failed_tests: int
    failures: list[str]


def python(
    *arguments: object,
    path: Sequence[Path] = (),
    cwd: Path = ROOT,
    variables: Mapping[str, str] = {},
    most_cpu_seconds: int = resource.RLIM_INFINITY,
) -> Finished:
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join(map(str, [*path, ROOT])),
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        **variables,
    }
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    start = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, *map(str, arguments)],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        env=environment,
        cwd=cwd,
    ) as child:
        # A published bug may eat memory, as `s.extend(s)` does where it never ends.
        resource.prlimit(child.pid, resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
        resource.prlimit(child.pid, resource.RLIMIT_CPU, (most_cpu_seconds, most_cpu_seconds))
        assert child.stdout is not None
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    return Finished(
        os.waitstatus_to_exitcode(status),
        output,
        time.perf_counter() - start,
        usage.ru_utime + usage.ru_stime,
        usage.ru_maxrss / 1024,
    )


def gent(
    *arguments: object,
    path: Sequence[Path] = (),
    cwd: Path = ROOT,
    variables: Mapping[str, str] = {},
) -> Finished:
    finished = python("-m", "gent", *arguments, path=path, cwd=cwd, variables=variables)
    if finished.status:
        raise RuntimeError(f"gent {' '.join(map(str, arguments))} failed:\n{finished.output}")
    return finished


def compile_suite(
    spec: object, impl: str, output: Path, options: Sequence[str] = (), path: Sequence[Path] = ()
) -> Finished:
    return gent("compile", spec, "--impl", impl, *options, "-o", output, path=path)


def run_suite(suite: Path, path: Sequence[Path] = (), prefix: Sequence[object] = ()) -> Tested:
    results = suite.with_suffix(".xml")
    options = ["-q", "-p", "no:cacheprovider", "-c", os.devnull, f"--junitxml={results}"]
    python(*prefix, "-m", "pytest", suite, *options, path=path, cwd=suite.parent)
    cases = list(ElementTree.parse(results).iter("testcase"))
    failed = (case.find(kind) for case in cases for kind in ("failure", "error"))
    failures = [_message(each.text or "") for each in failed if each is not None]
    # One test can report several failures.
    distinct = [part for each in failures for part in each.split("\n\nAnother failure:\n")]
    return Tested(len(cases), len(failures), distinct)


def _message(report: str) -> str:
    """A failure's own words, without the source that pytest shows around an assertion."""
    marked = re.findall(r"(?m)^E(?: {3}(.*))?$", report)
    return textwrap.dedent("\n".join(marked)) if marked else report


def installed(requirement: str) -> Path:
    """A scratch folder with this release in it."""
    folder = CACHE / "gent-releases" / requirement
    if not folder.is_dir():
        draft = folder.with_name(f"{requirement}.partial")
        command = [sys.executable, "-m", "pip", "install", "-q", "--upgrade", "--target"]
        subprocess.run([*command, str(draft), requirement], check=True, capture_output=True)
        draft.rename(folder)
    return folder


def markdown(rows: Sequence[Sequence[object]]) -> str:
    """A table whose first row is its head."""
    lines = [f"| {' | '.join(map(str, row))} |" for row in rows]
    return "\n".join([lines[0], "|" + "---|" * len(rows[0]), *lines[1:]])
