"""Time the Alloy Analyzer, GenT's engine, on the goals of SortedSet's nine axioms."""

import argparse
import itertools
import json
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

SCOPE = 6
SIGNATURES = Path(__file__).with_name("sorted_set.als")


@dataclass(frozen=True)
class Axiom:
    """`terms` must be defined in a witness. `holds` gives the axiom's truth from its atoms'."""

    name: str
    variables: str
    terms: tuple[str, ...]
    atoms: tuple[str, ...]
    holds: Callable[..., bool]


@dataclass(frozen=True)
class Timing:
    """Both times are of the whole process. Java works on several cores at once."""

    seconds: float
    cpu_seconds: float
    sat: int
    unsat: int


S_E = "s: SortedSet, e: Orderable"
S_E_F = "s: SortedSet, e, f: Orderable"
ONCE = "s.insert[e]"
TWICE = "s.insert[e].insert[f]"
SWAPPED = "s.insert[f].insert[e]"
NEW_IS_LARGEST = f"same[{ONCE}.largest, e]"
AT_LEAST_LARGEST = "atLeast[e, s.largest]"

AXIOMS = (
    Axiom("emptyIsEmpty", "", (), ("emptied[Start.empty]",), lambda empty: empty),
    Axiom("insertIsNotEmpty", S_E, (ONCE,), (f"emptied[{ONCE}]",), lambda empty: not empty),
    Axiom("notInEmpty", "e: Orderable", (), ("e in Start.empty.isIn",), lambda held: not held),
    Axiom(
        "inInsert",
        S_E_F,
        (ONCE,),
        (f"f in {ONCE}.isIn", "e = f", "f in s.isIn"),
        lambda after, equal, before: after == (equal or before),
    ),
    Axiom(
        "largestOfOne",
        S_E,
        (ONCE,),
        (NEW_IS_LARGEST, "emptied[s]"),
        lambda new, empty: new or not empty,
    ),
    Axiom(
        "largestIsNew",
        S_E,
        (ONCE,),
        (NEW_IS_LARGEST, "emptied[s]", AT_LEAST_LARGEST),
        lambda new, empty, at_least: new or empty or not at_least,
    ),
    Axiom(
        "largestIsOld",
        S_E,
        (ONCE,),
        (f"same[{ONCE}.largest, s.largest]", "emptied[s]", AT_LEAST_LARGEST),
        lambda old, empty, at_least: old or empty or at_least,
    ),
    Axiom(
        "insertAgain",
        S_E_F,
        (TWICE,),
        (f"same[{TWICE}, {ONCE}]", "e = f"),
        lambda unchanged, equal: unchanged or not equal,
    ),
    Axiom("insertCommutes", S_E_F, (TWICE, SWAPPED), (f"same[{TWICE}, {SWAPPED}]",), bool),
)


def runs(scope: int = SCOPE) -> Iterator[str]:
    """Write a command for each assignment to an axiom's atoms that makes the axiom true."""
    for axiom in AXIOMS:
        for truths in itertools.product((True, False), repeat=len(axiom.atoms)):
            if not axiom.holds(*truths):
                continue
            parts = [f"some {term}" for term in axiom.terms]
            for atom, truth in zip(axiom.atoms, truths, strict=True):
                parts.append(f"({atom})" if truth else f"not ({atom})")
            binder = f"some {axiom.variables} | " if axiom.variables else ""
            label = "".join("T" if truth else "F" for truth in truths)
            yield f"run {axiom.name}_{label} {{ {binder}{' and '.join(parts)} }} for {scope}"


def model(scope: int = SCOPE) -> str:
    return "\n".join([SIGNATURES.read_text(encoding="utf-8"), *runs(scope), ""])


def time_alloy(jar: Path, scope: int = SCOPE) -> Timing:
    """Decide every goal in one Java process, with Alloy's default solver."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "goals.als").write_text(model(scope), encoding="utf-8")
        command = ["java", "-jar", str(jar.resolve()), "exec", "--quiet", "--type", "none"]
        command += ["--output", "solutions", "goals.als"]
        start, cpu_start = time.perf_counter(), _children_cpu()
        subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True)
        seconds, cpu_seconds = time.perf_counter() - start, _children_cpu() - cpu_start
        receipt = json.loads((folder / "solutions" / "receipt.json").read_text(encoding="utf-8"))
    found = [bool(entry.get("solution")) for entry in receipt["commands"].values()]
    return Timing(seconds, cpu_seconds, sat=found.count(True), unsat=found.count(False))


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.alloy", description=__doc__)
    action = parser.add_mutually_exclusive_group(required=True)
    action.add_argument("--jar", type=Path, help="Alloy's jar, version 6.2 or later")
    action.add_argument("--model", action="store_true", help="print the model and its goals")
    parser.add_argument("--scope", type=int, default=SCOPE, help="atoms for each sort")
    options = parser.parse_args()
    if options.model:
        print(model(options.scope), end="")
        return
    try:
        timing = time_alloy(options.jar, options.scope)
    except FileNotFoundError as error:
        sys.exit(f"cannot run Alloy: {error}")
    except subprocess.CalledProcessError as error:
        sys.exit(f"Alloy failed: {(error.stderr or error.stdout).strip()}")
    print(f"{timing.sat} goals with a model and {timing.unsat} without, at scope {options.scope}")
    print(f"{timing.seconds:.2f} s, {timing.cpu_seconds:.2f} CPU s")


if __name__ == "__main__":
    main()
