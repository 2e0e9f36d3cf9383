"""`gent contracts` beside CrossHair and icontract-hypothesis, on modules with seeded bugs.

    python -m benchmarks.contracts [--crosshair PATH] [--icontract-hypothesis PATH] [MODULE...]

Each PATH is that tool's command, in an environment of its own. Every tool gets the same module with
its default settings, and starts afresh. gent's time is that of writing the suite and running it.
Times are CPU seconds, start-up included.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

SUBJECTS = Path(__file__).parent / "contracted"
RIGHT = "(right)"


class Run(NamedTuple):
    verdict: str  # alarm, quiet, error (the tool could not test it) or stopped (out of time)
    seconds: float


def versions(names: list[str]) -> Iterator[tuple[str, str, str]]:
    """Each module's name, the name of a version of it, and that version's source."""
    bugs = tomllib.loads((SUBJECTS / "bugs.toml").read_text(encoding="utf-8"))
    for name in names or bugs:
        source = (SUBJECTS / f"{name}.py").read_text(encoding="utf-8")
        yield name, RIGHT, source
        for bug, change in bugs[name].items():
            if source.count(change["old"]) != 1:
                raise ValueError(f"{name}.{bug} does not match exactly one place")
            yield name, bug, source.replace(change["old"], change["new"])


def command(tool: str, program: str, name: str) -> list[str]:
    if tool == "crosshair":
        return [program, "check", "--analysis_kind=icontract", f"{name}.py"]
    if tool == "icontract-hypothesis":
        # Otherwise it gives up on a narrow precondition.
        patient = 'suppress_health_check=["filter_too_much", "too_slow"]'
        return [program, "test", "--path", f"{name}.py", "--settings", patient]
    # Like the peers, it stops at the first failure.
    return [program, "-m", "gent", "contracts", name, "--run", "--", "-x"]


def run(tool: str, program: str, name: str, source: str, limit: int) -> Run:
    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, f"{name}.py").write_text(source, encoding="utf-8")
        start = spent()
        done = subprocess.run(
            command(tool, program, name),
            cwd=folder,
            env=environment,
            capture_output=True,
            text=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (limit, limit)),
            check=False,
        )
        return Run(verdict(tool, done.returncode, done.stdout + done.stderr), spent() - start)


def verdict(tool: str, status: int, output: str) -> str:
    signs = {"crosshair": ": error: ", "icontract-hypothesis": "Falsifying example"}
    if status and signs.get(tool, " failed") in output:
        return "alarm"
    return "stopped" if status < 0 else "error" if status else "quiet"


def report(results: dict[str, dict[tuple[str, str], Run]]) -> None:
    ours = results["gent"]
    for tool, runs in results.items():
        right = [key for key in runs if key[1] == RIGHT]
        alarmed = {name for name, version in right if runs[name, version].verdict == "alarm"}
        found = [key for key in runs if key[1] != RIGHT and runs[key].verdict == "alarm"]
        print(
            f"\n{tool}: {len(found)} of {len(runs) - len(right)} bugs, "
            f"alarms on {len(alarmed)} of {len(right)} right versions"
        )
        # A tool is quick on a module that it cannot test at all.
        tested = [key for key in runs if key[0] in {name for name, _ in found}]
        for title, keys in (
            ("all runs", list(runs)),
            ("the modules in which it finds a bug", tested),
            ("the bugs that it finds", found),
        ):
            theirs, own = (sum(each[key].seconds for key in keys) for each in (runs, ours))
            ratio = f", gent {own:.1f} s: {own / theirs:.2f}" if keys and tool != "gent" else ""
            print(f"  {title} ({len(keys)}): {theirs:.1f} s{ratio}")
        if missed := [".".join(key) for key in found if ours[key].verdict != "alarm"]:
            print(f"  gent misses: {', '.join(missed)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("modules", nargs="*")
    parser.add_argument("--crosshair")
    parser.add_argument("--icontract-hypothesis")
    parser.add_argument("--limit", type=int, default=30, help="CPU seconds for one run")
    options = parser.parse_args()
    programs = {"gent": sys.executable, "crosshair": options.crosshair}
    programs["icontract-hypothesis"] = options.icontract_hypothesis
    results: dict[str, dict[tuple[str, str], Run]] = {t: {} for t, p in programs.items() if p}
    print(f"{'':44}" + "".join(f"{tool:>22}" for tool in results))
    for name, version, source in versions(options.modules):
        for tool, runs in results.items():
            runs[name, version] = run(tool, programs[tool], name, source, options.limit)
        cells = ("{} {:5.2f} s".format(*runs[name, version]) for runs in results.values())
        print(f"{name + ' ' + version:44}" + "".join(f"{c:>22}" for c in cells), flush=True)
    report(results)


if __name__ == "__main__":
    main()
