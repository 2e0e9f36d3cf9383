"""Reading the user's functions without running them."""

import ast
import builtins
import inspect
import linecache
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any

Definition = ast.Lambda | ast.FunctionDef | ast.AsyncFunctionDef


def definition(function: Any) -> Definition | None:
    """The function's syntax tree, if its source is there."""
    code = getattr(function, "__code__", None)
    if code is None:
        return None
    linecache.checkcache(code.co_filename)
    source = "".join(linecache.getlines(code.co_filename, function.__globals__))
    names = list(code.co_varnames[: code.co_argcount])
    alike = [
        node
        for node in _definitions(source).get(code.co_firstlineno, ())
        if parameter_names(node) == names and getattr(node, "name", "<lambda>") == code.co_name
    ]
    # Two lambdas may share a line.
    starts = {(line, column) for line, _, column, _ in code.co_positions()}
    alike.sort(key=lambda node: not starts & _starts(node))
    return alike[0] if alike else None


def parameter_names(node: Definition) -> list[str]:
    return [each.arg for each in (*node.args.posonlyargs, *node.args.args)]


def sole_expression(function: Any) -> ast.expr | None:
    """What a lambda, or a function of one `return`, comes to."""
    node = definition(function)
    if node is None or isinstance(node, ast.Lambda):
        return node.body if node else None
    match node.body[ast.get_docstring(node) is not None :]:
        case [ast.Return(value)]:
            return value
    return None


def leading_parts(condition: Any, name: str) -> Callable[[Any], Any] | None:
    """The first operands of the condition's `and` that need no argument but this, as a function."""
    expression = sole_expression(condition)
    if expression is None:
        return None
    others = inspect.signature(condition).parameters.keys() - {name}
    is_and = isinstance(expression, ast.BoolOp) and isinstance(expression.op, ast.And)
    parts = []
    for part in expression.values if is_and else [expression]:  # type: ignore[attr-defined]
        words = {getattr(node, "id", None) or getattr(node, "attr", "") for node in ast.walk(part)}
        # Inside a class, Python gives a private name another spelling.
        if words & others or any(word.startswith("__") for word in words):
            break
        parts.append(f"({ast.unparse(part)})")
    function: Callable[[Any], Any] | None = None
    with suppress(SyntaxError):  # There may be no such part, or one that awaits.
        function = eval(f"lambda {name}: {' and '.join(parts)}", visible(condition))
    return function


def visible(function: Any) -> dict[str, Any]:
    """The names that the function's body can see, besides its own."""
    names = vars(builtins) | getattr(function, "__globals__", {})
    if isinstance(function, FunctionType):
        for name, cell in zip(
            function.__code__.co_freevars, function.__closure__ or (), strict=True
        ):
            with suppress(ValueError):
                names[name] = cell.cell_contents
    return names


def codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes(constant)


def mentioned(function: FunctionType) -> list[Any]:
    """The values of the outer names that the function uses."""
    names = visible(function)
    used = (n for code in codes(function.__code__) for n in (*code.co_names, *code.co_freevars))
    return [names[name] for name in dict.fromkeys(used) if name in names]


def with_helpers(*functions: Any) -> list[FunctionType]:
    """The functions, and those of the same package that they use, however indirectly."""
    bodies = (inspect.unwrap(each) for each in functions if isinstance(each, FunctionType))
    found = [
        each
        for each in dict.fromkeys(bodies)
        if isinstance(each, FunctionType) and package_of(each) != "icontract"
    ]
    for function in found:
        for value in filter(callable, mentioned(function)):
            helper = inspect.unwrap(value)
            if isinstance(helper, FunctionType) and helper not in found:
                found += [helper] * (package_of(helper) == package_of(function))
    return found


def package_of(value: Any) -> str:
    return str(value.__module__).partition(".")[0]


def _starts(node: Definition) -> set[tuple[int, int]]:
    return {(n.lineno, n.col_offset) for n in ast.walk(node) if isinstance(n, ast.expr)}


@lru_cache(maxsize=32)
def _definitions(source: str) -> dict[int, list[Definition]]:
    found: dict[int, list[Definition]] = {}
    with suppress(SyntaxError):
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, Definition):
                first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
                found.setdefault(first, []).append(node)
    return found
