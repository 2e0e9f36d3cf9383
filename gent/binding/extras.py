"""When a line for an optional operation does not suit a class, though it has all that it names."""

import ast
from collections.abc import Collection, Iterable
from typing import Any

from gent.binding.inspection import defined_in, is_switched_off, member
from gent.binding.needs import COLLECTIONS, is_standard, members_used


def not_offered(
    owner: type, tree: ast.AST, objects: Collection[str], builders: Collection[str]
) -> str | None:
    """A member that the line uses, and that the class has only by accident, or has switched off.

    `builders` are the members that build the spec's states. A list that has gained an `add` for
    that is a bag or a heap, and the `+` that it inherits is no part of what it offers.
    """
    for name in members_used(owner, tree, objects):
        base = defined_in(owner, name)
        is_collection = issubclass(base, COLLECTIONS) and is_standard(base)
        is_storage = is_collection and not all(hasattr(base, each) for each in builders)
        if is_storage or is_switched_off(member(owner, name)):
            return f"a `{name}` of its own"
    return None


def gives_as_keyword(tree: ast.AST, name: str) -> bool:
    """Whether the line has `**{str(name): ...}`."""
    spread = (e.value for e in ast.walk(tree) if isinstance(e, ast.keyword) and e.arg is None)
    return any(ast.unparse(each).startswith(f"{{str({name}):") for each in spread)


def is_text(values: Iterable[Any]) -> bool:
    return all(isinstance(each, str) for each in values)


def needs_a_trial(tree: ast.AST) -> bool:
    """Whether the line asks more than a class's definition shows: a slice, or a result's method."""
    whole = getattr(tree, "value", None)
    return _evaluates(tree) or any(
        isinstance(node, ast.Subscript | ast.keyword)
        or (isinstance(node, ast.Attribute) and node not in (whole, getattr(whole, "func", None)))
        for node in ast.walk(tree)
    )


def is_turned_away(tree: ast.AST, failure: Exception, depth: int) -> bool:
    """Whether the failure says that the class takes no such call. `depth` counts its own frames."""
    if _evaluates(tree):  # A repr need not be Python.
        return True
    if any(isinstance(node, ast.Slice) for node in ast.walk(tree)):
        return isinstance(failure, TypeError | NotImplementedError)
    return depth == 0 and isinstance(failure, TypeError | AttributeError)


def _evaluates(tree: ast.AST) -> bool:
    return any(isinstance(node, ast.Name) and node.id == "eval" for node in ast.walk(tree))
