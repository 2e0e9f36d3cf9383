"""Laying a file out with ruff, in the style of the project that it goes into."""

import re
import subprocess
from pathlib import Path

from ruff import find_ruff_bin  # type: ignore[import-untyped]

from gent.common.errors import error


def lay_out(text: str, destination: Path) -> str:
    text = _ruff(text, destination, "check", "--select=I001", "--fix-only").stdout
    text = _ruff(text, destination, "format").stdout
    # What is left is the user's own Python, or a rule for code that people edit.
    findings = _ruff(text, destination, "check", "--no-fix", "--output-format=json-lines").stdout
    codes = sorted(set(re.findall(r'"code":\s*"([A-Z]+\d+)"', findings)))
    marker, _, rest = text.partition("\n")
    return f"{marker}\n# ruff: noqa: {', '.join(codes)}\n{rest}" if codes else text


def _ruff(text: str, destination: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
    # ruff finds a project's settings and its own packages from the file's place.
    folder = next(each for each in destination.absolute().parents if each.is_dir())
    options = ["--no-cache", "--no-force-exclude", "--stdin-filename", str(destination.absolute())]
    done = subprocess.run(
        [find_ruff_bin(), *arguments, *options, "-"],
        input=text,
        capture_output=True,
        encoding="utf-8",
        cwd=folder,
        check=False,
    )
    if done.returncode > 1:
        raise error(f"ruff could not lay out {destination}", hint=done.stderr.strip())
    return done
