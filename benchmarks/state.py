"""Specs with values and state on seven published subjects, beside Hypothesis machines.

    python -m benchmarks.state [--mutants N] [--seeds N] [SUBJECT ...]

For each subject: the length of the spec with its refinement and of the machine, in tokens and in
lines that are not blank; the goals; the processor time of compiling; and the mutants found. The
mutants are a fixed random sample of those that mutmut makes of the functions listed here. Many
change nothing that either side specifies, so only those that some run finds are counted.
"""

import argparse
import ast
import inspect
import os
import re
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path
from pkgutil import resolve_name
from random import Random

from benchmarks.mutants import mutate

FOLDER = Path(__file__).parent / "stateful"
# For each: what is tested, and the functions to mutate, by their module or class.
SUBJECTS = {
    "breaker": (
        "pybreaker.CircuitBreaker",
        {
            "pybreaker.CircuitBreaker": "call open half_open close",
            "pybreaker.CircuitBreakerState": "call _handle_error _handle_success",
            "pybreaker.CircuitClosedState": "__init__ on_failure",
            "pybreaker.CircuitOpenState": "before_call call",
            "pybreaker.CircuitHalfOpenState": "on_failure on_success",
        },
    ),
    "ttl_cache": (
        "cachetools.TTLCache",
        {"cachetools.TTLCache": "__contains__ __getitem__ __setitem__ __delitem__ __iter__ expire"},
    ),
    "bucket": (
        "token_bucket.Limiter",
        {
            "token_bucket.Limiter": "__init__ consume",
            "token_bucket.MemoryStorage": "replenish consume",
        },
    ),
    "bytes_io": ("_pyio.BytesIO", {"_pyio.BytesIO": "__init__ read write seek truncate"}),
    "trie": (
        "pygtrie.CharTrie",
        {"pygtrie.Trie": "_get_node _set_node _pop_value __getitem__ has_node prefixes"},
    ),
    "digraph": (
        "networkx.DiGraph",
        {"networkx.DiGraph": "add_node add_edge remove_node remove_edge reverse"},
    ),
    "codec": ("base64", {"base64": "_b32encode _b32decode _85encode b85decode"}),
}
# The class keeps the function that it has, with other code.
_INSTALL = """
import inspect, pkgutil
function = inspect.unwrap(vars(pkgutil.resolve_name({owner!r}))[{name!r}])
made = {{}}
exec({source!r}, function.__globals__, made)
(mutant,) = [each for each in vars(made[{holder!r}]).values() if inspect.isfunction(each)]
function.__code__ = mutant.__code__
"""
_MACHINE = """
import hypothesis.stateful
from benchmarks.stateful.{name} import Machine
def test_machine():
    settings = hypothesis.settings(database=None, deadline=None, phases=["generate"])
    hypothesis.stateful.run_state_machine_as_test(Machine, settings=settings)
"""


def mutants(functions: dict[str, str], count: int) -> list[str]:
    """For each mutant, the Python that installs it."""
    found = []
    for owner, names in functions.items():
        holder = owner.rpartition(".")[2]
        for name in names.split():
            tree = ast.parse(textwrap.dedent(inspect.getsource(vars(resolve_name(owner))[name])))
            assert isinstance(definition := tree.body[0], ast.FunctionDef)
            definition.decorator_list = []
            for _, mutated in mutate(ast.unparse(definition)):
                body = textwrap.indent(mutated, "    ")
                source = f"from __future__ import annotations\nclass {holder}:\n{body}"
                found.append(_INSTALL.format(owner=owner, name=name, source=source, holder=holder))
    return Random(0).sample(found, min(count, len(found)))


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


def measure(name: str, count: int, seeds: range, folder: Path) -> str:
    impl, functions = SUBJECTS[name]
    spec, start = FOLDER / f"{name}.congu", os.times().children_user
    for seed in seeds:
        options = ["--impl", impl, "--seed", str(seed), "-o", f"test_gent_{seed}.py"]
        goals = run(folder, "gent", "compile", str(spec), *options).stdout.splitlines()[0]
    seconds = (os.times().children_user - start) / len(seeds)
    (folder / "test_machine.py").write_text(_MACHINE.format(name=name), encoding="utf-8")
    verdicts = []
    for install in ["", *mutants(functions, count)]:
        (folder / "conftest.py").write_text(install, encoding="utf-8")
        ours = [fails(folder, f"test_gent_{seed}.py", seed) for seed in seeds]
        verdicts.append((ours, [fails(folder, "test_machine.py", seed) for seed in seeds]))
        if any(verdicts[-1][1]) and not all(ours):
            print(f"{name}: gent missed{install}", file=sys.stderr)
    published, *mutated = verdicts
    verdict = "FAILS" if any(published[0] + published[1]) else "passes"
    found = [each for each in mutated if any(each[0] + each[1])]
    own, theirs = length(spec), length(FOLDER / f"{name}.py")
    return (
        f"{name}: {own[0]} tokens in {own[1]} lines against {theirs[0]} in {theirs[1]}; {goals}; "
        f"compiled in {seconds:.1f} s; the published code {verdict}; "
        f"of {len(found)} mutants, on every seed gent finds {sum(all(e[0]) for e in found)} "
        f"and the machine {sum(all(e[1]) for e in found)}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("subjects", nargs="*", default=list(SUBJECTS))
    parser.add_argument("--mutants", type=int, default=6)
    parser.add_argument("--seeds", type=int, default=2)
    options = parser.parse_args()
    for name in options.subjects:
        with tempfile.TemporaryDirectory() as folder:
            print(measure(name, options.mutants, range(options.seeds), Path(folder)), flush=True)


if __name__ == "__main__":
    main()
