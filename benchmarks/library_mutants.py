"""Mutate published libraries, and count what their own tests and gent's library specs each kill.

The mutants are a seeded sample of those that mutmut makes of the classes named here. gent's suites
are compiled once, from the library's specs with no line added, against the unchanged source.
"""

import argparse
import ast
import difflib
import importlib.util
import os
import random
import tarfile
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.mutants import mutations_of
from benchmarks.processes import CACHE, compile_suite, markdown, python


@dataclass(frozen=True)
class Part:
    """Classes of one file, and the suites that test them, each as `spec:impl`."""

    file: str
    classes: str
    suites: str


@dataclass(frozen=True)
class Library:
    name: str
    release: str
    tests: str
    parts: tuple[Part, ...]
    sources: str = "."


_CACHES = "src/cachetools/__init__.py"
_TTL, _TLRU = "expiring_cache:cachetools.TTLCache", "expiring_cache:cachetools.TLRUCache"
_TREE = "interval_tree:intervaltree.IntervalTree"
_CHARS, _PATHS = "trie:pygtrie.CharTrie", "path_trie:pygtrie.StringTrie"
_QUEUE = "task_queue:boltons.queueutils"

LIBRARIES = (
    Library(
        "cachetools",
        "8.0.5",
        "tests",
        (
            Part(
                _CACHES, "Cache", "bounded_cache:cachetools.RRCache lru_cache:cachetools.LRUCache"
            ),
            Part(_CACHES, "LRUCache", "lru_cache:cachetools.LRUCache"),
            Part(_CACHES, "FIFOCache", "fifo_cache:cachetools.FIFOCache"),
            Part(_CACHES, "LFUCache", "lfu_cache:cachetools.LFUCache"),
            Part(_CACHES, "RRCache", "bounded_cache:cachetools.RRCache"),
            Part(_CACHES, "_TimedCache TTLCache", _TTL),
            Part(_CACHES, "TLRUCache", _TLRU),
        ),
        sources="src",
    ),
    Library(
        "pygtrie",
        "2.6.2",
        "test.py",
        (
            Part("pygtrie.py", "_NoChildren _OneChild _Children _Node _Step Trie CharTrie", _CHARS),
            Part("pygtrie.py", "StringTrie", _PATHS),
        ),
    ),
    Library(
        "pyrsistent",
        "0.20.0",
        "tests/map_test.py tests/vector_test.py tests/transform_test.py tests/regression_test.py",
        (
            Part("pyrsistent/_pmap.py", "PMap", "persistent_map:pyrsistent.pmap"),
            Part("pyrsistent/_pvector.py", "PythonPVector", "persistent_vector:pyrsistent.pvector"),
        ),
    ),
    Library(
        "boltons",
        "26.2.0",
        "tests/test_dictutils.py tests/test_queueutils.py",
        (
            Part(
                "boltons/dictutils.py",
                "OrderedMultiDict",
                "ordered_multimap:boltons.dictutils.OrderedMultiDict",
            ),
            Part(
                "boltons/queueutils.py",
                "BasePriorityQueue HeapPriorityQueue SortedPriorityQueue",
                f"{_QUEUE}.HeapPriorityQueue {_QUEUE}.SortedPriorityQueue",
            ),
        ),
    ),
    Library(
        "intervaltree",
        "3.2.1",
        "test",
        (
            Part("intervaltree/intervaltree.py", "IntervalTree", _TREE),
            Part("intervaltree/node.py", "Node", _TREE),
        ),
    ),
)


def unpack(library: Library, scratch: Path) -> Path:
    folder, name = CACHE / "gent-releases" / "sources", f"{library.name}-{library.release}"
    archive = folder / f"{name}.tar.gz"
    if not archive.is_file():
        options = ["-q", "--no-deps", "--no-binary", library.name, "-d", folder]
        fetched = python("-m", "pip", "download", *options, f"{library.name}=={library.release}")
        if fetched.status:
            raise RuntimeError(fetched.output)
    with tarfile.open(archive) as files:
        files.extractall(scratch, filter="data")
    return scratch / name


