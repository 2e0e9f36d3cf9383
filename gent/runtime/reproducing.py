import ast
import re
import textwrap
from collections.abc import Callable, Iterator
from functools import cache
from itertools import product
from types import SimpleNamespace
from typing import Any

import pytest

from gent.runtime.bindings import Suite
from gent.runtime.elements import Mock

given = SimpleNamespace()  # The fixtures of the test in progress.


def simplest(suite: Suite, drafts: list[list[str]], source: str, verify: bool) -> str:
    """The shortest script that still fails, with plain numbers for the mocks if those will do."""
    pools = {pool.label: pool for pool in suite.elements.values()}
    spelled = re.findall(r"\b(\w+)\[(\d+)\]", "\n".join(drafts[-1]))
    mocks = {f"{name}[{rank}]": pools[name][int(rank)] for name, rank in spelled if name in pools}
    fixtures = [name for name in vars(given) if name not in ("Impl", "tmp_path")]

    def written(lines: list[str], plain: dict[str, Any]) -> str:
        text = "\n".join([*(f"# {name} is your pytest fixture." for name in fixtures), *lines])
        text = re.sub(r"\b\w+\[\d+\]", lambda e: repr(plain[e[0]]) if e[0] in plain else e[0], text)
        text = text.replace("given.Impl", getattr(getattr(given, "Impl", None), "__name__", ""))
        text = text.replace("dir=given.tmp_path", "").replace("given.", "")
        return standalone(text.splitlines(), source)

    options = [*plain_values(mocks), {}]
    # A script is only tried out where it can neither hang nor leave anything behind.
    if not verify or suite.cleanups or set(vars(given)) - {"Impl"}:
        return written(drafts[-1], options[0])
    scripts = (written(draft, plain) for plain in options for draft in drafts)
    return next(filter(fails_at_its_end, scripts), written(drafts[-1], {}))


def plain_values(elements: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Numbers that are equal, and in order, exactly where the mocks are."""
    mocks: dict[str, Any] = {
        text: each for text, each in elements.items() if isinstance(each, Mock)
    }
    operators = {
        name
        for each in mocks.values()
        for name in vars(type(each))
        if callable(getattr(each, name))
    }
    if any(name.startswith("__") for name in operators - {"__ge__"}):
        return
    ways: list[Callable[[Any], Any]] = [
        lambda e: e.rank,
        hash,
        lambda e: e.rank + 1 if e else 0,
        lambda e: float(e.rank),
    ]
    for way in ways:
        if all(
            (one == other) == (way(one) == way(other))
            and ("__ge__" not in vars(type(one)) or (one >= other) == (way(one) >= way(other)))
            for one, other in product(mocks.values(), repeat=2)
            if type(one) is type(other)
        ):
            yield {text: way(each) for text, each in mocks.items()}


def fails_at_its_end(script: str) -> bool:
    namespace: dict[str, Any] = {}
    try:
        *setup, last = ast.parse(script).body
        exec(compile(ast.Module(setup, []), "<reproduction>", "exec"), namespace)  # noqa: S102
    except Exception:
        return False
    try:
        exec(compile(ast.Module([last], []), "<reproduction>", "exec"), namespace)  # noqa: S102
    except NameError:
        return False
    except AttributeError as missing:  # A plain number lacks the operations of a mock.
        return not isinstance(missing.obj, int | float)
    except (Exception, pytest.fail.Exception):
        return True
    return False


def standalone(lines: list[str], module_source: str) -> str:
    """The lines, after the imports and definitions that they need from the suite's file."""
    if any("await " in line for line in lines):
        body = textwrap.indent("\n".join(lines), "    ")
        lines = ["import asyncio", "async def main():", body, "asyncio.run(main())"]
    script = "\n".join(lines)
    assigned = {
        n.id
        for n in ast.walk(ast.parse(script))
        if isinstance(getattr(n, "ctx", 0), ast.Store) and isinstance(n, ast.Name)
    }
    wanted, needed = set(re.findall(r"\w+", script)) - assigned, []
    for node in reversed(statements_of(module_source)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            start = ast.unparse(node).partition("import ")[0]
            used = [n for n in node.names if (n.asname or n.name).split(".")[0] in wanted]
            needed += [f"{start}import {', '.join(map(ast.unparse, used))}"] * bool(used)
        elif isinstance(node, ast.ClassDef | ast.FunctionDef | ast.Assign):
            name = ast.unparse(node.targets[0]) if isinstance(node, ast.Assign) else node.name
            is_element = isinstance(node, ast.ClassDef) or name == "state_after"
            if name in wanted and (is_element or "= Elements(" in ast.unparse(node)):
                needed.append(ast.unparse(node).replace("\n\n", "\n"))
                wanted |= {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
    return "\n".join([*reversed(needed), script])


@cache
def statements_of(source: str) -> list[ast.stmt]:
    return ast.parse(source).body
