"""What a class offers, read from its definition."""

import ast
import dis
import inspect
import re
import textwrap
from contextlib import suppress
from functools import cache, cached_property, partialmethod, singledispatchmethod
from typing import Any

_SPECIAL_CALLS = {"len": "__len__", "iter": "__iter__", "hash": "__hash__", "next": "__next__"}
_OPERATORS: dict[type, str] = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.BitOr: "or",
    ast.BitAnd: "and",
    ast.BitXor: "xor",
    ast.Lt: "lt",
    ast.LtE: "le",
    ast.Gt: "gt",
    ast.GtE: "ge",
}
_ITEMS: dict[type, str] = {ast.Load: "getitem", ast.Store: "setitem", ast.Del: "delitem"}
_CONTENTS = re.compile(
    r"iterable|it|items|data|values|elements|init(ial|list)?|source|pairs|mapping|dict|other"
    r"|seq(uence)?|entries|contents"
)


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
    names: set[str] = set()
    for base in owner.__mro__[:-1]:
        names.update(inspect.get_annotations(base))
        for function in filter(inspect.isfunction, vars(base).values()):
            steps = dis.get_instructions(inspect.unwrap(function))
            names.update(step.argval for step in steps if step.opname == "STORE_ATTR")
    return frozenset(names)


def accepts(function: Any, count: int, keywords: tuple[str, ...] = ()) -> bool:
    """False only if the signature is known, and has no room for these arguments."""
    try:
        inspect.signature(function).bind(*range(count), **dict.fromkeys(keywords))
    except TypeError:
        return False
    except ValueError:
        pass
    return True


def method_accepts(owner: type, name: str, count: int, keywords: tuple[str, ...] = ()) -> bool:
    if not callable(function := getattr(owner, name, None)):
        return True
    return accepts(function, count + (not is_static(owner, name)), keywords)


def only_changes(function: Any, fluent: bool = False) -> bool:
    """Whether the function is written to give no result. A stub has not said yet.

    With `fluent`, giving the object itself back counts as no result.
    """
    if not inspect.isfunction(function) or hasattr(function, "__wrapped__"):
        return False
    if function.__annotations__.get("return", "") in (None, "None"):
        return True
    with suppress(OSError, SyntaxError):
        definition: Any = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
        if not isinstance(definition, ast.FunctionDef | ast.AsyncFunctionDef):
            return False
        is_stub = all(
            isinstance(each, ast.Pass | ast.Raise)
            or (isinstance(each, ast.Expr) and isinstance(each.value, ast.Constant))
            for each in definition.body
        )
        returns = (each for each in ast.walk(definition) if isinstance(each, ast.Return))
        results = {ast.unparse(each.value) for each in returns if each.value}
        return not is_stub and (
            not results or (fluent and results == {each.arg for each in definition.args.args[:1]})
        )
    return False


def lacks(owner: type, factory: Any, tree: ast.AST, objects: set[str]) -> str | None:
    """What the code asks of `Impl`, or of the `objects` of the class, that the class has not."""

    def is_object(node: ast.AST | None) -> bool:
        return isinstance(node, ast.Name) and node.id in objects

    for node in ast.walk(tree):
        needed = None
        match node:
            case ast.Call(ast.Name("Impl"), arguments, keywords):
                named = tuple(each.arg for each in keywords if each.arg)
                if not accepts(factory, len(arguments), named) or not _takes(factory, arguments):
                    return f"a constructor for `{ast.unparse(node)}`"
            case ast.Call(ast.Attribute(receiver, name), arguments, keywords) if is_object(
                receiver
            ):
                named = tuple(each.arg for each in keywords if each.arg)
                is_read = node is getattr(tree, "value", None) and not arguments and not keywords
                if not is_method(member(owner, name)) and not (is_read and member(owner, name)):
                    return f"a method `{name}`"
                if not method_accepts(owner, name, len(arguments), named):
                    return f"a method `{name}` that can be called as `{ast.unparse(node)}`"
            case ast.Call(ast.Name(name), [argument]) if is_object(argument):
                needed = _SPECIAL_CALLS.get(name)
                if name in ("list", "tuple", "sorted", "reversed") and not member(
                    owner, "__getitem__"
                ):
                    needed = "__reversed__" if name == "reversed" else "__iter__"
            case ast.comprehension(_, source) | ast.Starred(source) if is_object(source):
                needed = None if member(owner, "__getitem__") else "__iter__"
            case ast.Attribute(receiver, name) if is_object(receiver):
                if not has_attribute(owner, name):
                    return f"an attribute `{name}`"
            case ast.Attribute(ast.Name("Impl"), name) if not hasattr(factory, name):
                return f"an attribute `{name}`"
            case ast.Subscript(receiver, _, context) if is_object(receiver):
                needed = f"__{_ITEMS[type(context)]}__"
            case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
                side = "" if is_object(left) else "r" if is_object(right) else None
                needed = None if side is None else f"__{side}{_OPERATORS[type(operator)]}__"
            case ast.AugAssign(target, operator) if is_object(target):
                needed = f"__i{_OPERATORS.get(type(operator))}__"
            case ast.Compare(left, [operator], [right]):
                if is_object(left) and isinstance(operator, ast.Eq | ast.NotEq):
                    needed = "__eq__"
                elif is_object(left) and type(operator) in _OPERATORS:
                    needed = f"__{_OPERATORS[type(operator)]}__"
                elif is_object(right) and isinstance(operator, ast.In | ast.NotIn):
                    ways = (member(owner, name) for name in ("__iter__", "__getitem__"))
                    needed = None if any(ways) else "__contains__"
        if needed and member(owner, needed) is None:
            return f"a method `{needed}`"
    return None


def _takes(factory: Any, arguments: list[ast.expr]) -> bool:
    """Where the argument is a collection, whether the first parameter looks meant for one."""
    if not arguments or isinstance(arguments[0], ast.Name | ast.Constant):
        return True
    try:
        first = next(iter(inspect.signature(factory).parameters.values()))
    except ValueError:
        return not hasattr(factory, "default_factory")
    return (
        first.kind is first.VAR_POSITIONAL
        or bool(_CONTENTS.fullmatch(first.name.strip("_").lower()))
        or isinstance(first.default, tuple | list | dict | set | frozenset)
        or any(word in str(first.annotation) for word in ("Iterable", "Mapping", "Sequence"))
    )


def required_keywords(factory: Any) -> list[str]:
    with suppress(ValueError, TypeError):
        parameters = inspect.signature(factory).parameters.values()
        return [p.name for p in parameters if p.kind is p.KEYWORD_ONLY and p.default is p.empty]
    return []