def sample(library: Library, root: Path, count: int, seed: int) -> Iterator[tuple[Part, str, str]]:
    """Each mutant's part, the function that it changes, and the changed file."""
    found = []
    for part in library.parts:
        source = (root / part.file).read_text(encoding="utf-8")
        lines = {
            line
            for node in ast.parse(source).body
            if isinstance(node, ast.ClassDef) and node.name in part.classes.split()
            for line in range(node.lineno, (node.end_lineno or 0) + 1)
        }
        module, mutations = mutations_of(source, lines)
        found += [(part, module, each) for each in mutations]
    for part, module, each in random.Random(seed).sample(found, count):
        mutated = module.deep_replace(each.original_node, each.mutated_node).code
        yield part, each.contained_by_top_level_function.name.value, mutated


class Tests:
    """Files that pass on the unchanged library."""

    def __init__(self, files: Sequence[object], folder: Path, path: Path) -> None:
        self.arguments = ["-m", "pytest", "-qx", "-p", "no:cacheprovider", "-c", os.devnull]
        self.arguments += [f"--rootdir={folder}", *map(str, files)]
        self.folder, self.path = folder, [path]
        unchanged = python(*self.arguments, cwd=folder, path=self.path)
        if unchanged.status:
            raise RuntimeError(f"the unchanged library fails:\n{unchanged.output}")
        self.limit = int(2 * unchanged.cpu_seconds) + 5  # A mutant that never ends is killed.

    def kill(self) -> bool:
        run = python(*self.arguments, cwd=self.folder, path=self.path, most_cpu_seconds=self.limit)
        return run.status != 0


def measure(library: Library, scratch: Path, count: int, seed: int) -> tuple[object, ...]:
    root = unpack(library, scratch)
    path = root / library.sources
    own = Tests(library.tests.split(), root, path)
    suites: dict[str, Tests] = {}
    for name in dict.fromkeys(each for part in library.parts for each in part.suites.split()):
        spec, impl = name.split(":")
        file = scratch / "suites" / f"test_{len(suites)}.py"
        compile_suite(spec, impl, file, path=[path])
        suites[name] = Tests([file], file.parent, path)
    verdicts = []
    for part, function, mutated in sample(library, root, count, seed):
        file = root / part.file
        source = file.read_text(encoding="utf-8")
        _write(file, mutated)
        by_own, by_gent = own.kill(), any(suites[each].kill() for each in part.suites.split())
        _write(file, source)
        verdicts.append((by_own, by_gent))
        if not by_gent:
            change = difflib.unified_diff(source.splitlines(), mutated.splitlines(), n=0)
            who = "only its own tests kill" if by_own else "neither kills"
            print(f"# {library.name}: {who} this change to `{function}`")
            print(*list(change)[3:], sep="\n", flush=True)
    theirs, ours = map(sum, zip(*verdicts, strict=True))
    only = [verdicts.count((True, False)), verdicts.count((False, True))]
    return (f"{library.name} {library.release}", count, theirs, ours, *only)


def _write(file: Path, text: str) -> None:
    file.write_text(text, encoding="utf-8")
    # Python would take the old bytecode for a file of the same size and second.
    Path(importlib.util.cache_from_source(str(file))).unlink(missing_ok=True)


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.library_mutants", description=__doc__)
    parser.add_argument("libraries", nargs="*", help="default: all")
    parser.add_argument("--mutants", type=int, default=40, help="for each library")
    parser.add_argument("--seed", type=int, default=0, help="of the sample")
    options = parser.parse_args()
    os.environ["PYRSISTENT_NO_C_EXTENSION"] = "1"  # An installed one would hide the mutants.
    rows: list[tuple[object, ...]] = [
        ("Library", "Mutants", "Its own tests kill", "gent kills", "Only its own", "Only gent")
    ]
    for library in LIBRARIES:
        if library.name in (options.libraries or [library.name]):
            with tempfile.TemporaryDirectory() as scratch:
                rows.append(measure(library, Path(scratch), options.mutants, options.seed))
            print(f"# {rows[-1]}", flush=True)
    print(markdown(rows))


if __name__ == "__main__":
    main()
