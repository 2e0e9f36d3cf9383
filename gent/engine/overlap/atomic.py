"""Which of a refinement's lines are one call on the object, and so can be held to be atomic."""

import ast

from ..methods import Method


def is_one_call(method: Method, kind: type) -> bool:
    """Whether a line does one thing to its object, as `x.put(e)`, `x[k] = v` and `len(x)` do."""
    tree, names = method.code.parse(), method.code.parameters
    objects = [names[at] for at in method.objects]
    receiver = names[method.receiver or 0]
    uses = [node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and node.id in objects]
    if sorted(uses) != sorted(objects):
        return False
    match tree:
        case ast.Assign([ast.Subscript(ast.Name(name))]) | ast.Delete(
            [ast.Subscript(ast.Name(name))]
        ):
            return name == receiver and len(objects) == 1
        case ast.Assign([ast.Attribute() as target]):
            return len(objects) == 1 and _calls(target, receiver, kind)
        case ast.Expr(node):
            while not _calls(node, receiver, kind):
                if (inner := _unwrapped(node)) is None:
                    return False
                node = inner
            given = {each.id for each in getattr(node, "args", ()) if isinstance(each, ast.Name)}
            return given >= set(objects) - {receiver}
    return False


def _calls(node: ast.expr, receiver: str, kind: type) -> bool:
    match node:
        case ast.Attribute(ast.Name(name), attribute):  # To read a plain field is to look inside.
            return name == receiver and hasattr(getattr(kind, attribute, None), "fget")
        case (
            ast.Call(ast.Name("len" | "bool" | "next"), [ast.Name(name)])
            | ast.Call(ast.Attribute(ast.Name(name)) | ast.Name(name))
            | ast.Subscript(ast.Name(name))
            | ast.UnaryOp(ast.Not(), ast.Name(name))
            | ast.Compare(_, [ast.In() | ast.NotIn()], [ast.Name(name)])
        ):
            return name == receiver
    return False


def _unwrapped(node: ast.expr) -> ast.expr | None:
    """The inner part, where the rest only awaits it, compares it or picks a field from it."""
    match node:
        case (
            ast.Await(inner)
            | ast.UnaryOp(_, inner)
            | ast.Compare(inner)
            | ast.Call(ast.Name("bool" | "int"), [inner])
            | ast.Attribute(ast.Call() as inner)
            | ast.Subscript(ast.Call() as inner, ast.Constant())
        ):
            return inner
    return None
