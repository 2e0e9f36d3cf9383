"""What a class offers, read from its definition."""

import ast
import dis
import enum
import inspect
import linecache
import sys
from contextlib import suppress
from functools import (
    cache,
    cached_property,
    lru_cache,
    partial,
    partialmethod,
    singledispatchmethod,
)
from typing import Any, Union

Definition = ast.Lambda | ast.FunctionDef | ast.AsyncFunctionDef

# From 3.14 an annotation is evaluated when it is read, and may name what only a type checker has.
if sys.version_info >= (3, 14):
    from annotationlib import Format, call_annotate_function, get_annotations

    _signature = partial(inspect.signature, annotation_format=Format.FORWARDREF)

    def _annotations(owner: Any) -> dict[str, Any]:
        # A decorator that wraps each of a class's functions, as icontract's does, wraps this too.
        annotate = vars(owner).get("__annotate_func__") if inspect.isclass(owner) else None
        if hasattr(annotate, "__wrapped__"):
            return call_annotate_function(inspect.unwrap(annotate), Format.FORWARDREF, owner=owner)
        return get_annotations(owner, format=Format.FORWARDREF)

else:
    _signature, _annotations = inspect.signature, inspect.get_annotations


def signature(function: Any) -> inspect.Signature:
    """`inspect.signature`, as it is on every version of Python. Use this one."""
    if isinstance(function, enum.EnumType):  # From 3.12 it claims to take any arguments.
        return _signature(lambda value: None)
    return _signature(function)


def annotations(owner: Any) -> dict[str, Any]:
    """A class's or function's own annotations. One that cannot be evaluated is a `ForwardRef`."""
    return _annotations(owner)


def member(owner: Any, name: str) -> Any:
    """The attribute as it is defined, with no descriptor run; None if only `object` has it."""
    if not inspect.isclass(owner):
        return getattr(owner, name, None)
    return next((vars(base)[name] for base in owner.__mro__[:-1] if name in vars(base)), None)


def is_method(found: Any) -> bool:
    wrappers = (staticmethod, classmethod, partialmethod, singledispatchmethod)
    is_value = inspect.isclass(found) or isinstance(found, property | cached_property)
    return isinstance(found, wrappers) or (callable(found) and not is_value)


def is_static(owner: Any, name: str) -> bool:
    found = member(owner, name)
    return isinstance(found, staticmethod | classmethod | type(dict.__dict__["fromkeys"]))


def has_attribute(owner: type, name: str) -> bool:
    return member(owner, name) is not None or name in instance_attributes(owner)


@cache
def instance_attributes(owner: type) -> frozenset[str]:
    names = {name for base in owner.__mro__[:-1] for name in annotations(base)}
    return frozenset(names | {step.argval for step in _code(owner) if step.opname == "STORE_ATTR"})


@cache
def delegated_methods(owner: type) -> frozenset[str]:
    """The names that the class sets as in `self.irange = items.irange`."""
    steps = _code(owner)
    return frozenset(
        store.argval
        for load, store in zip(steps, steps[2:], strict=False)
        if (load.opname, store.opname) == ("LOAD_ATTR", "STORE_ATTR")
        and load.argval == store.argval
    )


@cache
def _code(owner: type) -> list[dis.Instruction]:
    steps: list[dis.Instruction] = []
    for base in owner.__mro__[:-1]:
        for function in filter(inspect.isfunction, vars(base).values()):
            inner = inspect.unwrap(function)  # What it wraps may be native.
            steps += dis.get_instructions(inner if inspect.isfunction(inner) else function)
    return steps


def defined_in(owner: type, name: str) -> type:
    return next((base for base in owner.__mro__ if name in vars(base)), object)


def is_switched_off(found: Any) -> bool:
    """Whether a method does nothing but raise, as `append` does in a list that sorts itself."""
    if not inspect.isfunction(found):
        return False
    names = {dis.opname[each] for each in found.__code__.co_code[::2]}
    ends = ("RETURN_VALUE", "RETURN_CONST", "YIELD_VALUE")
    return "RAISE_VARARGS" in names and names.isdisjoint(ends)


