"""What compiling costs when a spec grows tenfold in one way. Times are CPU seconds."""

import argparse
import json
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from benchmarks.processes import NO_CACHE, Finished, gent, markdown
from gent.common.errors import Source
from gent.language.spec.checker import load

REPEATS = 3


def for_each(count: int, text: str, between: str = " ") -> str:
    """`text` once for each number below `count`, which takes the place of `#`."""
    return between.join(text.replace("#", str(number)) for number in range(count))


def axioms(count: int) -> str:
    """Three axioms for each observer."""
    laws = """gauge#(make()) = 0; gauge#(tick(X)) = gauge#(X) + 1;
        gauge#(feed(X, N)) = N when N > gauge#(X) + # else gauge#(X);"""
    return f"""specification Grown sorts Grown
      constructors make: --> Grown; tick: Grown --> Grown; feed: Grown int --> Grown;
      observers {for_each(count // 3, "gauge#: Grown --> int;")}
      axioms X: Grown; N: int; {for_each(count // 3, laws)} end specification"""


def operations(count: int) -> str:
    return f"""specification Grown sorts Grown
      constructors make: --> Grown; {for_each(count, "add#: Grown int -->? Grown;")}
      observers total: Grown --> int;
      domains X: Grown; N: int; {for_each(count, "add#(X, N) if N > 0 and total(X) >= 0;")}
      axioms X: Grown; N: int; total(make()) = 0;
      {for_each(count, "total(add#(X, N)) = total(X) + N + #;")} end specification"""


def branches(count: int) -> str:
    """Half of the boundaries are at none of the spec's constants, so z3 has to find them."""
    bands = for_each(count, "# when 2 * N < # * 20 else")
    return f"""specification Grown others band: int --> int;
      axioms N: int; band(N) = {bands} -1; end specification"""


def sorts(count: int) -> str:
    """Stacks of stacks."""
    names = ["int", *(f"Stack{number}" for number in range(count - 1)), "Grown"]
    return "\n".join(
        f"""specification {sort} sorts {sort}
          constructors make{n}: --> {sort}; push{n}: {sort} {element} --> {sort};
          observers top{n}: {sort} -->? {element}; empty{n}: {sort};
          domains X: {sort}; top{n}(X) if not empty{n}(X);
          axioms X: {sort}; E: {element}; top{n}(push{n}(X, E)) = E;
          empty{n}(make{n}()); not empty{n}(push{n}(X, E)); end specification"""
        for n, (element, sort) in enumerate(zip(names, names[1:], strict=False))
    )


def variables(count: int) -> str:
    entries = """up#(N: int) if N > 0 and v# + N <= 3 do v# := v# + N;
        down#() if v# > 0 returns v# do v# := v# - 1;"""
    return f"""specification Grown state {for_each(count, "v#: int = 0;")}
      operations {for_each(count, entries)}
      invariants {for_each(count, "v# <= 3;")} end specification"""


def entries(count: int) -> str:
    entry = "add#(X: E) if X not in items and len(items) < 3 returns # do items := items | {X};"
    return f"""specification Grown[E] state items: set[E] = {{}};
      operations {for_each(count, entry)} invariants len(items) <= 3; end specification"""


def cases(count: int) -> str:
    bands = for_each(count, "if 2 * N < # * 20 returns #", " otherwise ")
    return f"specification Grown operations band(N: int) {bands}; end specification"


def elements(count: int) -> str:
    """A stack that is full at so many elements."""
    return f"""specification Grown[E] sorts Grown
      constructors make: --> Grown; push: Grown E -->? Grown;
      observers top: Grown -->? E; size: Grown --> int;
      domains X: Grown; Y: E; push(X, Y) if size(X) < {count}; top(X) if size(X) > 0;
      axioms X: Grown; Y: E; size(make()) = 0; size(push(X, Y)) = size(X) + 1;
      top(push(X, Y)) = Y; end specification"""


def elements_in_state(count: int) -> str:
    return f"""specification Grown[E] state items: list[E] = []; operations
      push(X: E) if len(items) < {count} do items := items + [X];
      top() if len(items) > 0 returns items[-1]; end specification"""


class Dimension(NamedTuple):
    spec: Callable[[int], str]
    size: int


DIMENSIONS = {
    dimension.spec.__name__: dimension
    for dimension in (
        Dimension(axioms, 30),
        Dimension(operations, 10),
        Dimension(branches, 10),
        Dimension(sorts, 3),
        Dimension(variables, 5),
        Dimension(entries, 10),
        Dimension(cases, 10),
        Dimension(elements, 1000),
        Dimension(elements_in_state, 100),
    )
}


def implementation(text: str) -> str:
    """A module with a function for each operation. Compiling calls none of them."""
    names = [each.name for each in load(Source("grown.congu", text)).operations]
    return "".join(f"def {name}(*arguments): ...\n" for name in names)


def compile_cost(text: str, scratch: Path) -> Finished:
    (scratch / "grown.congu").write_text(text)
    (scratch / "grown.py").write_text(implementation(text))
    command = ("compile", "grown.congu", "--impl", "grown", "-o", "test_grown.py")
    runs = [gent(*command, path=[scratch], cwd=scratch, variables=NO_CACHE) for _ in range(REPEATS)]
    return min(runs, key=lambda each: each.cpu_seconds)


def count_undecided(scratch: Path) -> int:
    goals = json.loads(gent("goals", "grown.congu", "--json", cwd=scratch).output)["goals"]
    return sum(goal["status"] == "undecided" for goal in goals)


def measure(name: str, scratch: Path) -> tuple[object, ...]:
    spec, size = DIMENSIONS[name]
    small, large = compile_cost(spec(size), scratch), compile_cost(spec(10 * size), scratch)
    return (
        f"{name.replace('_', ' ').capitalize()}, {size:,} and {10 * size:,}",
        f"{small.cpu_seconds:.2f} and {large.cpu_seconds:.2f}",
        f"{large.cpu_seconds / small.cpu_seconds:.1f}",
        f"{small.megabytes:.0f} and {large.megabytes:.0f}",
        f"{large.megabytes / small.megabytes:.1f}",
        count_undecided(scratch),
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.scaling", description=__doc__)
    parser.add_argument("names", nargs="*", help=" ".join(DIMENSIONS))
    names = parser.parse_args().names or list(DIMENSIONS)
    if unknown := [name for name in names if name not in DIMENSIONS]:
        parser.error(f"no such dimension: {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as scratch:
        rows = [measure(name, Path(scratch)) for name in names]
    print(markdown([("What grows", "Seconds", "Ratio", "MB", "Ratio", "Undecided goals"), *rows]))


if __name__ == "__main__":
    main()
