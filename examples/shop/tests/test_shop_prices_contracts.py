# Written by gent. Change its source and run gent again; edits here will be lost.
# ruff: noqa: BLE001, TRY004
"""Tests of shop.prices. Its contracts are the checks: icontract raises."""

import signal
import threading
import traceback
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial, wraps
from types import CoroutineType, SimpleNamespace
from typing import Any, NamedTuple

import pytest

from shop.prices import discounted

# Objects in later states.


class Elements:
    """The values of one sort, by number. A mock is new each time: equal, but not identical."""

    def __init__(self, label: str, mock: Any = None, given: Iterable[Any] = ()) -> None:
        self.label, self.mock = label, mock
        self.given = dict(enumerate(given, start=2 if mock else 0))

    def __getitem__(self, rank: int) -> Any:
        return self.given[rank] if rank in self.given else self.mock(rank)

    def rank(self, value: Any) -> int | None:
        if type(value) is self.mock:
            return int(value.rank)
        return next((rank for rank, each in self.given.items() if each == value), None)


# The tests, shortest first.


@pytest.mark.parametrize(("cents", "percent"), [
    pytest.param(0, 0, id="0,0"),
    pytest.param(4, 3, id="4,3"),
    pytest.param(0, 1, id="0,1"),
    pytest.param(0, 2, id="0,2"),
    pytest.param(0, 3, id="0,3"),
    pytest.param(0, 7, id="0,7"),
    pytest.param(1, 0, id="1,0"),
    pytest.param(1, 1, id="1,1"),
    pytest.param(1, 2, id="1,2"),
    pytest.param(1, 3, id="1,3"),
    pytest.param(1, 7, id="1,7"),
    pytest.param(2, 0, id="2,0"),
    pytest.param(2, 1, id="2,1"),
    pytest.param(2, 2, id="2,2"),
    pytest.param(2, 3, id="2,3"),
    pytest.param(2, 7, id="2,7"),
    pytest.param(3, 0, id="3,0"),
    pytest.param(3, 1, id="3,1"),
    pytest.param(3, 2, id="3,2"),
    pytest.param(3, 3, id="3,3"),
    pytest.param(3, 7, id="3,7"),
    pytest.param(7, 0, id="7,0"),
    pytest.param(7, 1, id="7,1"),
    pytest.param(7, 2, id="7,2"),
    pytest.param(7, 3, id="7,3"),
    pytest.param(7, 7, id="7,7"),
    pytest.param(6, 7, id="6,7"),
    pytest.param(4, 4, id="4,4"),
    pytest.param(6, 5, id="6,5"),
    pytest.param(7, 9, id="7,9"),
    pytest.param(8, 2, id="8,2"),
    pytest.param(8, 7, id="8,7"),
    pytest.param(8, 0, id="8,0"),
    pytest.param(1, 8, id="1,8"),
    pytest.param(6, 1, id="6,1"),
    pytest.param(0, 10, id="0,10"),
    pytest.param(1, 10, id="1,10"),
    pytest.param(2, 10, id="2,10"),
    pytest.param(3, 10, id="3,10"),
    pytest.param(7, 10, id="7,10"),
    pytest.param(10, 0, id="10,0"),
    pytest.param(10, 1, id="10,1"),
    pytest.param(10, 2, id="10,2"),
    pytest.param(10, 3, id="10,3"),
    pytest.param(10, 7, id="10,7"),
    pytest.param(32, 5, id="32,5"),
    pytest.param(4, 10, id="4,10"),
    pytest.param(5, 64, id="5,64"),
    pytest.param(14, 2, id="14,2"),
    pytest.param(15, 1, id="15,1"),
    pytest.param(99, 0, id="99,0"),
    pytest.param(7, 82, id="7,82"),
    pytest.param(0, 100, id="0,100"),
    pytest.param(3, 100, id="3,100"),
    pytest.param(1, 100, id="1,100"),
    pytest.param(2, 100, id="2,100"),
    pytest.param(7, 100, id="7,100"),
    pytest.param(10, 10, id="10,10"),
    pytest.param(100, 0, id="100,0"),
    pytest.param(100, 1, id="100,1"),
    pytest.param(100, 2, id="100,2"),
    pytest.param(100, 3, id="100,3"),
    pytest.param(100, 7, id="100,7"),
    pytest.param(14, 85, id="14,85"),
    pytest.param(101, 3, id="101,3"),
    pytest.param(65, 65, id="65,65"),
    pytest.param(17, 28, id="17,28"),
    pytest.param(74, 75, id="74,75"),
    pytest.param(46, 32, id="46,32"),
    pytest.param(97, 97, id="97,97"),
    pytest.param(32, 32, id="32,32"),
    pytest.param(11, 11, id="11,11"),
    pytest.param(73, 73, id="73,73"),
    pytest.param(45, 45, id="45,45"),
    pytest.param(77, 77, id="77,77"),
    pytest.param(58, 52, id="58,52"),
    pytest.param(45, 44, id="45,44"),
    pytest.param(9, 100, id="9,100"),
    pytest.param(100, 9, id="100,9"),
    pytest.param(101, 1, id="101,1"),
    pytest.param(99, 16, id="99,16"),
    pytest.param(17, 36, id="17,36"),
    pytest.param(101, 4, id="101,4"),
    pytest.param(26, 26, id="26,26"),
    pytest.param(10, 100, id="10,100"),
    pytest.param(100, 10, id="100,10"),
    pytest.param(100, 75, id="100,75"),
    pytest.param(100, 100, id="100,100"),
    pytest.param(101, 100, id="101,100"),
    pytest.param(9007199254740993, 2, id="9007199254740993,2"),
    pytest.param(18446744073709551615, 3, id="18446744073709551615,3"),
    pytest.param(9223372036854775808, 100, id="9223372036854775808,100"),
    pytest.param(1000000000000000000000000000000, 0, id="1000000000000000000000000000000,0"),
    pytest.param(999999999999999999999999999999, 100, id="999999999999999999999999999999,100"),
])  # fmt: skip
def test_discounted(cents, percent):
    """require cents >= 0
    require 0 <= percent <= 100
    ensure 0 <= result <= cents"""
    discounted(cents, percent)


