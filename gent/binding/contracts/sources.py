"""What the source of the user's functions says, and the names that it can see."""

import ast
import builtins
import inspect
import linecache
import re
from collections.abc import Iterator
from contextlib import suppress
from types import FunctionType
from typing import Any

from gent.binding.inspection import Definition, definition
from gent.engine.preconditions import layers


def body_of(function: Any) -> Any:
    """The function without its decorators."""
    return layers(function)[-1]


def sole_expression(function: Any) -> ast.expr | None:
    """What a lambda, or a function of one `return`, comes to."""
    node = definition(function)
    if node is None or isinstance(node, ast.Lambda):
        return node.body if node else None
    match statements(node):
        case [ast.Return(value)]:
            return value
    return None


def statements(node: Definition) -> list[ast.stmt]:
    """A definition's body, without its docstring."""
    if isinstance(node, ast.Lambda):
        return [ast.Return(node.body)]
    return node.body[1:] if ast.get_docstring(node) is not None else node.body


def nodes_of(function: Any) -> Iterator[ast.AST]:
    """Everything in the function's body and defaults."""
    if tree := definition(function):
        for part in (*tree.args.defaults, *filter(None, tree.args.kw_defaults), *statements(tree)):
            yield from ast.walk(part)


def as_written(node: ast.expr, function: Any) -> str:
    """An expression of the function's, on one line. `ast.unparse` varies between Pythons."""
    source = "".join(linecache.getlines(function.__code__.co_filename, function.__globals__))
    return re.sub(r"(\s+#[^'\"\n]*)?\s*\n\s*", " ", ast.get_source_segment(source, node) or "...")


def visible(function: Any) -> dict[str, Any]:
    """The names that the function's body can see, besides its own."""
    names = vars(builtins) | getattr(function, "__globals__", {})
    if isinstance(function, FunctionType):
        cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
        for name, cell in cells:
            with suppress(ValueError):
                names[name] = cell.cell_contents
    return names


def resolved(node: ast.AST, scope: dict[str, Any]) -> Any:
    """What a dotted name stands for, or None. No property is run."""
    match node:
        case ast.Name(name) if not name.startswith("__"):
            return scope.get(name)
        case ast.Attribute(owner, name) if not name.startswith("__"):
            return inspect.getattr_static(resolved(owner, scope), name, None)
    return None


def mentioned(function: Any) -> list[Any]:
    """The values of the outer names that the function uses."""
    scope = visible(function)
    return [each for node in nodes_of(function) if (each := resolved(node, scope)) is not None]


def with_helpers(*functions: Any) -> list[FunctionType]:
    """The functions, and those of the same package that they use, however indirectly."""
    bodies = [each for each in map(body_of, functions) if inspect.isfunction(each)]
    found = [each for each in dict.fromkeys(bodies) if package_of(each) != "icontract"]
    for function in found:
        for helper in map(body_of, mentioned(function)):
            if inspect.isfunction(helper) and helper not in found:
                if package_of(helper) == package_of(function):
                    found.append(helper)
    return found


def package_of(value: Any) -> str:
    return str(value.__module__).partition(".")[0]
