"""The form that a list, a set or a dict has as a key, or in a set."""

import ast
from typing import Any

from .base import call_of


def frozen(real: Any) -> Any:
    if type(real) in (list, tuple):
        return tuple(map(frozen, real))
    if type(real) is dict:
        return frozenset(map(frozen, real.items()))
    return frozenset(real) if type(real) is set else real


def frozen_ast(node: Any) -> ast.expr:
    match node:
        case ast.List(items) | ast.Tuple(items):
            return ast.Tuple([frozen_ast(each) for each in items])
        case ast.Dict(keys, values):
            pairs = [ast.Tuple([*each]) for each in zip(keys, values, strict=True)]  # type: ignore[list-item]
            return call_of("frozenset", frozen_ast(ast.Tuple([*pairs])))
        case ast.Set():
            return call_of("frozenset", node)
        case ast.Call(ast.Name("set"), []):
            return call_of("frozenset")
    return node  # type: ignore[no-any-return]
