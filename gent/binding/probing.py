"""The two things that only a call can tell: a factory's class, and whether a class is persistent.

These are the only calls that compiling makes to the code under test, and any of them may fail.
One whose arguments gent invents is made behind the wall.
"""

import ast
import inspect
import re
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from typing import Any

from gent.binding.fragments import Fragment
from gent.binding.guarding import attempt
from gent.binding.inspection import is_method, member, only_changes
from gent.binding.model import Bindings, Spelling
from gent.binding.targets import VARIANT, Target
from gent.engine.guards.wall import walled
from gent.engine.methods import state_after
from gent.language.spec.model import Sort


def probe(
    target: Target,
    spelling: Spelling,
    bindings: Bindings,
    namespace: dict[str, Any],
    may_call: bool,
) -> None:
    """Learn what a constructor's spelling can show. Unless `may_call`, only a creator is run."""
    operation = spelling.operation
    creators = (each for each in bindings.spellings if each.result == operation.result)
    creator = bindings.spellings[next(creators)][0]
    if creator.operation.changed is not None or creator.code.awaits or spelling.code.awaits:
        return

    def run(called: Spelling, index: int, receiver: Any = None) -> Any:
        values = {
            each.name: receiver if each.sort == operation.result else _any_value(each.sort)
            for each in called.parameters
        }
        return eval(
            called.code.text.replace(VARIANT, target.expressions[index]), namespace | values
        )

    def wall_for(called: Spelling) -> AbstractContextManager[object]:
        invents = any(each.sort != operation.result for each in called.parameters)
        return walled() if invents else nullcontext()

    for index, implementation in enumerate(target.implementations):
        owner = target.owners[index]
        if spelling is creator and owner and inspect.isclass(implementation.target):
            continue
        if spelling is not creator and (spelling.style != "does" or _is_void(spelling, owner)):
            target.persistent |= spelling.style == "is"
            continue
        with attempt(), wall_for(creator):
            made = run(creator, index)
            try:
                target.owners[index] = type(made)
                if spelling is not creator and may_call:
                    with nullcontext() if creator.parameters else wall_for(spelling):
                        result = run(spelling, index, made)
                    target.persistent |= state_after(made, result) is not made
            finally:
                bindings.clean_up(operation.result, made, namespace)


def _any_value(sort: Sort) -> Any:
    return [] if sort.kind == "list" else 1


def adapted(spelling: Spelling, target: Target) -> Spelling:
    """An optional `does` line, as it suits a persistent class or a method that gives no result."""
    if spelling.style != "does" or not spelling.code.is_expression:
        return spelling
    if target.persistent:
        return replace(spelling, style="either", returns=())
    if any(_is_void(spelling, owner) for owner in target.owners):
        return replace(spelling, returns=())
    return spelling


def fitted(spelling: Spelling, target: Target) -> Spelling:
    """A line that serves many classes, as it suits a coroutine, a property or a method."""
    owner, text = target.owners[0], spelling.code.text
    found = _method(spelling, owner)
    if inspect.iscoroutinefunction(found):
        text = f"await {text}"
    elif found is not None and not is_method(found):
        text = text.removesuffix("()")
    elif owner and (attribute := re.fullmatch(r"\w+\.(\w+)", text)):
        if is_method(member(owner, attribute[1])):
            text += "()"
    return replace(spelling, code=Fragment(text))


def _method(spelling: Spelling, owner: type | None) -> Any:
    """The method, where the line is one call of one."""
    match spelling.code.tree:
        case ast.Expr(
            ast.Call(ast.Attribute(ast.Name(), name))
            | ast.Await(ast.Call(ast.Attribute(ast.Name(), name)))
        ) if owner:
            return member(owner, name)
    return None


def _is_void(spelling: Spelling, owner: type | None) -> bool:
    return not spelling.code.is_expression or only_changes(_method(spelling, owner), fluent=True)
