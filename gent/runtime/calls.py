from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from types import CoroutineType
from typing import Any

from gent.runtime.bindings import Method, Suite


@dataclass(eq=False)
class Subject:
    """An object under test, and the state that the model says it is in."""

    real: Any
    sort: str
    state: Any
    collaborators: dict[str, Any] = field(default_factory=dict)
    facts: dict[Any, Any] = field(default_factory=dict)
    origin: "Subject | None" = None
    last: Any = None  # The latest change: its signature, its values and the facts before it.


@dataclass(eq=False, slots=True)
class Action:
    """A call of a method, or a check made of several calls, kept so that it can be replayed."""

    doer: Any
    args: Sequence[Any]
    nested: bool
    result: Subject | None = None
    refused: bool = False
    chosen: str = ""  # Python for what the class chose, where the spec leaves it a choice.


class Mismatch(AssertionError):
    """The class broke the spec. `check` is Python that fails, with `{call}` for the last call."""

    def __init__(self, message: str, check: str = "{call}", axioms: str | None = "") -> None:
        super().__init__(message)
        self.check, self.axioms = check, axioms or ""


class Refused(Exception):
    """The class refused a call that it is free to refuse."""


class Caller:
    """Makes calls on the class, and keeps a log of them."""

    def __init__(self, suite: Suite) -> None:
        self.suite = suite
        self.log: list[Action] = []
        self.made: list[tuple[Subject, Any]] = []
        self.functions = Subject(None, "", None)  # Holds the choices of calls on no object.
        self.loop: Any = None
        self.nested = 0  # Inside how many logged checks the calls now are.
        self.checks = 0

    def call(
        self, method: Method, args: Sequence[Any], values: Any, collaborators: dict[str, Any]
    ) -> Any:
        self.log.append(Action(method, args, self.nested > 0))
        try:
            result = self.invoke(method.function, method.reals(args), collaborators)
        except Exception as raised:
            if not (method.may_refuse and isinstance(raised, method.exceptions(values))):
                raise Mismatch(f"raised {raised!r}", axioms=method.function.__doc__) from raised
            reason = repr(raised)
        else:
            if not (method.may_refuse and method.is_refusal(result)):
                return result
            reason = repr(result)
        self.log[-1].refused = True
        raise Refused(f"{method.signature.name} has no domain, and the class refused it: {reason}")

    def refuse(self, method: Method, args: Sequence[Any], values: Any) -> None:
        subject = self.functions if method.at is None else args[method.at]
        collaborators = self.collaborators_for(method.signature.result, subject)
        allowed = method.exceptions(values)
        self.log.append(Action(method, args, self.nested > 0, refused=True))
        self.checks += 1
        cause = None
        try:
            result = self.invoke(method.function, method.reals(args), collaborators)
        except allowed:
            return
        except Exception as raised:
            cause, happened = raised, f"raised {raised!r}"
        else:
            if method.is_refusal(result):
                return
            happened = "was accepted" if result is None else f"gave {result!r}"
        names = ", ".join(kind.__name__ for kind in allowed)
        check = f"with pytest.raises({names if len(allowed) == 1 else f'({names})'}):\n    {{call}}"
        if method.refuses:
            names = repr(method.refuses[0])
            check = f"assert {{call}} == {names}"
        message = f"{happened} outside its domain, expected {names}"
        if not cause and method.raises is None and not method.refuses and method.style == "is":
            message += ". If that is how it refuses, say so with `refuses` in its line."
        raise Mismatch(message, check, method.function.__doc__) from cause

    def collaborators_for(self, sort: str, origin: Subject) -> dict[str, Any]:
        """An object shares the collaborators of the one it is made from, if that is of its sort."""
        if origin.sort == sort:
            return origin.collaborators
        collaborators = dict(origin.collaborators)
        for name, make in self.suite.collaborators.get(sort, {}).items():
            collaborators[name] = self.invoke(make, (), collaborators)
        return collaborators

    def invoke(
        self, function: Callable[..., Any], reals: Sequence[Any], collaborators: dict[str, Any]
    ) -> Any:
        if collaborators:
            code = function.__code__
            reals = [
                *reals,
                *map(collaborators.get, code.co_varnames[len(reals) : code.co_argcount]),
            ]
        result = function(*reals)
        if type(result) is CoroutineType and function.__code__ is result.cr_code:
            if self.loop is None:
                import asyncio

                self.loop = asyncio.Runner()
            return self.loop.run(result)
        return result

    def close(self) -> None:
        """Clean up every object, the newest first."""
        failures = []
        for subject, real in reversed(self.made if self.suite.cleanups else []):
            if cleanup := self.suite.cleanups.get(subject.sort):
                try:
                    self.invoke(cleanup, [real], subject.collaborators)
                except Exception as failure:
                    failures += [failure] * (real is subject.real)  # A spent object may object.
        if self.loop:
            self.loop.close()
        self.made, self.loop = [], None
        if failures:
            raise failures[0]