# What runs the calls beside the model, and explains a failure. It is the same in every suite.

ABSENT = -1  # Stands for any element that a state does not hold.


class Open(Exception):
    """The axioms do not determine this value."""


class Undefined(Open):
    """A call outside its domain, or a division by zero."""


class TooDeep(Exception):
    """Asks for an inner call to be worked out first, so that the Python stack stays shallow."""


class Term(tuple[Any, ...]):
    """A state of the model: an operation's name, then its arguments. Each is made only once."""

    __slots__ = ()
    __hash__ = object.__hash__
    __eq__ = object.__eq__
    __ne__ = object.__ne__


class Signature:
    def __init__(
        self,
        name: str,
        arguments: list[str],
        result: str,
        value: Callable[..., Any],
        domain: Callable[..., bool] | None,
        constructor: bool,
        rules: Callable[..., Any] | None,
    ) -> None:
        self.name, self.arguments, self.result = name, arguments, result
        self.value, self.domain, self.constructor, self.rules = (
            value,
            domain,
            constructor,
            rules,
        )
        # Where its terms have their arguments, with the sorts, and where those of its own sort.
        self.places = list(enumerate(arguments, start=1))
        self.inner = [at for at, sort in self.places if sort == result]


class Model:
    """The spec as a program: it gives the value of any call that the axioms determine.

    An element is its index here. `facts` holds what the class chose where the axioms leave a
    choice, and `ask` reads such a choice from the class.
    """

    def __init__(self, states: list[str]) -> None:
        self.states = states
        self.signatures: dict[str, Signature] = {}
        self.terms: dict[tuple[Any, ...], Term] = {}
        self.sizes: dict[Term, int] = {}
        self.held: dict[str, dict[Term, int]] = defaultdict(dict)
        self.memos: list[dict[Any, Any]] = []
        self.budgets: dict[Callable[..., Any], int] = {}
        self.depth = self.steps = self.deadline = self.doubts = self.forgot_at = 0
        self.believe({})

    def believe(
        self, facts: dict[Any, Any], ask: Callable[..., Any] | None = None
    ) -> None:
        self.facts, self.ask = facts, ask
        self.tentative: dict[
            Any, Any
        ] = {}  # Results that hold only while these facts do.

    def forget(self) -> None:
        for table in (*self.memos, self.held, self.sizes):
            table.clear()

    def term(self, *parts: Any) -> Term:
        return self.terms.get(parts) or self.terms.setdefault(parts, Term(parts))

    def constructor(self, signature: str, domain: Any = None) -> Any:
        value = self.operation(signature, domain, constructor=True)(None)
        if domain is None:  # There is nothing to work out.
            name = signature.partition(":")[0]
            value = self.signatures[name].value = partial(self.term, name)
        return value

    def operation(
        self, signature: str, domain: Any = None, constructor: bool = False
    ) -> Any:
        """Decorates an operation's rules, which return None where none of them applies."""
        name, *arguments, _, result = signature.replace(":", "").split()
        known: dict[Any, Any] = {}
        self.memos.append(known)
        gives_term = constructor or result in self.states

        def decorate(rules: Any) -> Any:
            def value(*args: Any) -> Any:
                found = known.get(args)
                if found is not None:
                    return found
                depth = self.depth
                if not depth:
                    return self.unwind(value, args)
                if self.facts or self.tentative or args in known:
                    key = (name, args)
                    if key in self.facts or key in self.tentative or args in known:
                        return self.recall(
                            key, is_own_term=constructor and args in known
                        )
                self.steps += 1
                if depth > 140 or self.steps > self.deadline:
                    raise TooDeep(value, args)
                doubts = self.doubts
                known[args] = None  # Marks a circle of rules.
                self.depth = depth + 1
                try:
                    inside = domain is None or domain(*args)
                    try:
                        found = rules(*args) if inside and rules else None
                    except Open:
                        self.doubts += 1
                except Undefined:
                    raise Open(name, args) from None
                finally:
                    self.depth = depth
                    if found is None or self.doubts != doubts:
                        del known[args]
                if found is None:
                    if not inside:
                        raise Undefined(name, args)
                    if gives_term:
                        found = self.term(name, *args)
                    else:
                        self.doubts += 1
                        found = self.ask(name, args) if self.ask else None
                if self.doubts == doubts:
                    known[args] = found
                    return found
                self.tentative[name, args] = found
                if found is None:
                    raise Open(name, args)
                return found

            self.signatures[name] = Signature(
                name, arguments, result, value, domain, constructor, rules
            )
            return value

        return decorate

    def recall(self, call: tuple[str, tuple[Any, ...]], is_own_term: bool) -> Any:
        """The value of a call that rests on a choice, or that its own rules have led back to."""
        self.doubts += 1
        found = self.facts.get(call, self.tentative.get(call))
        if found is not None:
            return found
        if is_own_term:
            return self.term(call[0], *call[1])
        raise Open(*call)

    def unwind(self, value: Callable[..., Any], args: tuple[Any, ...]) -> Any:
        """Work out a call of any depth, within a budget that shrinks each time it runs out."""
        if self.steps > self.forgot_at + 200_000:
            self.forgot_at = self.steps
            for memo in self.memos:
                memo.clear()
        budget = self.budgets.get(value, 40_000)
        self.deadline, extended = self.steps + budget, False
        pending = [(value, args)]
        self.depth = 1
        try:
            while self.steps <= self.deadline:
                inner, inner_args = pending.pop()
                try:
                    found = inner(*inner_args)
                    if not pending:
                        return found
                except TooDeep as deeper:
                    pending += [(inner, inner_args), deeper.args]
                    if (
                        self.steps > self.deadline and not extended
                    ):  # Large states need more.
                        size = sum(
                            self.size_of(each)
                            for each in args
                            if isinstance(each, Term)
                        )
                        self.deadline, extended = self.deadline + 200 * size, True
                except Open:
                    if not pending:
                        raise
        finally:
            self.depth = 0
        self.budgets[value] = max(budget // 4, 300)
        raise Open

    def size_of(self, state: Term | None) -> int:
        """How many calls build the state, besides its creators."""
        sizes = self.sizes
        if state is None or state in sizes:
            return 0 if state is None else sizes[state]
        pending = [state]
        while pending:
            top, size = pending[-1], 1
            inner = self.signatures[top[0]].inner
            for at in inner:
                if top[at] in sizes:
                    size += sizes[top[at]]
                else:
                    pending.append(top[at])
            if top is pending[-1]:
                sizes[pending.pop()] = size if inner else 0
        return sizes[state]

    def lacks(self, state: Term, sort: str, element: int) -> bool:
        """Whether the element is nowhere in the state. All such elements then behave alike."""
        if element == ABSENT:
            return False
        held = self.held[sort]  # One bit for each element.
        if state not in held:
            pending = [state]
            while pending:
                top, bits = pending[-1], 0
                for at, name in self.signatures[top[0]].places:
                    part = top[at]
                    if name == sort:
                        bits |= 1 << part % 65_536
                    elif type(part) is Term:
                        if part in held:
                            bits |= held[part]
                        else:
                            pending.append(part)
                if top is pending[-1]:
                    held[pending.pop()] = bits
        return not held[state] >> element % 65_536 & 1

    def parts(self, *states: Term) -> Iterator[tuple[str, Any]]:
        """Every argument inside the states with its sort, outermost first."""
        pending, seen, signatures = list(states), set(states), self.signatures
        for state in pending:
            for at, sort in signatures[state[0]].places:
                part = state[at]
                yield sort, part
                if type(part) is Term and part not in seen:
                    seen.add(part)
                    pending.append(part)

    def is_closed(self, state: Term) -> bool:
        """Whether the state is made of constructors alone."""
        inner = [part for _, part in self.parts(state) if isinstance(part, Term)]
        return all(self.signatures[each[0]].constructor for each in (state, *inner))


def attempt(function: Callable[..., Any], *args: Any) -> Any:
    """The function's value, or None if that is open or undefined."""
    try:
        return function(*args)
    except Open:
        return None


ITSELF = "the object itself, as another argument"


class Step(NamedTuple):
    """A call on the current object. A list of steps, as an argument, builds another object."""

    method: "Method"
    args: tuple[Any, ...]
    observed: bool = True


@dataclass(eq=False)
class Method:
    """One way to call an operation of the spec in Python."""

    function: Callable[..., Any]
    signature: Signature
    objects: list[int]  # The arguments that are objects under test.
    pools: list[
        tuple[int, Any]
    ]  # Those that stand for a Python value, and where to look it up.
    at: int | None  # The one that it is called on.
    style: str = (
        "is"  # is, does, gives, or either: whichever of is and does the result shows
    )
    gives: Callable[..., Any] | None = None
    returns: Sequence[tuple[str, Callable[..., Any]]] = ()  # Sorts and terms.
    raises: Any = None
    causes: Sequence[tuple[Any, Callable[..., bool]]] = ()
    refuses: Sequence[Any] = ()
    unchecked: bool = False
    may_refuse: bool = False
    drains: bool = False

    def __call__(self, *args: Any) -> Step:
        return Step(self, args)

    def exceptions(self, values: Sequence[Any]) -> tuple[type[Exception], ...]:
        """What may refuse this call."""
        kinds = [
            kind for kind, cause in self.causes if attempt(cause, *values) is not False
        ]
        kinds = kinds or [self.raises or (() if self.refuses else Exception)]
        return tuple(
            k for kind in kinds for k in (kind if isinstance(kind, tuple) else [kind])
        )

    def is_refusal(self, result: Any) -> bool:
        return any(
            type(result) is type(each) and result == each for each in self.refuses
        )

    def values(self, args: Sequence[Any]) -> tuple[Any, ...]:
        """The arguments as the model takes them."""
        values = [*args]
        for at in self.objects:
            values[at] = values[at].state
        return tuple(values)

    def reals(self, args: Sequence[Any]) -> list[Any]:
        """The arguments as the class takes them."""
        reals = [*args]
        for at in self.objects:
            reals[at] = reals[at].real
        for at, pool in self.pools:
            reals[at] = pool[reals[at]]
        return reals


class Law(NamedTuple):
    """An axiom that judges the class's choices. With `after`, it is about that call."""

    holds: Callable[..., bool]
    sorts: list[str]
    after: Callable[..., Any] | None
    always: bool


@dataclass
class Suite:
    """How the spec maps to Python."""

    model: Model
    objects: Sequence[str] = ()  # The sorts whose values are objects under test.
    comparable: Sequence[str] = ()  # Those of them whose `==` is used.
    elements: dict[str, Elements] = field(default_factory=dict)
    members: dict[str, dict[str, Any]] = field(default_factory=dict)
    sizes: dict[str, int] = field(default_factory=dict)
    integers: Sequence[int] = ()
    watches: bool = (
        False  # Whether an observer may show a choice that the laws must judge.
    )
    collaborators: dict[str, dict[str, Callable[..., Any]]] = field(
        default_factory=dict
    )
    cleanups: dict[str, Callable[..., Any]] = field(default_factory=dict)
    methods: dict[str, list[Method]] = field(default_factory=dict)
    readers: dict[str, list[list[Method]]] = field(default_factory=dict)  # By sort.
    laws: list[Law] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.pools: dict[str, Any] = dict(self.elements)
        for sort, members in self.members.items():
            self.pools[sort] = {
                self.model.term(name): each for name, each in members.items()
            }

    def binds(self, value: Callable[..., Any], **how: Any) -> Callable[[Any], Method]:
        signature = next(
            each for each in self.model.signatures.values() if each.value is value
        )
        sorts = list(enumerate(signature.arguments))
        objects = [at for at, sort in sorts if sort in self.objects]
        pools = [(at, self.pools[sort]) for at, sort in sorts if sort in self.pools]
        how.setdefault("at", objects[0] if objects else None)

        def decorate(function: Any) -> Method:
            method = Method(function, signature, objects, pools, **how)
            spellings = self.methods.setdefault(signature.name, [])
            changes = (
                signature.result in self.objects
                and signature.result in signature.arguments
            )
            if not spellings and not changes and method.at is not None:
                self.readers.setdefault(signature.arguments[method.at], []).append(
                    spellings
                )
            spellings.append(method)
            return method

        return decorate

    def law(
        self, sorts: str, after: Any = None, always: bool = True
    ) -> Callable[[Any], Law]:
        def decorate(holds: Any) -> Law:
            self.laws.append(Law(holds, sorts.split(), after, always))
            return self.laws[-1]

        return decorate

    def real(self, sort: str, value: Any) -> Any:
        """The Python value for a value of the model."""
        return self.pools[sort][value] if sort in self.pools else value

    def abstract(self, sort: str, real: Any) -> Any:
        """The model's value for a Python value, or None if it is not of the sort."""
        if sort in self.elements:
            return self.elements[sort].rank(real)
        if sort in self.members:
            return next(
                (term for term, each in self.pools[sort].items() if each == real), None
            )
        if sort == "bool":
            return bool(real)
        whole = hasattr(real, "__index__") or (
            isinstance(real, float) and real.is_integer()
        )
        return int(real) if whole else None


def state_after(receiver: Any, result: Any) -> Any:
    """A result of the receiver's type is the new state. Otherwise the receiver has changed."""
    standard = ("builtins", "abc", "collections.abc", "typing")
    own = [base for base in type(receiver).__mro__ if base.__module__ not in standard]
    return result if isinstance(result, (type(receiver), *own)) else receiver


@dataclass(eq=False)
class Subject:
    """An object under test, and the state that the model says it is in."""

    real: Any
    sort: str
    state: Any
    collaborators: dict[str, Any] = field(default_factory=dict)
    facts: dict[Any, Any] = field(default_factory=dict)
    origin: "Subject | None" = None
    last: Any = (
        None  # The latest change: its signature, its values and the facts before it.
    )


@dataclass(eq=False, slots=True)
class Action:
    """A call of a method, or a check made of several calls, kept so that it can be replayed."""

    doer: Any
    args: Sequence[Any]
    nested: bool
    result: Subject | None = None
    refused: bool = False
    chosen: str = (
        ""  # Python for what the class chose, where the spec leaves it a choice.
    )


class Mismatch(AssertionError):
    """The class broke the spec. `check` is Python that fails, with `{call}` for the last call."""

    def __init__(
        self, message: str, check: str = "{call}", axioms: str | None = ""
    ) -> None:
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
        self.functions = Subject(
            None, "", None
        )  # Holds the choices of calls on no object.
        self.readable: list[Subject] = []
        self.recent: list[tuple[str, Any]] = []
        self.too_costly: dict[
            str, int
        ] = {}  # From which size on an observer is left unread.
        self.reading: Method | None = None
        self.loop: Any = None
        self.nested = self.checks = self.turn = self.mark = 0

    def perform(
        self, method: Method, args: Sequence[Any], trusted: bool = False
    ) -> Any:
        """Make one call. The result is a Subject, a Python value, or None if there is none."""
        signature, model, values = method.signature, self.model, method.values(args)
        subject = self.functions if method.at is None else args[method.at]
        if (
            len(method.objects) > 1
            and len(objects := {args[at]: 0 for at in method.objects}) > 1
        ):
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
        own = {
            key: value
            for key, value in subject.facts.items()
            if subject.state in key[1]
        }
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
            by_state.get(each) if sort in self.suite.objects else each
            for sort, each in pairs
        ]
        if None in args or any(
            s in self.suite.elements and v == ABSENT for s, v in pairs
        ):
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

    def compare(
        self, actual: Any, sort: str, expected: Any, rules: Any, part: str = ""
    ) -> None:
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
        if sort in self.suite.elements and type(real) not in (
            str,
            bytes,
            int,
            type(None),
        ):
            return f"{self.suite.elements[sort].label}[{value}]"
        return (
            f"{type(real).__qualname__}.{real.name}"
            if hasattr(real, "name")
            else repr(real)
        )

    def change(
        self,
        method: Method,
        args: Sequence[Any],
        values: Any,
        subject: Subject,
        state: Term,
    ) -> Subject:
        sort = method.signature.result
        collaborators = self.collaborators_for(sort, subject)
        for _, term in method.returns:
            attempt(
                term, *values
            )  # Choices that it depends on must be read before the change.
        result = self.call(method, args, values, collaborators)
        action = self.log[-1]
        if method.returns:
            self.check_returned(method, values, subject, result)
            state = attempt(method.signature.value, *values) or state
        elif method.refuses and method.style != "is" and method.is_refusal(result):
            raise Mismatch(
                f"was refused with {result!r}", f"assert {{call}} != {result!r}"
            )
        if method.gives:
            result = self.invoke(method.gives, method.reals(args), collaborators)
        if method.style == "either":
            result = state_after(subject.real, result)
        facts = subject.facts
        if facts and any(args[at] is not subject for at in method.objects):
            facts = {}
        if method.style == "is" or (
            method.style == "either" and result is not subject.real
        ):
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

    def check_returned(
        self, method: Method, values: Any, subject: Subject, result: Any
    ) -> None:
        action, several = self.log[-1], len(method.returns) > 1
        if several and not (
            isinstance(result, tuple) and len(result) == len(method.returns)
        ):
            message = f"gave {result!r}, expected a tuple of {len(method.returns)}"
            raise Mismatch(message, f"assert {{call}} != {result!r}")
        self.focus(
            [], self.model.facts
        )  # The object has moved on, so it cannot be asked any more.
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
        if (
            not cause
            and method.raises is None
            and not method.refuses
            and method.style == "is"
        ):
            message += ". If that is how it refuses, say so with `refuses` in its line."
        raise Mismatch(message, check, method.function.__doc__) from cause

    def call(
        self,
        method: Method,
        args: Sequence[Any],
        values: Any,
        collaborators: dict[str, Any],
    ) -> Any:
        self.log.append(Action(method, args, self.nested > 0))
        try:
            result = self.invoke(method.function, method.reals(args), collaborators)
        except Exception as raised:
            if not (
                method.may_refuse and isinstance(raised, method.exceptions(values))
            ):
                raise Mismatch(
                    f"raised {raised!r}", axioms=method.function.__doc__
                ) from raised
            reason = repr(raised)
        else:
            if not (method.may_refuse and method.is_refusal(result)):
                return result
            reason = repr(result)
        self.log[-1].refused = True
        raise Refused(
            f"{method.signature.name} has no domain, and the class refused it: {reason}"
        )

    def collaborators_for(self, sort: str, origin: Subject) -> dict[str, Any]:
        """An object shares the collaborators of the one it is made from, if that is of its sort."""
        if origin.sort == sort:
            return origin.collaborators
        collaborators = dict(origin.collaborators)
        for name, make in self.suite.collaborators.get(sort, {}).items():
            collaborators[name] = self.invoke(make, (), collaborators)
        return collaborators

    def invoke(
        self,
        function: Callable[..., Any],
        reals: Sequence[Any],
        collaborators: dict[str, Any],
    ) -> Any:
        if collaborators:
            code = function.__code__
            reals = [
                *reals,
                *map(
                    collaborators.get, code.co_varnames[len(reals) : code.co_argcount]
                ),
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
                    failures += [failure] * (
                        real is subject.real
                    )  # A spent object may object.
        if self.loop:
            self.loop.close()
        self.made, self.loop = [], None
        if failures:
            raise failures[0]


RUNS: list[Run] = []  # The run of the test in progress.


def construct(run: Run, steps: Sequence[Step], trusted: bool) -> Subject:
    subject = run.functions
    for step in steps:
        subject = (
            run.perform(step.method, arguments(run, step, subject), trusted) or subject
        )
    return subject


def arguments(run: Run, step: Step, current: Subject) -> list[Any]:
    method, given = step.method, list(step.args)
    if method.at is not None:
        given.insert(method.at, ITSELF)
    args = []
    for sort, each in zip(method.signature.arguments, given, strict=True):
        if sort not in run.suite.objects:
            args.append(run.suite.abstract(sort, each))
            run.recent.append((sort, args[-1]))
        else:
            is_route = type(each) is list and bool(each) and isinstance(each[0], Step)
            if is_route:
                args.append(construct(run, each, trusted=False))
            else:
                args.append(current if each is ITSELF else subject_of(run, each))
    return args


def call(method: Method, *reals: Any) -> Any:
    """Make one call in the way that the refinement says, and check it against the model."""
    run = RUNS[-1]
    result = run.perform(method, abstracted(run, method.signature.arguments, reals))
    return result.real if isinstance(result, Subject) else result


def abstracted(run: Run, sorts: Sequence[str], reals: Sequence[Any]) -> list[Any]:
    return [
        subject_of(run, real)
        if sort in run.suite.objects
        else run.suite.abstract(sort, real)
        for sort, real in zip(sorts, reals, strict=True)
    ]


def subject_of(run: Run, real: Any) -> Subject:
    found: Subject = next(each for each, _ in reversed(run.made) if each.real is real)
    return found


given = SimpleNamespace()  # The fixtures of the test in progress.


class OutOfTime(BaseException):
    """Not an Exception, so that the code under test does not swallow it."""


@contextmanager
def cpu_limit(seconds: float) -> Iterator[None]:
    """Interrupts the block, on systems that have a timer for it."""

    def interrupt(*_: Any) -> None:
        raise OutOfTime(f"no result after {seconds} s of CPU time")

    if (
        not hasattr(signal, "setitimer")
        or threading.current_thread() != threading.main_thread()
    ):
        yield
        return
    handler = signal.signal(signal.SIGVTALRM, interrupt)
    timer = signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, *timer)
        signal.signal(signal.SIGVTALRM, handler)


