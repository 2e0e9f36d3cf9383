"""Evaluating the preconditions that icontract keeps on a function, without calling the function.

icontract takes about a millisecond to word each violation, and most drawn inputs would be one.
"""

import inspect
from collections.abc import Callable, Iterable, Iterator, Sequence
from types import CoroutineType
from typing import Any


def layers(function: Any) -> list[Any]:
    """The function, and what each of its decorators wraps."""
    found = [getattr(function, "__func__", function)]
    while len(found) < 50 and (inner := inspect.getattr_static(found[-1], "__wrapped__", None)):
        found.append(inner)
    return found


def checker_of(function: Any) -> Any:
    """The wrapper that holds the contracts. Outer ones may have stale copies of its attributes."""
    checkers = [
        each for each in layers(function) if "__preconditions__" in getattr(each, "__dict__", ())
    ]
    return checkers[-1] if checkers else None


def split(parameters: Iterable[str], values: Iterable[Any]) -> tuple[list[Any], dict[str, Any]]:
    """Positional and keyword arguments. A parameter is written `name`, `*name` or `name=`."""
    positional, named = [], {}
    for parameter, value in zip(parameters, values, strict=True):
        if parameter.startswith("*"):
            positional += value
        elif parameter.endswith("="):
            named[parameter[:-1]] = value
        else:
            positional.append(value)
    return positional, named


class Precondition:
    """All of one group of conditions must hold. A subclass adds a group, and so accepts more."""

    def __init__(self, function: Any, first: Sequence[Any] = ()) -> None:
        """`first` stands for a constructor's `self` or `cls`."""
        checker = checker_of(function)
        self.groups = checker.__preconditions__ if checker else []
        self.first = (function.__self__,) if inspect.ismethod(function) else tuple(first)
        parameters = inspect.signature(checker).parameters.values() if self.groups else ()
        self.names = [each.name for each in parameters]
        self.defaults = {p.name: p.default for p in parameters if p.default is not p.empty}

    def holds(self, parameters: Iterable[str], values: Iterable[Any]) -> bool:
        if not self.groups:
            return True
        positional, named = split(parameters, values)
        arguments = (*self.first, *positional)
        known = self.defaults | dict(zip(self.names, arguments, strict=False)) | named
        known |= {"_ARGS": arguments, "_KWARGS": named}
        for group in self.groups:
            for contract in group:
                if not _is_met(contract, known):
                    break
            else:
                return True
        return False


def constructor_preconditions(kind: Any) -> list[Precondition]:
    found = (next(constructors(kind, [name]), None) for name in ("__new__", "__init__"))
    return [Precondition(each[1], [kind]) for each in found if each]


def constructors(kind: Any, names: Sequence[str]) -> Iterator[tuple[str, Any]]:
    """The user's functions of these names in the class and its bases, the nearest first."""
    for base in kind.__mro__:
        for name in (each for each in names if each in vars(base)):
            body = layers(getattr(base, name))[-1]
            # icontract gives a subclass an `__init__` that only passes its arguments on.
            is_users = not str(getattr(body, "__module__", "")).startswith(("icontract.", "typing"))
            if inspect.isfunction(body) and is_users:
                yield name, getattr(base, name)


def _is_met(contract: Any, known: dict[str, Any]) -> bool:
    condition: Callable[..., Any] = contract.condition
    if not known.keys() >= set(contract.mandatory_args):
        return True  # icontract says what is wrong with that, when the call is made.
    verdict = condition(**{name: known[name] for name in contract.condition_args if name in known})
    if type(verdict) is CoroutineType:
        import asyncio

        verdict = asyncio.run(verdict)
    return bool(verdict)
