"""Trying what gent has guessed on one small object, so that a wrong guess is not a failing test.

A member with the right name may mean something else, and a class may take no mocks. Only an
answer that cannot be the operation's rules a guess out: a wrong answer is left for the tests.
Every call here is made behind the wall, and where one fails, the guess stands.
"""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import combinations, islice
from numbers import Number
from traceback import walk_tb
from typing import Any, NamedTuple

from gent.binding.extras import is_turned_away, needs_a_trial
from gent.binding.guarding import attempt
from gent.binding.inspection import is_method, member, required_parameters
from gent.binding.model import Bindings, Spelling
from gent.binding.targets import VARIANT, Target
from gent.engine.guards.wall import walled
from gent.engine.methods import CODE_FILE, Code, state_after
from gent.engine.search.insides import insides
from gent.engine.sorts import Mock, Ordered
from gent.language.spec.model import BOOL, INT, Operation, Sort, Spec
from gent.language.spec.sorts import within

# Values to offer in place of mocks. Each list ascends, so it serves an ordered sort too.
KINDS_OF_VALUE = {
    "int": "range(100)",
    "str": "sorted(f'k{n}' for n in range(100))",
    "float": "[n / 4 for n in range(100)]",
    "bytes": "sorted(b'k%d' % n for n in range(100))",
    "tuple": "[(n, n + 2) for n in range(100)]",
}
_REJECTIONS = (TypeError, AttributeError, ValueError, AssertionError)
_CAPACITY = 5  # Every integer that a creator gets. It is more than the object will hold.
_CHANGES = 2
_CONTAINERS = {"list": list, "set": set, "tuple": tuple}


class _Ranked(Ordered):
    def __ge__(self, other: Any) -> Any:
        return self.rank >= other.rank if type(other) is type(self) else NotImplemented


class Rejection(NamedTuple):
    error: Exception
    values: dict[Sort, str]  # What the class takes instead.
    imports: tuple[str, ...]


class _Reading(NamedTuple):
    value: Any
    changed_the_object: bool


Elements = Mapping[Sort, Sequence[Any]]


