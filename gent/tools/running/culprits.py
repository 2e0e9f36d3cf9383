"""Which function a failure blames, read from its headline."""

import ast
from contextlib import suppress

_MOST_WORDS = 60


def culprit(headline: str) -> str:
    """`peek` for "s.peek() gave 1, expected 3". A headline that starts with no call is its own."""
    words = headline.split(" ")[:_MOST_WORDS]
    for count in range(len(words), 0, -1):
        with suppress(SyntaxError, ValueError):
            for statement in ast.parse(" ".join(words[:count])).body:
                if name := _called(statement):
                    return name
    return headline


def _called(node: ast.AST) -> str | None:
    """The method, function or operator, without its arguments."""
    match node:
        case ast.Expr(inner) | ast.Await(inner) | ast.Assign([ast.Name()], inner):
            return _called(inner)
        case ast.Compare(inner, [ast.Is() | ast.IsNot()]):  # As in "s == t is false".
            return _called(inner)
        case ast.Call(ast.Name(), [ast.Call(ast.Attribute()) as inner]):  # `list(s.keys())`
            return _called(inner)
        case ast.Call(ast.Attribute(_, name) | ast.Name(name)) | ast.Attribute(_, name):
            return name
        case ast.Compare(_, [operator, *_]) | ast.BinOp(_, operator) | ast.UnaryOp(operator):
            return type(operator).__name__
        case ast.AugAssign(_, operator):
            return f"{type(operator).__name__}="
        case ast.Subscript() | ast.Assign() | ast.Delete():
            return type(node).__name__
    return None
