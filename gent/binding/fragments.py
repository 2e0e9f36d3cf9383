"""Pieces of the user's Python."""

import ast
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

from gent.common.errors import Span, error

_SIMPLE = ast.Expr | ast.Assign | ast.AugAssign | ast.Delete | ast.Pass | ast.Assert


@dataclass(frozen=True)
class Fragment:
    """One expression or simple statement."""

    text: str

    @cached_property
    def tree(self) -> ast.stmt:
        return ast.parse(self.text).body[0]

    @property
    def is_expression(self) -> bool:
        return isinstance(self.tree, ast.Expr)

    @property
    def awaits(self) -> bool:
        waits = (isinstance(n, ast.Await) or getattr(n, "is_async", 0) for n in ast.walk(self.tree))
        return any(waits)

    @property
    def member(self) -> str | None:
        """The member's name, where the fragment is no more than one use of one."""
        match self.tree:
            case ast.Expr(ast.Attribute(ast.Name(), name)):
                return name
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(), name))):
                return name
        return None

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(node.id for node in ast.walk(self.tree) if isinstance(node, ast.Name))

    @cached_property
    def assigned(self) -> frozenset[str]:
        """The names that it binds, in comprehensions and lambdas too."""
        return frozenset(
            node.id if isinstance(node, ast.Name) else node.arg
            for node in ast.walk(self.tree)
            if isinstance(node, ast.arg)
            or (isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store))
        )

    def rebinds(self, name: str) -> bool:
        targets = getattr(self.tree, "targets", None) or [getattr(self.tree, "target", None)]
        return any(isinstance(each, ast.Name) and each.id == name for each in targets)

    def with_names(self, replacements: Mapping[str, str]) -> "Fragment":
        """The fragment with an expression in place of each of these names."""
        if all(old == new or old not in self.text for old, new in replacements.items()):
            return self
        return Fragment(ast.unparse(_Replace(replacements).visit(ast.parse(self.text))))


class _Replace(ast.NodeTransformer):
    def __init__(self, replacements: Mapping[str, str]) -> None:
        self.replacements = replacements

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return ast.parse(self.replacements.get(node.id, node.id), mode="eval").body

    def visit_arg(self, node: ast.arg) -> ast.arg:
        renamed = self.replacements.get(node.arg, node.arg)
        return ast.arg(renamed if renamed.isidentifier() else node.arg)


@lru_cache(maxsize=1024)
def read_fragment(span: Span, statement: bool = False, imports: bool = False) -> Fragment:
    # A fragment may run over several lines, which Python allows only inside brackets.
    for text in (span.text, f"({span.text}\n)", re.sub(r"\s*\n\s*", " ", span.text)):
        try:
            body = ast.parse(text).body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
        if len(body) != 1:
            continue
        kinds = _SIMPLE if statement else ast.Expr
        if isinstance(body[0], ast.Import | ast.ImportFrom if imports else kinds):
            return Fragment(ast.unparse(body[0]))
        hint = "Use `does` for a statement." if isinstance(body[0], _SIMPLE) else ""
        raise error(
            f"this is not {'a simple statement' if statement else 'an expression'}", span, hint
        )
    hint = "Is a `;` missing at the end of the line?" if "\n" in span.text else ""
    if not span.text.isascii() and re.search("[‘’“”–—]", span.text):
        hint = "It has a typographic quote or dash. Write the plain one."
    raise error("this is not valid Python", span, hint)
