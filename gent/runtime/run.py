from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

from gent.engine.model.terms import ABSENT, Open, Term, Undefined, attempt
from gent.runtime.bindings import Method, Suite, state_after
from gent.runtime.calls import Action, Caller, Mismatch, Refused, Subject


class Run(Caller):
    """Makes calls on the class and on the model side by side, and compares them."""

    def __init__(self, suite: Suite, judge: Callable[["Run", Subject], None]) -> None:
        super().__init__(suite)
        self.model, self.judge = suite.model, judge
        self.readable: list[Subject] = []  # The objects that may be asked for an open value.
        self.reading: Method | None = None
        self.recent: list[tuple[str, Any]] = []  # The latest arguments, with their sorts.
        self.too_costly: dict[str, int] = {}  # From which size on an observer is left unread.
        self.turn = 0  # Counts observations, to vary their arguments.
        self.mark = 0  # Where in the log the check in progress began.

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


def one_action(check: Callable[..., None]) -> Callable[..., None]:
    """Logs a check that makes calls of its own as one action, to be replayed as a whole."""

    @wraps(check)
    def logged(run: Run, *subjects: Subject) -> None:
        run.log.append(Action(logged, subjects, run.nested > 0))
        run.nested += 1
        try:
            check(run, *subjects)
        finally:
            run.nested -= 1

    return logged
