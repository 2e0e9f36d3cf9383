"""The user's own values: `TARGET=[...]` adds to gent's, and `TARGET:=[...]` replaces them."""

import ast
import builtins
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import islice
from types import ModuleType
from typing import Any

from gent.binding.contracts.naming import Naming
from gent.binding.fragments import Fragment
from gent.binding.imports import describe
from gent.common.errors import error, nearest

_FORM = re.compile(r"\s*([\w.]+)\s*(:?=)\s*(.+?)\s*", re.DOTALL)
_HINT = "Write `--value 'int=[2**63]'` for a type, or `--value 'function.argument=[1, 2]'`."
_MOST_VALUES = 1000


@dataclass(frozen=True)
class OwnValues:
    written: str
    target: str
    texts: tuple[str, ...]
    only: bool


def read_own_values(written: str, module: ModuleType, naming: Naming) -> OwnValues:
    form = _FORM.fullmatch(written)
    try:
        tree = ast.parse(form[3], mode="eval").body if form else None
    except (SyntaxError, ValueError):
        tree = None
    if form is None or tree is None:
        raise error(f"cannot read `--value {written}`", hint=_HINT)
    try:
        texts = tuple(dict.fromkeys(_texts(tree, module, naming)))
    except Exception as failure:
        message = f"cannot work out `--value {written}`: {describe(failure)}"
        raise error(message, hint=_HINT) from None
    if not texts:
        raise error(f"`--value {written}` has no values")
    return OwnValues(written, form[1], texts, form[2] == ":=")


def _texts(tree: ast.expr, module: ModuleType, naming: Naming) -> Iterable[str]:
    """A display's items run only in the tests. Anything else is evaluated, and must be plain."""
    match tree:
        case ast.List(items) if not any(isinstance(each, ast.Starred) for each in items):
            return [_resolved(each, module, naming) for each in items]
    values = eval(_resolved(tree, module, naming), naming.imports.namespace)
    if isinstance(values, str | bytes | set | frozenset | dict):
        raise TypeError("the values must be a list")
    return map(_plain, islice(values, _MOST_VALUES))


def _plain(value: Any) -> str:
    if isinstance(value, float) and not math.isfinite(value):
        return f"float('{value}')"
    try:
        ast.literal_eval(repr(value))
    except (SyntaxError, ValueError):
        raise TypeError(f"write each {type(value).__name__} out, in a list") from None
    return ascii(value)


def _resolved(tree: ast.expr, module: ModuleType, naming: Naming) -> str:
    """A name is the module's, or a built-in, or else a module to import."""
    code = Fragment(ast.unparse(tree))
    meanings = {}
    for name in sorted(code.names - code.assigned):
        if name in vars(module):
            meanings[name] = naming.name(module.__name__, name)
        elif not hasattr(builtins, name):
            try:
                meanings[name] = naming.name(name)
            except ImportError:
                raise NameError(f"`{name}` is not in {module.__name__}, nor a module") from None
    return code.with_names(meanings).text


class GivenValues:
    """All the `--value` options, and which of them some argument takes."""

    def __init__(self, options: Iterable[str], module: ModuleType, naming: Naming) -> None:
        self._all = [read_own_values(each, module, naming) for each in options]
        self._module, self._used = module, set[OwnValues]()
        self._targets: dict[str, None] = {}  # What an option could have named.

    def for_target(self, target: str) -> OwnValues | None:
        self._targets[target] = None
        return self._merged([each for each in self._all if each.target == target])

    def for_type(self, annotation: Any) -> OwnValues | None:
        """A type is known by its name, with its module's or without."""
        name = getattr(annotation, "__forward_arg__", annotation)
        names = [name, name.rpartition(".")[2]] if isinstance(name, str) else []
        if own_name := getattr(annotation, "__name__", None):
            names += [own_name, f"{annotation.__module__}.{own_name}"]
        aliases = vars(self._module)
        return self._merged(
            [e for e in self._all if e.target in names or aliases.get(e.target, e) is annotation]
        )

    def check_all_are_used(self) -> None:
        for each in self._all:
            if each not in self._used:
                module = self._module.__name__
                message = f"no argument in `{module}` takes the values of `--value {each.written}`"
                raise error(message, hint=nearest(each.target, self._targets))

    def _merged(self, given: list[OwnValues]) -> OwnValues | None:
        if not given:
            return None
        self._used.update(given)
        texts = tuple(text for each in given for text in each.texts)
        return replace(given[0], texts=texts, only=any(each.only for each in given))
