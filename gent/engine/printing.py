"""Python trees as text, in one style whichever Python prints them."""

import ast
import textwrap
from collections.abc import Iterable
from copy import deepcopy
from typing import Any

WIDTH = 88


def python(*nodes: ast.AST) -> str:
    lines = []
    for node in nodes:
        lines.append(ast.unparse(ast.fix_missing_locations(_Quote().visit(deepcopy(node)))))
    return "\n".join(lines)


def quoted(value: str | bytes, quote: str = '"') -> str:
    """A literal in double quotes, unless the text has those and no single ones."""
    text = repr(value)
    start = 1 if isinstance(value, bytes) else 0
    if text[start] == quote or quote in text[start + 1 : -1]:
        return text
    return f"{text[:start]}{quote}{text[start + 1 : -1]}{quote}"


def filled(opening: str, items: Iterable[str], closing: str, indent: int = 0) -> str:
    """The items between brackets: on one line if they fit, or else filled into several."""
    items = list(items)
    if len(line := f"{opening}{', '.join(items)}{closing}") + indent <= WIDTH:
        return line
    rows: list[str] = []
    for item in items:
        if rows and len(rows[-1]) + len(item) + indent + 6 <= WIDTH:
            rows[-1] += f" {item},"
        else:
            rows.append(f"{item},")
    return "\n".join([opening, textwrap.indent("\n".join(rows), "    "), closing])


class _Quote(ast.NodeTransformer):
    """A name is printed as it is, so each literal becomes one."""

    def __init__(self, quote: str = '"') -> None:
        self.quote = quote

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        if isinstance(node.value, str | bytes):
            return ast.Name(quoted(node.value, self.quote))
        return node

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.expr:
        text = _formatted(node)
        quote = '"' if '"' not in text else '"""'
        return ast.Name(f"f{quote}{text}{quote}")


def _formatted(node: Any) -> str:
    """What stands between the quotes of an f-string."""
    if isinstance(node, ast.JoinedStr):
        return "".join(map(_formatted, node.values))
    if isinstance(node, ast.Constant):
        text = repr(f"'\"{node.value!s}")[4:-1].replace("\\'", "'").replace('"', "\\x22")
        return text.replace("{", "{{").replace("}", "}}")
    value = ast.unparse(_Quote("'").visit(node.value))
    if value.startswith(("{", "lambda")):
        value = f"({value})"
    conversion = f"!{chr(node.conversion)}" if node.conversion >= 0 else ""
    layout = f":{_formatted(node.format_spec)}" if node.format_spec else ""
    return f"{{{value}{conversion}{layout}}}"