class Trial:
    """A short history of the main sort: its first creator, then its first other constructor."""

    def __init__(
        self, spec: Spec, target: Target, bindings: Bindings, namespace: dict[str, Any]
    ) -> None:
        self.spec, self.target, self.bindings, self.namespace = spec, target, bindings, namespace
        bound = [
            spelling
            for each in (spec.constructors(spec.main) if spec.main else [])
            if (spelling := bindings.first(each)) and self._can_call(spelling)
        ]
        creators = [each for each in bound if each.operation.changed is None]
        changes = [each for each in bound if each.operation.changed is not None]
        self.history = creators[:1] + changes[:1] * _CHANGES if creators else []
        # An entry's call may wait, or be one that its `requires` forbids.
        if bindings.collaborators or bindings.fixtures or spec.main in spec.machines:
            self.history = []

    def rejection(self) -> Rejection | None:
        """How the class turns mocks away, if it takes values of some plain type in their place."""
        failure = self._failure_with(self._elements)
        if not isinstance(failure, _REJECTIONS):
            return None
        used = dict.fromkeys(s for each in self.history for s in each.operation.arguments)
        mocked = [each for each in used if isinstance(self._elements.get(each, [0])[0], Mock)]
        for count in range(1, len(mocked) + 1):
            for sorts in combinations(mocked, count):
                for kind, values, needed in self._kinds:
                    others = dict.fromkeys(sorts, values[1:])
                    if self._failure_with({**self._elements, **others}) is None:
                        return Rejection(failure, dict.fromkeys(sorts, kind), needed)
        return None

    def rejection_of_extras(self, sort: Sort) -> Exception | None:
        """How the class, which takes mocks, turns away the values that are listed beside them."""
        if sort not in self._elements or self._failure_with(self._elements):
            return None
        extras = eval(self.bindings.pools[sort].code.text, dict(self.namespace))
        values = [*self._elements[sort][:2], *extras]  # The history's last call takes the third.
        failure = self._failure_with({**self._elements, sort: values})
        return failure if isinstance(failure, TypeError | ValueError) else None

    @cached_property
    def _kinds(self) -> list[tuple[str, Sequence[Any], tuple[str, ...]]]:
        """Python for some values, those values, and the imports that it needs.

        After the plain ones come the classes beside this one that are made of a number or two, as
        an interval is.
        """
        kinds: list[Any] = [(each, eval(each), ()) for each in KINDS_OF_VALUE.values()]
        owner: Any = self.target.owners[0]
        package = owner.__module__.partition(".")[0]
        for name, kind in inspect.getmembers(inspect.getmodule(owner), inspect.isclass):
            is_beside = kind.__module__.partition(".")[0] == package and kind is not owner
            count = len(required_parameters(kind)) if is_beside and name == kind.__name__ else 0
            if count in (1, 2) and member(kind, "__eq__"):
                text = f"[{name}({'n' if count == 1 else 'n, n + 2'}) for n in range(100)]"
                with attempt(), walled():
                    values = eval(text, {name: kind})
                    kinds.append((text, values, (f"from {kind.__module__} import {name}",)))
        return kinds

    def misfits(self, operation: Operation) -> dict[str, str]:
        """The members that were guessed for an observer and cannot be it, each with the reason."""
        found = {}
        for spelling in self.bindings.spellings.get(operation, ()):
            name = spelling.code.member
            if name and spelling.guessed and self._can_call(spelling) and not operation.gives_state:
                if reason := self._misfit(spelling, name):
                    found[name] = reason
        return found

    def turning_away(self, spelling: Spelling) -> Exception | None:
        """What shows that the class takes no call of this form, such as a slice."""
        tree = spelling.code.tree
        if not (self.history and needs_a_trial(tree) and self._can_call(spelling)):
            return None
        with attempt(), walled(), self._object(len(self.history), self._elements) as subject:
            try:
                self._call(spelling, subject, self._elements, 1)
            except Exception as failure:
                files = [each.f_code.co_filename for each, _ in walk_tb(failure.__traceback__)]
                inside = [each for each in files if each not in (__file__, CODE_FILE)]
                return failure if is_turned_away(tree, failure, len(inside)) else None
        return None

    def _misfit(self, spelling: Spelling, name: str) -> str | None:
        operation = spelling.operation
        readings = self._readings(spelling)
        values = [each.value for each in readings if each]
        if not values:
            return None
        if any(
            e and e.changed_the_object and not self._is_of(operation, e.value) for e in readings
        ):
            return f"`{name}` changes the object"
        if operation.result == INT and self._stands_still(operation, readings):
            return f"`{name}` is {values[0]} whatever the object holds"
        if operation.result == BOOL or any(self._is_of(operation, each) for each in values):
            return None
        # A method that gives nothing, or an unused slot of a table, is more likely wrong.
        is_called = is_method(member(self.target.owners[0], name))
        odd = [e for e in values if e is not None and not (is_called and isinstance(e, Number))]
        if odd and operation.result.kind in ("int", "parameter"):
            return f"`{name}` gives a value of type `{type(odd[0]).__name__}`"
        return None

    @cached_property
    def _elements(self) -> Elements:
        """A few values for each parameter sort that needs no more than equality and order."""
        found = {}
        for sort in self.spec.sorts_of_kind("parameter"):
            own = [e for e in self.spec.operations if e.of_parameter and sort in e.arguments]
            pool = self.bindings.pools.get(sort)
            if pool and pool.replaces_mocks:
                with attempt():  # The last ones, since the first may look like indexes.
                    found[sort] = list(eval(pool.code.text, {"islice": islice} | self.namespace))
                    found[sort] = found[sort][-_CHANGES - 1 :]
            elif not own or [e.name for e in own] == ["geq"]:
                found[sort] = [(_Ranked if own else Mock)(rank) for rank in range(_CHANGES + 1)]
        return found

    def _can_call(self, spelling: Spelling) -> bool:
        known = (INT, BOOL, self.spec.main, *self._elements)
        sorts = spelling.operation.arguments
        sorts = tuple(e for sort in sorts for e in within(sort) if not e.parts)
        return all(e in known for e in sorts) and not (spelling.code.awaits or spelling.gives)

    def _is_of(self, operation: Operation, value: Any) -> bool:
        if operation.result == BOOL:
            return isinstance(value, bool)
        if operation.result == INT:
            return isinstance(value, Number) or hasattr(value, "__index__")
        with suppress(Exception):
            return value in self._elements[operation.result]
        return True

    def _arguments(self, operation: Operation, subject: Any, element: Callable[[Sort], Any]) -> Any:
        plain = {self.spec.main: subject, INT: _CAPACITY if subject is None else 1, BOOL: True}

        def value(sort: Sort) -> Any:
            if not sort.parts:
                return plain[sort] if sort in plain else element(sort)
            parts = [value(each) for each in sort.parts]
            if sort.kind == "optional":
                return parts[0]
            return dict([parts]) if sort.kind == "dict" else _CONTAINERS[sort.kind](parts)

        return [value(each) for each in operation.arguments]

    def _call(self, spelling: Spelling, subject: Any, elements: Elements, turn: int) -> Any:
        text = spelling.code.text.replace(VARIANT, self.target.expressions[0])
        code = Code(tuple(each.name for each in spelling.parameters), text)
        arguments = self._arguments(
            spelling.operation, subject, lambda sort: elements[sort][turn % len(elements[sort])]
        )
        return code.compile(self.namespace, (), awaits=False)(*arguments)

    @contextmanager
    def _object(self, calls: int, elements: Elements) -> Iterator[Any]:
        subject = self._call(self.history[0], None, elements, 0)
        try:
            for turn, spelling in enumerate(self.history[1:calls], start=1):
                result = self._call(spelling, subject, elements, turn)
                if spelling.style != "does":
                    is_new = spelling.style in ("is", "gives")
                    subject = result if is_new else state_after(subject, result)
            yield subject
        finally:
            self.bindings.clean_up(self.spec.main, subject, self.namespace)

    def _failure_with(self, elements: Elements) -> BaseException | None:
        if not self.history:
            return None
        with attempt(), walled():
            try:
                with self._object(len(self.history), elements):
                    return None
            except Exception as failure:
                return failure
        return RuntimeError("it was stopped")

    def _readings(self, spelling: Spelling) -> list[_Reading | None]:
        """One after each call of the history. None where the class raised."""
        readings: list[_Reading | None] = [None] * len(self.history)
        for at in range(len(self.history)):
            with attempt(), walled(), self._object(at + 1, self._elements) as subject:
                before = insides(subject).fingerprint
                value = self._call(spelling, subject, self._elements, 1)
                readings[at] = _Reading(value, insides(subject).fingerprint != before)
        return readings

    def _stands_still(self, operation: Operation, readings: Sequence[_Reading | None]) -> bool:
        """Whether it is one number throughout, wrong from the start, where the spec's changes."""
        values = [each.value for each in readings if each and type(each.value) is int]
        if len(values) < max(len(readings), 2) or len(set(values)) > 1 or not values[0]:
            return False
        from gent.analysis.model.evaluator import Evaluator
        from gent.analysis.witness.algebra import choose_algebra
        from gent.language.spec.rules import read_rules

        algebra = choose_algebra(self.spec, self.bindings.given)
        evaluator, state, expected = Evaluator(self.spec, read_rules(self.spec), algebra), None, []
        with suppress(Exception):  # The history may leave a domain.
            for turn, spelling in enumerate(self.history):
                arguments = self._arguments(spelling.operation, state, lambda _, at=turn: at)  # type: ignore[misc]
                state = evaluator.apply(spelling.operation, *arguments)
                arguments = self._arguments(operation, state, lambda _: 1)
                expected.append(evaluator.apply(operation, *arguments))
        known = all(type(each) is int for each in expected)
        return known and len(set(expected)) > 1 and expected[0] != values[0]
