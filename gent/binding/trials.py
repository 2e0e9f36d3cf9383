"""Trying what gent has guessed on one small object, so that a wrong guess is not a failing test.

A class may take no mocks, or no call of some form. Every call here is made behind the wall.
"""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import combinations, islice
from traceback import walk_tb
from typing import Any, NamedTuple

from gent.binding.extras import is_turned_away, needs_a_trial
from gent.binding.guarding import attempt
from gent.binding.inspection import member, required_parameters
from gent.binding.model import Bindings, Spelling
from gent.binding.targets import VARIANT, Target
from gent.engine.guards.wall import walled
from gent.engine.methods import CODE_FILE, Code, state_after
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
            if (spelling := bindings.first(each)) and self.can_call(spelling)
        ]
        creators = [each for each in bound if each.operation.changed is None]
        changes = [each for each in bound if each.operation.changed is not None]
        self.history = creators[:1] + changes[:1] * _CHANGES if creators else []
        # An entry's call may wait, or be one that its `requires` forbids.
        if bindings.collaborators or bindings.fixtures or spec.main in spec.machines:
            self.history = []

    def rejection(self) -> Rejection | None:
        """How the class turns mocks away, if it takes values of some plain type in their place."""
        failure = self._failure_with(self.elements)
        if not isinstance(failure, _REJECTIONS):
            return None
        used = dict.fromkeys(s for each in self.history for s in each.operation.arguments)
        mocked = [each for each in used if isinstance(self.elements.get(each, [0])[0], Mock)]
        for count in range(1, len(mocked) + 1):
            for sorts in combinations(mocked, count):
                for kind, values, needed in self._kinds:
                    others = dict.fromkeys(sorts, values[1:])
                    if self._failure_with({**self.elements, **others}) is None:
                        return Rejection(failure, dict.fromkeys(sorts, kind), needed)
        return None

    def rejection_of_extras(self, sort: Sort) -> Exception | None:
        """How the class, which takes mocks, turns away the values that are listed beside them."""
        if sort not in self.elements or self._failure_with(self.elements):
            return None
        extras = eval(self.bindings.pools[sort].code.text, dict(self.namespace))
        values = [*self.elements[sort][:2], *extras]  # The history's last call takes the third.
        failure = self._failure_with({**self.elements, sort: values})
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

    def turning_away(self, spelling: Spelling) -> Exception | None:
        """What shows that the class takes no call of this form, such as a slice."""
        tree = spelling.code.tree
        if not (self.history and needs_a_trial(tree) and self.can_call(spelling)):
            return None
        with attempt(), walled(), self.object_after(len(self.history), self.elements) as subject:
            try:
                self.call(spelling, subject, self.elements, 1)
            except Exception as failure:
                files = [each.f_code.co_filename for each, _ in walk_tb(failure.__traceback__)]
                inside = [each for each in files if each not in (__file__, CODE_FILE)]
                return failure if is_turned_away(tree, failure, len(inside)) else None
        return None

    @cached_property
    def elements(self) -> Elements:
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

    def can_call(self, spelling: Spelling) -> bool:
        known = (INT, BOOL, self.spec.main, *self.elements)
        sorts = spelling.operation.arguments
        sorts = tuple(e for sort in sorts for e in within(sort) if not e.parts)
        return all(e in known for e in sorts) and not (spelling.code.awaits or spelling.gives)

    def arguments(self, operation: Operation, subject: Any, element: Callable[[Sort], Any]) -> Any:
        plain = {self.spec.main: subject, INT: _CAPACITY if subject is None else 1, BOOL: True}

        def value(sort: Sort) -> Any:
            if not sort.parts:
                return plain[sort] if sort in plain else element(sort)
            parts = [value(each) for each in sort.parts]
            if sort.kind == "optional":
                return parts[0]
            return dict([parts]) if sort.kind == "dict" else _CONTAINERS[sort.kind](parts)

        return [value(each) for each in operation.arguments]

    def call(self, spelling: Spelling, subject: Any, elements: Elements, turn: int) -> Any:
        text = spelling.code.text.replace(VARIANT, self.target.expressions[0])
        code = Code(tuple(each.name for each in spelling.parameters), text)
        arguments = self.arguments(
            spelling.operation, subject, lambda sort: elements[sort][turn % len(elements[sort])]
        )
        return code.compile(self.namespace, (), awaits=False)(*arguments)

    @contextmanager
    def object_after(self, calls: int, elements: Elements) -> Iterator[Any]:
        subject = self.call(self.history[0], None, elements, 0)
        try:
            for turn, spelling in enumerate(self.history[1:calls], start=1):
                result = self.call(spelling, subject, elements, turn)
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
                with self.object_after(len(self.history), elements):
                    return None
            except Exception as failure:
                return failure
        return RuntimeError("it was stopped")