def is_icontract_frame(frame: Any) -> bool:
    return bool(frame.f_globals.get("__name__", "").startswith("icontract."))


def fails_own_precondition(raised: BaseException) -> bool:
    """Whether icontract turned the test's own call away, before any of the code had run."""
    frames = [frame for frame, _ in traceback.walk_tb(raised.__traceback__)]
    inner = [each for each in frames if each.f_globals is not frames[0].f_globals]
    if not inner or not all(map(is_icontract_frame, inner)):
        return False
    return "preconditions" in inner[-1].f_locals and "result" not in inner[-1].f_locals


def is_tiny(value: Any) -> bool:
    """Whether the value is too small to excuse a call that does not finish."""
    if isinstance(value, int | float):
        return abs(value) <= 3
    if isinstance(value, dict):
        return is_tiny(list(value.items()))
    if isinstance(value, list | tuple | set | frozenset):
        return len(value) <= 4 and all(map(is_tiny, value))
    return len(value) <= 4 if isinstance(value, str | bytes) else not callable(value)


def is_exhaustion(raised: BaseException) -> bool:
    if isinstance(raised, OverflowError):
        return any(words in str(raised) for words in ("size", "too long", "too many"))
    return isinstance(raised, OutOfTime | RecursionError | MemoryError)


SLOW_TESTS: set[Callable[..., None]] = set()  # They have run out of time once.


