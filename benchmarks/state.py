"""Specs with values and state on seven published subjects, beside Hypothesis machines.

    python -m benchmarks.state [--seeds N] [SUBJECT ...]

For each subject: the length of the spec with its refinement and of the machine, in tokens and in
lines that are not blank; the goals; the processor time of compiling; and the bugs found, of those
that stateful/bugs.toml seeds in the published source.
"""

import argparse
import ast
import os
import re
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

FOLDER = Path(__file__).parent / "stateful"
SUBJECTS = {
    "breaker": "pybreaker.CircuitBreaker",
    "ttl_cache": "cachetools.TTLCache",
    "bucket": "token_bucket.Limiter",
    "bytes_io": "_pyio.BytesIO",
    "trie": "pygtrie.CharTrie",
    "digraph": "networkx.DiGraph",
    "codec": "base64",
}
_INSTALL = """
import sys
from importlib.machinery import SourceFileLoader
def get_code(loader, name, usual=SourceFileLoader.get_code):
    if name != {module!r}:
        return usual(loader, name)
    return compile(loader.get_source(name).replace({right!r}, {wrong!r}), loader.path, "exec")
SourceFileLoader.get_code = get_code
sys.modules.pop({module!r}, None)
"""
_MACHINE = """
import hypothesis.stateful
from benchmarks.stateful.{name} import Machine
def test_machine():
    settings = hypothesis.settings(database=None, deadline=None, phases=["generate"])
    hypothesis.stateful.run_state_machine_as_test(Machine, settings=settings)
"""


def length(path: Path) -> tuple[int, int]:
    """Tokens and lines, without comments, docstrings and annotations."""
    text = re.sub(r"  // .*", "", path.read_text(encoding="utf-8"))
    lines = len([each for each in text.splitlines() if each.strip() and '"""' not in each])
    if path.suffix == ".py":
        tree = ast.parse(text)
        for node in ast.walk(tree):
            if isinstance(node, ast.arg):
                node.annotation = None
            elif isinstance(node, ast.FunctionDef):
                node.returns = None
        text = "\n".join(map(ast.unparse, tree.body[1:]))
    return len(re.findall(r"\w+|:=|[<>!=]=|\S", text)), lines


def run(folder: Path, *command: str) -> subprocess.CompletedProcess[str]:
    paths = os.pathsep.join([str(FOLDER.parent.parent), os.environ.get("PYTHONPATH", "")])
    return subprocess.run(
        [sys.executable, "-m", *command],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": paths},
        capture_output=True,
        text=True,
        check=False,
    )


def fails(folder: Path, test: str, seed: int) -> bool:
    return (
        run(folder, "pytest", "-xq", test, f"--hypothesis-seed={seed}", "--timeout=120").returncode
        != 0
    )


def measure(name: str, seeds: range, folder: Path) -> str:
    bugs = tomllib.loads((FOLDER / "bugs.toml").read_text(encoding="utf-8"))["bug"]
    spec, start = FOLDER / f"{name}.congu", os.times().children_user
    for seed in seeds:
        options = ["--impl", SUBJECTS[name], "--seed", str(seed), "-o", f"test_gent_{seed}.py"]
        goals = run(folder, "gent", "compile", str(spec), *options).stdout.splitlines()[0]
    seconds = (os.times().children_user - start) / len(seeds)
    (folder / "test_machine.py").write_text(_MACHINE.format(name=name), encoding="utf-8")

    def verdicts() -> tuple[list[bool], list[bool]]:
        ours = [fails(folder, f"test_gent_{seed}.py", seed) for seed in seeds]
        return ours, [fails(folder, "test_machine.py", seed) for seed in seeds]

    verdict, found = "FAILS" if any(map(any, verdicts())) else "passes", []
    for bug in (each for each in bugs if each["subject"] == name):
        (folder / "conftest.py").write_text(_INSTALL.format(**bug), encoding="utf-8")
        (folder / "repro.py").write_text(f"import conftest\n{bug['repro']}", encoding="utf-8")
        if run(folder, "repro").returncode == 0:
            raise SystemExit(f"This bug does not fit the installed release: {bug['about']}")
        found.append(verdicts())
        if not all(found[-1][0]):
            print(f"{name}: gent finds on {sum(found[-1][0])} seeds: {bug['about']}", flush=True)
    own, theirs = length(spec), length(FOLDER / f"{name}.py")
    return (
        f"{name}: {own[0]} tokens in {own[1]} lines against {theirs[0]} in {theirs[1]}; {goals}; "
        f"compiled in {seconds:.1f} s; the published code {verdict}; "
        f"of {len(found)} bugs, on every seed gent finds {sum(all(e[0]) for e in found)} "
        f"and the machine {sum(all(e[1]) for e in found)}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("subjects", nargs="*", default=list(SUBJECTS))
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    for name in options.subjects:
        with tempfile.TemporaryDirectory() as folder:
            print(measure(name, range(options.seeds), Path(folder)), flush=True)


if __name__ == "__main__":
    main()