def accepts(function: Any, count: int, keywords: tuple[str, ...] = ()) -> bool:
    """False only if the signature is known, and has no room for these arguments."""
    try:
        signature(function).bind(*range(count), **dict.fromkeys(keywords))
    except TypeError:
        return False
    except ValueError:
        pass
    return True


def method_accepts(owner: type, name: str, count: int, keywords: tuple[str, ...] = ()) -> bool:
    if not callable(function := getattr(owner, name, None)):
        return True
    takes_self = inspect.isclass(owner) and not is_static(owner, name)
    return accepts(function, count + 1 if takes_self else count, keywords)


def only_changes(function: Any, fluent: bool = False) -> bool:
    """Whether the function is written to give no result. A stub has not said yet.

    With `fluent`, giving the object itself back counts as no result.
    """
    if not inspect.isfunction(function) or hasattr(function, "__wrapped__"):
        return False
    promised = annotations(function).get("return", "")
    if promised in (None, "None"):
        return True
    tree = definition(function)
    if not isinstance(tree, ast.FunctionDef | ast.AsyncFunctionDef):
        return False
    is_stub = all(
        isinstance(each, ast.Pass | ast.Raise)
        or (isinstance(each, ast.Expr) and isinstance(each.value, ast.Constant))
        for each in tree.body
    )
    returns = (each for each in ast.walk(tree) if isinstance(each, ast.Return))
    results = {ast.unparse(each.value) for each in returns if each.value}
    if promised != "" and not results:
        return False  # It has forgotten its result, which the tests should show.
    if fluent:
        results -= {each.arg for each in tree.args.args[:1]}
    return not is_stub and not results


def definition(function: Any) -> Definition | None:
    """The function's source as a tree, if it has one."""
    function = inspect.unwrap(function) if inspect.isroutine(function) else function
    code = getattr(function, "__code__", None)
    if code is None:
        return None
    linecache.checkcache(code.co_filename)
    source = "".join(linecache.getlines(code.co_filename, getattr(function, "__globals__", None)))
    names = list(code.co_varnames[: code.co_argcount])
    alike = [
        node
        for node in _definitions(source).get(code.co_firstlineno, ())
        if parameter_names(node) == names and getattr(node, "name", "<lambda>") == code.co_name
    ]
    if len(alike) > 1:  # Two lambdas may share a line.
        starts = {(line, column) for line, _, column, _ in code.co_positions()}
        alike.sort(key=lambda node: not starts & _starts(node))
    return alike[0] if alike else None


def parameter_names(node: Definition) -> list[str]:
    return [each.arg for each in (*node.args.posonlyargs, *node.args.args)]


def _starts(node: Definition) -> set[tuple[int, int]]:
    return {(n.lineno, n.col_offset) for n in ast.walk(node) if isinstance(n, ast.expr)}


@lru_cache(maxsize=32)
def _definitions(source: str) -> dict[int, list[Definition]]:
    """By the line that each starts on, which is that of its first decorator."""
    found: dict[int, list[Definition]] = {}
    with suppress(SyntaxError):
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, Definition):
                first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
                found.setdefault(first, []).append(node)
    return found


def required_parameters(function: Any) -> list[inspect.Parameter]:
    try:
        parameters = signature(function).parameters.values()
    except (TypeError, ValueError):
        return []
    return [
        each
        for each in parameters
        if each.default is each.empty and each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    ]


def declared_class(factory: Any) -> type | None:
    """The class itself, or the one that a function is annotated to give."""
    made = factory
    if callable(factory) and not inspect.isclass(factory):
        with suppress(Exception):
            made = annotations(factory)["return"]
            if isinstance(made, str):
                made = eval(made, inspect.unwrap(factory).__globals__)
            made = getattr(made, "__origin__", made)
    return made if inspect.isclass(made) and made not in (Any, Union) else None