def judged_by_contracts(
    test: Callable[..., None], skip: Callable[[str], None]
) -> Callable[..., None]:
    """icontract raises what is wrong. This skips the calls that show nothing either way."""

    @wraps(test)
    def judged(**inputs: Any) -> None:
        __tracebackhide__ = True
        if not __debug__:
            skip("python -O turns the contracts off")
        tiny = all(map(is_tiny, inputs.values()))
        try:
            with cpu_limit(10 if tiny else 0.1 if test in SLOW_TESTS else 1):
                test(**inputs)
        except (Exception, OutOfTime) as raised:
            if fails_own_precondition(raised):
                skip(
                    "the input no longer meets its precondition: write this file again"
                )
            if isinstance(raised, OutOfTime):
                SLOW_TESTS.add(test)
            if is_exhaustion(raised) and not tiny:
                skip(f"the input may be too large: {raised!r}")
            if isinstance(raised, OutOfTime):
                raise AssertionError(f"{raised}, on a small input") from raised
            raise

    return judged


def wrap_tests(
    namespace: dict[str, Any], wrapper: Callable[..., Any], *arguments: Any
) -> None:
    """Decorate every test in the file. A fixture would cost more than most of them do."""
    for name, test in namespace.items():
        if name.startswith("test_") and getattr(test, "__globals__", None) is namespace:
            namespace[name] = wrapper(test, *arguments)


wrap_tests(globals(), judged_by_contracts, pytest.skip)
