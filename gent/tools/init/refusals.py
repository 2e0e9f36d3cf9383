"""Telling that a library's line asks for more than a class offers. A crash is left to the tests."""

import ast
import linecache
from collections import abc
from traceback import extract_tb
from types import WrapperDescriptorType
from typing import Any

from gent.binding.guarding import attempt
from gent.binding.inspection import member, signature
from gent.binding.model import Spelling
from gent.binding.needs import COLLECTIONS, is_standard
from gent.binding.trials import Trial
from gent.engine.guards.wall import walled
from gent.engine.methods import CODE_FILE

_BUILT_IN = ("set", "frozenset", "list", "dict", "iter")
# To inherit from one is to promise to work with the built-in collections.
_PROTOCOLS = (abc.Set, abc.Mapping, abc.Sequence, *COLLECTIONS)


def refusal(owner: type, trial: Trial, spelling: Spelling) -> str:
    """What the line does, such as "raises TypeError". Empty if it should be tested."""
    if spelling.operation.constructor or not trial.can_call(spelling):
        return ""
    mixes = _gives_a_built_in(spelling) and set(owner.__mro__).isdisjoint(_PROTOCOLS)
    if mixes and _compares(spelling, ast.Eq, ast.NotEq) and _equals_no_built_in(trial):
        return "compares with a built-in collection, which the class never equals"
    with attempt(), walled(), trial.object_after(len(trial.history), trial.elements) as subject:
        try:
            result = trial.call(spelling, subject, trial.elements, 1)
        except Exception as failure:
            if _is_meant(owner, spelling, failure, mixes):
                return f"raises {type(failure).__name__}"
        else:
            if _gives_another_kind(owner, spelling, type(result)):
                return f"gives an object of type {type(result).__name__}"
    return ""


def _equals_no_built_in(trial: Trial) -> bool:
    """If even an empty object is unequal to an empty one, the class means it."""
    with attempt(), walled(), trial.object_after(1, trial.elements) as empty:
        others: list[Any] = [set(), {}, []]
        return not any(empty == each for each in others)
    return False


def _gives_another_kind(owner: type, spelling: Spelling, kind: type) -> bool:
    """Whether a method such as `copy` is annotated to give a plain collection, and does."""
    method = member(owner, spelling.code.member or "")
    if not (method and spelling.style == "is" and spelling.operation.gives_state):
        return False
    is_plain = issubclass(kind, COLLECTIONS) and is_standard(kind) and not issubclass(owner, kind)
    return is_plain and kind.__name__.lower() in str(signature(method).return_annotation).lower()


def _is_meant(owner: type, spelling: Spelling, failure: Exception, mixes: bool) -> bool:
    frames = extract_tb(failure.__traceback__)
    files = [each.filename for each in frames]
    inside = frames[files.index(CODE_FILE) + 1 :] if CODE_FILE in files else frames
    if spelling.guessed and not inside and _wraps_a_result(spelling):
        return isinstance(failure, TypeError | ValueError) and not spelling.operation.partial
    if not isinstance(failure, TypeError | NotImplementedError):
        return False
    if spelling.code.names & {"copy", "pickle"}:
        # Cython adds a `__reduce__` that only refuses.
        return getattr(member(owner, "__reduce__"), "__name__", "") == "__reduce_cython__"
    if not inside:
        return mixes or _is_not_shown(owner, spelling, failure)
    file, line = inside[-1].filename, inside[-1].lineno or 0
    return mixes and (not file.endswith(".py") or "raise " in linecache.getline(file, line))


def _is_not_shown(owner: type, spelling: Spelling, failure: Exception) -> bool:
    """A native class does not show which keywords it takes, or whether it has an order."""
    if any(isinstance(each, ast.keyword) for each in ast.walk(spelling.code.tree)):
        return "keyword argument" in str(failure)
    is_native = isinstance(member(owner, "__lt__"), WrapperDescriptorType)
    return is_native and str(failure).count(f"{owner.__name__}'") == 2


def _compares(spelling: Spelling, *operators: type) -> bool:
    return any(isinstance(each, operators) for each in ast.walk(spelling.code.tree))


def _wraps_a_result(spelling: Spelling) -> bool:
    """Whether it takes a guessed method's result to be pairs, as `dict(m.lists())` does."""
    return any(
        isinstance(node, ast.Call)
        and ast.unparse(node.func) == "dict"
        and any(isinstance(each, ast.Call) for each in node.args)
        for node in ast.walk(spelling.code.tree)
    )


def _gives_a_built_in(spelling: Spelling) -> bool:
    """Whether a method or an operator gets a built-in collection as its operand."""
    collections = {each.name for each in spelling.parameters if each.sort.kind in _BUILT_IN}
    objects = {each.name for each in spelling.parameters if each.sort == spelling.operation.home}
    operands: list[ast.expr] = []
    for node in ast.walk(spelling.code.tree):
        match node:
            case ast.Call(ast.Attribute(ast.Name(name)), arguments) if name in objects:
                operands += arguments
            case ast.Compare(_, [ast.In()]):
                pass
            case ast.BinOp(left, _, right) | ast.Compare(left, _, [right]):
                if objects & {ast.unparse(left), ast.unparse(right)}:
                    operands += [left, right]
    return any(
        isinstance(each, ast.Set | ast.Dict | ast.List)
        or (isinstance(each, ast.Call) and ast.unparse(each.func) in _BUILT_IN)
        or (isinstance(each, ast.Name) and each.id in collections)
        for each in operands
    )
