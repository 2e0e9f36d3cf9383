"""The user's own values: `TARGET=[...]` adds to gent's, and `TARGET:=[...]` replaces them."""

import ast
import builtins
import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from types import ModuleType
from typing import Any

from gent.binding.fragments import Fragment
from gent.binding.imports import describe
from gent.common.errors import error
from gent.contracts.spelling import Speller, literal

_FORM = re.compile(r"\s*([\w.]+)\s*(:?=)\s*(.+?)\s*", re.DOTALL)
_HINT = "Write `--value 'int=[2**63]'` for a type, or `--value 'function.argument=[1, 2]'`."
_MOST_VALUES = 1000


@dataclass(frozen=True)
class OwnValues:
    written: str
    target: str
    texts: tuple[str, ...]
    only: bool


def read_own_values(written: str, module: ModuleType, speller: Speller) -> OwnValues:
    form = _FORM.fullmatch(written)
    try:
        tree = ast.parse(form[3], mode="eval").body if form else None
    except (SyntaxError, ValueError):
        tree = None
    if form is None or tree is None:
        raise error(f"cannot read `--value {written}`", hint=_HINT)
    try:
        texts = tuple(dict.fromkeys(_texts(tree, module, speller)))
        for text in texts:
            speller.evaluate(text)
    except Exception as failure:
        message = f"cannot work out `--value {written}`: {describe(failure)}"
        raise error(message, hint=_HINT) from None
    if not texts:
        raise error(f"`--value {written}` has no values")
    return OwnValues(written, form[1], texts, form[2] == ":=")


def _texts(tree: ast.expr, module: ModuleType, speller: Speller) -> Iterable[str]:
    """A display keeps the user's own spelling. Anything else is evaluated, and must be plain."""
    match tree:
        case ast.List(items) if not any(isinstance(each, ast.Starred) for each in items):
            return [_resolved(each, module, speller) for each in items]
    values = speller.evaluate(_resolved(tree, module, speller))
    if isinstance(values, str | bytes | set | frozenset | dict):
        raise TypeError("the values must be a list")
    return map(_plain, islice(values, _MOST_VALUES))


def _plain(value: Any) -> str:
    if not isinstance(value, float):
        try:
            ast.literal_eval(repr(value))
        except (SyntaxError, ValueError):
            raise TypeError(f"write each {type(value).__name__} out, in a list") from None
    return literal(value)


def _resolved(tree: ast.expr, module: ModuleType, speller: Speller) -> str:
    """A name is the module's, or a built-in, or else a module to import."""
    code = Fragment(ast.unparse(tree))
    meanings = {}
    for name in sorted(code.names - code.assigned):
        if name in vars(module):
            meanings[name] = speller.name(module.__name__, name)
        elif not hasattr(builtins, name):
            try:
                meanings[name] = speller.name(name)
            except ImportError:
                raise NameError(f"`{name}` is not in {module.__name__}, nor a module") from None
    return code.with_names(meanings).text
