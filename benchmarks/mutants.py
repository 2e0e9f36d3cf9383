"""The mutants that mutmut makes of a subject, and the list of those known to be equivalent."""

import ast
import contextlib
import difflib
import importlib
import importlib.metadata
import sys
import tempfile
import tomllib
import types
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.cache import Cache, digest
from benchmarks.catalogue import HERE, Subject

EQUIVALENTS = HERE / "equivalent_mutants.toml"


@dataclass(frozen=True)
class Mutant:
    """`id` is the function's name and a hash of the change, so edits elsewhere leave it alone."""

    id: str
    source: str
    diff: str


def mutants_of(subject: Subject, cache: Cache) -> list[Mutant]:
    source = subject.source
    key = ("mutants", importlib.metadata.version("mutmut"), source)
    mutants, seen = [], Counter[str]()
    for function, mutated in cache.get(key, lambda: mutate(source)):
        diff = list(difflib.unified_diff(source.splitlines(), mutated.splitlines(), n=1))[2:]
        change = [line for line in diff if line.startswith(("+", "-"))]
        name = f"{function}-{digest(change)[:6]}"
        seen[name] += 1
        suffix = f"-{seen[name]}" if seen[name] > 1 else ""
        mutants.append(Mutant(name + suffix, mutated, "\n".join(line.rstrip() for line in diff)))
    return mutants


def equivalents_of(subject: Subject) -> dict[str, str]:
    """Map the id of each mutant that no test could kill to the reason."""
    return tomllib.loads(EQUIVALENTS.read_text(encoding="utf-8")).get(subject.name, {})


def install(subject: Subject, source: str) -> None:
    """Make this source the subject's module. Call it in a child process."""
    module = types.ModuleType(subject.module)
    module.__file__ = str(subject.path)
    sys.modules[subject.module] = module
    sys.modules.pop(subject.machine_module, None)
    setattr(importlib.import_module("benchmarks.subjects"), subject.name, module)
    exec(compile(source, subject.path, "exec"), module.__dict__)  # noqa: S102


def mutations_of(source: str, lines: set[int] | None = None) -> tuple[Any, list[Any]]:
    """The source as mutmut's tree, and its mutations: of these lines alone, if any are given."""
    # mutmut reads its settings from the current folder, and wants to find sources there.
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        Path("src").mkdir()
        from mutmut.mutation.file_mutation import create_mutations

        module, mutations, *_ = create_mutations("subject.py", source, lines)
    # Like `mutmut run`, leave code outside functions alone.
    return module, [e for e in mutations if hasattr(e.contained_by_top_level_function, "name")]


def mutate(source: str) -> list[tuple[str, str]]:
    module, mutations = mutations_of(source)
    found, seen = [], {ast.dump(ast.parse(source))}
    for mutation in mutations:
        mutated = module.deep_replace(mutation.original_node, mutation.mutated_node).code
        tree = ast.dump(ast.parse(mutated))
        if tree not in seen:
            seen.add(tree)
            found.append((mutation.contained_by_top_level_function.name.value, mutated))
    return found
