"""The arguments that the code seems to count up to, which it would be costly to make large."""

import ast
from collections.abc import Sequence

from gent.binding.inspection import Definition, parameter_names

_COUNTING = {"range", "factorial", "comb", "perm", "repeat", "islice"}
_COUNTING |= {"ljust", "rjust", "center", "zfill", "to_bytes", "sleep", "zeros", "ones"}
_SMALL = 10_000


def recurses_twice(tree: Definition) -> bool:
    """Whether the function calls itself twice in one expression."""

    def count(node: ast.AST) -> int:
        callees = (each.func for each in ast.walk(node) if isinstance(each, ast.Call))
        names = [ast.unparse(each).removeprefix("self.") for each in callees]
        return names.count(getattr(tree, "name", ""))

    return any(count(node) > 1 for node in ast.walk(tree) if isinstance(node, ast.BinOp | ast.Call))


def counted_names(trees: Sequence[Definition]) -> frozenset[str]:
    """Goes by name alone, across all the functions, and so errs towards small arguments."""
    by_name = {tree.name: tree for tree in trees if not isinstance(tree, ast.Lambda)}
    sizes: set[str] = set()
    flows: list[tuple[set[str], set[str]]] = []  # To these names, from those.
    for tree in trees:
        for node in ast.walk(tree):
            match node:
                case ast.Call(ast.Name(name) | ast.Attribute(attr=name), arguments, keywords):
                    given = _names(*arguments, *keywords)
                    if name in ("bytes", "bytearray"):  # Of a number, and not of a list of them.
                        sizes |= _names(*(a for a in arguments if not _has_list(a)))
                    elif name == "round":
                        sizes |= _names(*arguments[1:], *keywords)
                    elif name in _COUNTING or _is_recursion(node, tree):
                        sizes |= given
                    elif name == "pow" and len(arguments) == 2:
                        sizes |= _names(arguments[1])
                    elif name in by_name and by_name[name] is not tree:
                        flows.append((set(parameter_names(by_name[name])), given))
                case (
                    ast.BinOp(_, ast.Pow() | ast.LShift(), count)
                    | ast.FormattedValue(format_spec=ast.AST() as count)
                ):
                    sizes |= _names(count)
                case ast.BinOp(left, ast.Mult(), right):
                    if _is_sequence(left, tree):
                        sizes |= _names(right)
                    if _is_sequence(right, tree):
                        sizes |= _names(left)
                case ast.While(test) if _counts_by_steps(node):
                    sizes |= _names(test)
                case ast.Assign(targets, value):
                    flows.append((_names(*targets), _names(value)))
                case ast.AugAssign(target, _, value) | ast.AnnAssign(target, _, ast.AST() as value):
                    flows.append((_names(target), _names(value)))
                case ast.For(target, value) | ast.comprehension(target, value):
                    flows.append((_names(target), _names(value)))
    while more := {name for to, sources in flows if to & sizes for name in sources} - sizes:
        sizes |= more
    return frozenset(sizes)


def _counts_by_steps(loop: ast.While) -> bool:
    """Whether the loop adds its way to its end. One that halves or divides is quick."""
    tested = _names(loop.test)
    return any(
        isinstance(node, ast.AugAssign)
        and isinstance(node.op, ast.Add | ast.Sub)
        and _names(node.target) & tested
        for node in ast.walk(loop)
    )


def _is_recursion(call: ast.Call, tree: Definition) -> bool:
    """A method may call itself on any object. A function's namesake in a module is another."""
    is_method = parameter_names(tree)[:1] in (["self"], ["cls"])
    match call.func:
        case ast.Name(name):
            return name == getattr(tree, "name", "")
        case ast.Attribute(owner, name):
            is_class = isinstance(owner, ast.Name) and owner.id[:1].isupper()
            return (is_method or is_class) and name == getattr(tree, "name", "")
    return False


def _has_list(node: ast.expr) -> bool:
    lists = ast.List | ast.Tuple | ast.ListComp | ast.GeneratorExp
    return any(isinstance(each, lists) for each in ast.walk(node))


def _is_sequence(node: ast.expr, tree: Definition) -> bool:
    for each in tree.args.args:
        if isinstance(node, ast.Name) and node.id == each.arg and each.annotation:
            return ast.unparse(each.annotation).lower().startswith(("str", "byte", "list", "tuple"))
    is_text = isinstance(node, ast.Constant) and isinstance(node.value, str | bytes)
    return is_text or isinstance(node, ast.List | ast.Tuple)


def _names(*nodes: ast.AST) -> set[str]:
    """The names and attributes whose value counts. None does under `len` or a small bound."""
    found = set()
    for node in nodes:
        match node:
            case ast.Call(ast.Name("len")) | ast.Name("self"):
                pass
            case ast.Call(ast.Name("min"), [_, _, *_] as bounds) if any(map(_is_small, bounds)):
                pass
            case ast.BinOp(_, ast.Mod(), bound) if _is_small(bound):
                pass
            case ast.Name(name):
                found.add(name)
            case ast.Attribute(value, name):
                found |= {name} | _names(value)
            case ast.Subscript(value):
                found |= _names(value)
            case _:
                found |= _names(*ast.iter_child_nodes(node))
    return found


def _is_small(node: ast.expr) -> bool:
    """Whether it is a length or a small number, give or take another."""
    match node:
        case ast.Constant(int(number)):
            return number <= _SMALL
        case ast.Call(ast.Name("len")):
            return True
        case ast.BinOp(left, ast.Add() | ast.Sub() | ast.FloorDiv(), right):
            return _is_small(left) and _is_small(right)
    return False
