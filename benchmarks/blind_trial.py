"""Subtle bugs, written from the manual alone: gent's default beside a Hypothesis machine's."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from benchmarks.catalogue import HERE

# Hypothesis has its default effort. Only its shrinking is left out, which finds nothing more.
_MACHINE = """\
from hypothesis import Phase, seed, settings
from hypothesis.stateful import run_state_machine_as_test
from {name}_machine import Machine

run_state_machine_as_test(
    seed({seed})(Machine), settings=settings(database=None, deadline=None, phases=[Phase.generate])
)
"""
_SECONDS = 120


def _fails(command: list[str], folder: Path) -> bool:
    variables = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    try:
        done = subprocess.run(
            command, cwd=folder, env=variables, capture_output=True, timeout=_SECONDS
        )
    except subprocess.TimeoutExpired:
        if "gent" in command:  # It has to report a hang itself.
            raise
        return True
    if done.returncode > 1:
        raise SystemExit(f"{' '.join(command)} could not run:\n{done.stderr.decode()}")
    return done.returncode == 1


def _command(tool: str, subject: dict, seed: int) -> list[str]:
    if tool == "hypothesis":
        return [sys.executable, "-c", _MACHINE.format(name=subject["name"], seed=seed)]
    command = [sys.executable, "-m", "gent", "test", subject["spec"], "--impl", subject["impl"]]
    command += [*(f"--bind={each}" for each in subject["bind"]), f"--seed={seed}"]
    if "callers" in subject:
        return [*command, subject["callers"], "--", "-x", "-k", "overlapping"]
    return [*command, "--", "-x"]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.blind_trial", description=__doc__)
    parser.add_argument("subjects", nargs="*", metavar="SUBJECT")
    parser.add_argument("--folder", type=Path, default=HERE / "blind", help="has trial.toml")
    parser.add_argument("--tool", action="append", choices=["gent", "hypothesis"])
    parser.add_argument("--seed", action="append", type=int)
    options = parser.parse_args()
    runs = [(t, s) for t in options.tool or ["gent", "hypothesis"] for s in options.seed or [0]]
    subjects = tomllib.loads((options.folder / "trial.toml").read_text(encoding="utf-8"))["subject"]
    missed, alarms, total = dict.fromkeys(runs, 0), 0, 0
    with tempfile.TemporaryDirectory() as name:
        folder = Path(shutil.copytree(options.folder, Path(name, "trial")))
        for subject in subjects:
            if options.subjects and subject["name"] not in options.subjects:
                continue
            path = folder / f"{subject['name']}.py"
            right = path.read_text(encoding="utf-8")
            for tool, seed in runs:
                if _fails(_command(tool, subject, seed), folder):
                    alarms += 1
                    print(f"{tool}, seed {seed}, fails the right {subject['name']}", flush=True)
            for bug in subject["bug"]:
                total += 1
                path.write_text(right.replace(bug["right"], bug["wrong"]), encoding="utf-8")
                for tool, seed in runs:
                    if not _fails(_command(tool, subject, seed), folder):
                        missed[tool, seed] += 1
                        print(
                            f"{tool}, seed {seed}, misses {subject['name']}: {bug['about']}",
                            flush=True,
                        )
    for (tool, seed), count in missed.items():
        print(f"{tool}, seed {seed}: found {total - count} of {total}")
    return 1 if alarms else 0


if __name__ == "__main__":
    sys.exit(main())
