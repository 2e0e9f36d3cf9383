from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from types import CoroutineType
from typing import Any

from gent.runtime.bindings import Method, Suite, state_after
from gent.runtime.terms import ABSENT, Open, Term, Undefined, attempt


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


class Run:
    """Makes calls on the class and on the model side by side, and compares them."""

    def __init__(self, suite: Suite, judge: Callable[["Run", Subject], None]) -> None:
        self.suite, self.model, self.judge = suite, suite.model, judge
        self.log: list[Action] = []
        self.made: list[tuple[Subject, Any]] = []
        self.functions = Subject(None, "", None)  # Holds the choices of calls on no object.
        self.readable: list[Subject] = []
        self.recent: list[tuple[str, Any]] = []
        self.too_costly: dict[str, int] = {}  # From which size on an observer is left unread.
        self.reading: Method | None = None
        self.loop: Any = None
        self.nested = self.checks = self.turn = self.mark = 0

    def perform(self, method: Method, args: Sequence[Any], trusted: bool = False) -> Any:
        """Make one call. The result is a Subject, a Python value, or None if there is none."""
        signature, model, values = method.signature, self.model, method.values(args)
        subject = self.functions if method.at is None else args[method.at]
        if len(method.objects) > 1 and len(objects := {args[at]: 0 for at in method.objects}) > 1:
            self.focus_on_several(subject, list(objects))
        elif model.facts is not subject.facts:
            self.focus([subject], subject.facts)
        self.reading = method
        try:
            if trusted and signature.constructor and not signature.rules:
                expected = model.term(signature.name, *values)
            else:
                expected = signature.value(*values)
        except Undefined:
            return None if method.unchecked else self.refuse(method, args, values)
        except Open:
            return None
        if signature.result in self.suite.objects:
            return self.change(method, args, values, subject, expected)
        if facts := model.facts:
            if (signature.name, values) in facts:  # A choice is read only once.
                return self.suite.real(signature.result, expected)
            if (signature.name, values) in model.tentative:
                facts[signature.name, values] = expected
        actual = self.call(method, args, values, subject.collaborators)
        self.compare(actual, signature.result, expected, signature.rules)
        return actual

    def focus(self, readable: list[Subject], facts: dict[Any, Any]) -> None:
        self.readable = readable
        self.model.believe(facts, self.ask)

    def focus_on_several(self, subject: Subject, objects: list[Subject]) -> None:
        """Facts are kept by state, and objects with a common past may have chosen differently."""
        own = {key: value for key, value in subject.facts.items() if subject.state in key[1]}
        apart = self.are_apart(objects)
        self.focus(objects if apart else [], own if apart else {})

    def are_apart(self, objects: list[Subject]) -> bool:
        """Whether none is in a state that another is in, or has been in."""
        states = [each.state for each in objects]
        earlier = {part for _, part in self.model.parts(*states)}
        return len(set(states)) == len(states) and earlier.isdisjoint(states)

    def ask(self, name: str, values: tuple[Any, ...]) -> Any:
        """Read from the class a value that the axioms leave open."""
        methods = self.suite.methods.get(name)
        if not methods or methods[0].signature.result in self.suite.objects:
            return None
        method = self.reading if self.reading in methods else methods[0]
        assert method is not None
        by_state = {each.state: each for each in self.readable}
        pairs = list(zip(method.signature.arguments, values, strict=True))
        args: list[Any] = [
            by_state.get(each) if sort in self.suite.objects else each for sort, each in pairs
        ]
        if None in args or any(s in self.suite.elements and v == ABSENT for s, v in pairs):
            return None
        collaborators = {} if method.at is None else args[method.at].collaborators
        try:
            actual = self.call(method, args, values, collaborators)
        except Refused:
            return None
        self.recent += [pair for pair in pairs if pair[0] not in self.suite.objects]
        return self.accept(name, values, actual, "")

    def accept(self, name: str, values: tuple[Any, ...], actual: Any, part: str) -> Any:
        sort = self.model.signatures[name].result
        value = self.suite.abstract(sort, actual)
        if value is None:
            message = f"gave {actual!r}, which is no {sort} that it could have"
            raise Mismatch(message, f"assert {{call}}{part} != {actual!r}")
        self.checks += 1
        self.log[-1].chosen = f"{part} != {self.show(sort, value)}"
        self.model.facts[name, values] = value
        self.model.tentative.clear()
        self.recent.append((sort, value))
        return value

    def compare(self, actual: Any, sort: str, expected: Any, rules: Any, part: str = "") -> None:
        self.checks += 1
        if sort == "bool":
            if bool(actual) is expected:
                return
        elif actual == (expected if sort == "int" else self.suite.real(sort, expected)):
            return
        wanted = self.show(sort, expected)
        check = f"assert {{call}}{part} == {wanted}"
        if sort == "bool":
            check = f"assert {'' if expected else 'not '}{{call}}{part}"
        raise Mismatch(
            f"gave {actual!r}{f' at {part}' * bool(part)}, expected {wanted}",
            check,
            rules and rules.__doc__,
        )

    def show(self, sort: str, value: Any) -> str:
        real = self.suite.real(sort, value)
        if sort in self.suite.elements and type(real) not in (str, bytes, int, type(None)):
            return f"{self.suite.elements[sort].label}[{value}]"
        return f"{type(real).__qualname__}.{real.name}" if hasattr(real, "name") else repr(real)

    def change(
        self, method: Method, args: Sequence[Any], values: Any, subject: Subject, state: Term
    ) -> Subject:
        sort = method.signature.result
        collaborators = self.collaborators_for(sort, subject)
        for _, term in method.returns:
            attempt(term, *values)  # Choices that it depends on must be read before the change.
        result = self.call(method, args, values, collaborators)
        action = self.log[-1]
        if method.returns:
            self.check_returned(method, values, subject, result)
            state = attempt(method.signature.value, *values) or state
        elif method.refuses and method.style != "is" and method.is_refusal(result):
            raise Mismatch(f"was refused with {result!r}", f"assert {{call}} != {result!r}")
        if method.gives:
            result = self.invoke(method.gives, method.reals(args), collaborators)
        if method.style == "either":
            result = state_after(subject.real, result)
        facts = subject.facts
        if facts and any(args[at] is not subject for at in method.objects):
            facts = {}
        if method.style == "is" or (method.style == "either" and result is not subject.real):
            origin = subject if subject.sort == sort else None
            subject = Subject(result, sort, subject.state, collaborators, origin=origin)
            self.made.append((subject, result))
        elif method.style == "gives":
            subject.real = result
            self.made.append((subject, result))
        if facts:
            # An object that comes back to a state may choose differently there.
            facts = {key: value for key, value in facts.items() if state not in key[1]}
        has_grown = facts and any(part is subject.state for part in state)
        subject.last = (method.signature, values, facts)
        subject.state, subject.facts = state, dict(facts) if has_grown else {}
        action.result = subject
        return subject

    def check_returned(self, method: Method, values: Any, subject: Subject, result: Any) -> None:
        action, several = self.log[-1], len(method.returns) > 1
        if several and not (isinstance(result, tuple) and len(result) == len(method.returns)):
            message = f"gave {result!r}, expected a tuple of {len(method.returns)}"
            raise Mismatch(message, f"assert {{call}} != {result!r}")
        self.focus([], self.model.facts)  # The object has moved on, so it cannot be asked any more.
        for index, (sort, term) in enumerate(method.returns):
            actual, part = (result[index], f"[{index}]") if several else (result, "")
            try:
                self.compare(actual, sort, term(*values), method.function, part)
            except Open as doubt:
                choice = doubt.args and not isinstance(doubt, Undefined)
                if choice and self.model.signatures[doubt.args[0]].result == sort:
                    self.accept(doubt.args[0], doubt.args[1], actual, part)
                    if attempt(term, *values) != self.model.facts[doubt.args]:
                        # The open call was only a part of the term.
                        del self.model.facts[doubt.args]
                        self.model.tentative.clear()
        if action.chosen:
            self.judge(self, subject)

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
