"""The Python that calls a routine, with `{0}`, `{1}` and so on for its arguments."""

import ast
import inspect
import re
from collections.abc import Iterator, Sequence

from gent.binding.contracts.gaps import makes_other_objects
from gent.binding.contracts.naming import Naming
from gent.binding.contracts.routines import (
    OPERATORS,
    Routine,
    constructor_of,
    has_contracts,
    is_public,
    members_of,
)
from gent.binding.contracts.sources import as_written, sole_expression
from gent.binding.fragments import Fragment
from gent.binding.inspection import annotations, signature
from gent.engine.preconditions import layers

_MOST_YIELDED = 1000
_READS = {"copy", "count", "index", "items", "join", "keys", "values"}


def function_text(routine: Routine, module: str, naming: Naming) -> str:
    """Python for the function itself; for a constructor, its class."""
    if routine.owner is None:
        return naming.name(module, routine.name)
    owner = str(naming.of_class(routine.owner))
    return owner if routine.kind == "constructor" else f"{owner}.{routine.name}{routine.accessor}"


def call_text(routine: Routine, parameters: Sequence[str], function: str, naming: Naming) -> str:
    if routine.kind == "getter":
        return f"{{0}}.{routine.name}"
    if routine.kind == "setter":
        return f"{{0}}.{routine.name} = {{1}}"
    arguments = [_argument(each, f"{{{at}}}") for at, each in enumerate(parameters)]
    text = OPERATORS.get(routine.name, "") if routine.has_receiver else ""
    if text.count("{") != len(parameters) or not text:
        callee = f"{arguments.pop(0)}.{routine.name}" if routine.has_receiver else function
        text = f"{callee}({', '.join(arguments)})"
    decorators = other_decorators(routine)
    if decorators == ["contextmanager"]:
        return f"with {text}: pass"
    if decorators == ["asynccontextmanager"]:
        return f"async with {text}: pass"
    if inspect.iscoroutinefunction(routine.body):
        return f"await {text}"
    if inspect.isgeneratorfunction(routine.body) and not decorators and " = " not in text:
        return f"list({naming.name('itertools', 'islice')}({text}, {_MOST_YIELDED}))"
    return text


def gives_its_result(routine: Routine, call: str) -> bool:
    """Whether the value of the call is what the routine's body returned."""
    is_expression = Fragment(call.format(*["_"] * call.count("{"))).is_expression
    return is_expression and routine.kind != "constructor" and not any(other_decorators(routine))


def effect(routine: Routine) -> str:
    """A guess at what a method does to its object, which only guides the search."""
    if not routine.has_receiver or routine.owner is None:
        return ""
    nodes = [node for each in routine.statements for node in ast.walk(each)]
    result = str(annotations(routine.body).get("return", ""))
    makers = {routine.owner.__name__, "Self", "replace", "copy", "deepcopy", "type", "__class__"}
    words = {getattr(each, "id", None) or getattr(each, "attr", None) for each in nodes}
    is_plain = routine.kind == "method" and " = " not in OPERATORS.get(routine.name, "")
    gives = any(isinstance(each, ast.Return) and each.value for each in nodes)
    if is_plain and gives and makers & (set(re.findall(r"\w+", result)) or words):
        return "makes"
    for node in nodes:
        match node:
            case (
                ast.Attribute(ctx=ast.Store() | ast.Del())
                | ast.Subscript(ctx=ast.Store() | ast.Del())
            ):
                return "changes"
            case ast.Expr(ast.Call() | ast.Await()):
                return "changes"
            case ast.Call(ast.Attribute(attr=name)) if name not in _READS:
                return "changes"
    return "" if routine.statements else "changes"


def changers_of(kind: type) -> Iterator[Routine]:
    """The plain methods that seem to change an object, if its class has contracts."""
    if has_contracts(kind) and not makes_other_objects(constructor_of(kind)):
        for each in filter(is_public, members_of(kind)):
            is_lazy = inspect.iscoroutinefunction(each.body) or other_decorators(each)
            if each.kind == "method" and effect(each) == "changes" and not is_lazy:
                yield each


def _argument(parameter: str, text: str) -> str:
    if parameter.startswith("*"):
        return f"*{text}"
    return parameter + text if parameter.endswith("=") else text


def other_decorators(routine: Routine) -> list[str]:
    """The names of those that are not icontract's."""
    return [
        each.__code__.co_qualname.partition(".")[0] if inspect.isfunction(each) else ""
        for each in layers(routine.function)[:-1]
        if not getattr(each, "__globals__", {}).get("__name__", "").startswith("icontract.")
    ]


def bounds(routine: Routine) -> Iterator[str]:
    """The sides of a method's comparisons in its precondition that depend on the object alone."""
    for contract in (each for group in routine.preconditions for each in group):
        condition = contract.condition
        expression, given = sole_expression(condition), signature(condition).parameters.keys()
        for node in ast.walk(expression) if expression and given - {"self"} else ():
            for side in (node.left, *node.comparators) if isinstance(node, ast.Compare) else ():
                names = {each.id for each in ast.walk(side) if isinstance(each, ast.Name)}
                if names & given == {"self"}:
                    yield as_written(side, condition)
