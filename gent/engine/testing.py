"""What a test file calls, whatever its oracle: guards round each test, searches, and verdicts."""

import inspect
import math
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from functools import partial, wraps
from types import SimpleNamespace
from typing import Any, NoReturn

import pytest

from .clocks import restore_time
from .findings import FAILURES, Finding
from .guards.limits import call_seconds, limited
from .guards.memory import collecting_young_garbage
from .guards.wall import allowed_by_user, walled
from .methods import Method, System
from .notes import publish
from .oracles.base import Oracle
from .programs import Program
from .running import Session
from .search.base import Budget, Search
from .search.exhaustive import explore_small_scope
from .search.scale import grow_large
from .search.steered import search_steered
from .search.tours import tour_a_few_states
from .search.values import never_accepted, try_listed_values
from .search.walks import walk_at_random
from .stack import with_room

SEARCH_VARIABLE = "GENT_SEARCH_SECONDS"  # How long to go on searching after the suite.
_SHORT_HISTORIES, _WALKS = Budget(50_000, 3), Budget(40_000, 3)
_TOURS, _LARGE = Budget(45_000, 2), Budget(50_000, 3)
_STEERED, _WALKS_OF_FUNCTIONS = Budget(360_000, 8), Budget(240_000, 6)
_OVERLAP = Budget(220_000, 30)
_VALUES = Budget(400_000, 10)
_TRIES_AT_THE_WALL = 20


class Suite:
    """The code finds the user's `fixtures` in `given`, and there too its class, of `variants`."""

    def __init__(
        self,
        system: System,
        oracle: Oracle,
        effort: float = 1,
        fixtures: Sequence[str] = (),
        variants: Mapping[str, Any] | None = None,
    ) -> None:
        self.system, self.oracle, self.effort = system, oracle, effort
        self.fixtures, self.variants = fixtures, variants or {}
        self.given = system.namespace.setdefault("given", SimpleNamespace())
        self.starts: list[Program] = []  # Where the searches also start from.
        # For each oracle that `--for` goes on with, a block in which it judges.
        self.judges: Sequence[Callable[[], AbstractContextManager[None]]] = [nullcontext]
        self.never_allowed: Sequence[str] = ()  # Operations that a right class always refuses.
        self.gaps: Sequence[str] = ()  # What compiling left out, where no file says so.
        self.needs_wall = False  # Whether gent invents text, which a class may take for a path.
        self.session = Session(system, oracle)  # That of the test in progress.
        self._further: tuple[int, float] | None = None  # The turn of `--for`, and its end.
        self._hanging: set[tuple[str, str]] = set()  # Variants and operations.

    def watch(self, namespace: dict[str, Any]) -> None:
        """Put each test of the file under the guards, and give its failures their explanation."""
        overlapping = [e for name, e in namespace.items() if name.endswith("_overlapping_calls")]
        for name, test in list(namespace.items()):
            if name.startswith("test_") and getattr(test, "__globals__", None) is namespace:
                namespace[name] = self._watched(test)
        self.system.hidden_folders = (*self.system.hidden_folders, namespace["__file__"])
        text = os.environ.get(SEARCH_VARIABLE) or "0"
        if not re.fullmatch(r"\d+(\.\d*)?", text):
            pytest.fail(f"{SEARCH_VARIABLE} is {text!r}; give a number of seconds", pytrace=False)
        if seconds := float(text):
            namespace["test_searching_on"] = self._searching_on(seconds, self.search_further)
            if overlapping:
                take_turn = partial(self._overlap_further, overlapping)
                namespace["test_overlapping_searching_on"] = self._searching_on(seconds, take_turn)

    def try_short_histories(self) -> None:
        self.search(explore_small_scope, _SHORT_HISTORIES)

    def take_random_walks(self, seed: int) -> None:
        """Plain functions have no later search, so their walks go on for longer."""
        has_objects = any(each.gives_object for each in self.system.methods)
        self.search(walk_at_random, _WALKS if has_objects else _WALKS_OF_FUNCTIONS, seed)

    def search_steered(self, seed: int) -> None:
        self.search(search_steered, _STEERED, seed)

    def take_long_tours(self, seed: int) -> None:
        self.search(tour_a_few_states, _TOURS, seed)

    def grow_large_objects(self, seed: int) -> None:
        self.search(grow_large, _LARGE, seed)

    def overlap_calls(
        self, callers: int, seed: int, concurrent: Sequence[str] = (), in_sequence: bool = False
    ) -> None:
        """With `in_sequence`, the class says what is right, by what it does with one caller."""
        from .overlap.checking import check_overlap

        budget, end = _OVERLAP.scaled(self.effort), math.inf
        if self._further:
            turn, end = self._further
            budget, seed = _OVERLAP.scaled(1 + turn / 2), 1000 + turn
        forbids = self.forbids if in_sequence else None
        check_overlap(self.session, callers, budget, seed, self.starts, concurrent, forbids, end)

    def forbids(self, method: Method, values: tuple[Any, ...], error: Exception | None) -> bool:
        """Where the class is its own oracle: whether a call is one that no test may make."""
        return False

    def try_every_operation(self, seed: int) -> None:
        """With each listed value. An operation that is never accepted has not been checked."""
        search = Search(self.session, _VALUES, seed, self.starts)
        self.session.notes += [f"not tried: {each}" for each in try_listed_values(search)[:6]]
        missing = never_accepted(search, self.never_allowed)
        self.fail_on(search.findings)
        for (method, kind), error in self.session.refusals.items():
            if kind in (AttributeError, TypeError) and not self.is_declared(method, kind):
                self.session.notes.append(f"`{method.code.text}` was taken as refused by {error!r}")
        if missing:
            pytest.fail("\n".join(map(self._why_never_accepted, missing)), pytrace=False)
        self.fail_if_always_stopped()

    def fail_if_always_stopped(self) -> None:
        """The wall bans a call at its first stop, so it is tried again with other arguments."""
        session, notes = self.session, list(self.session.notes)
        for seed in range(_TRIES_AT_THE_WALL):
            accepted = {each.operation for each in +session.accepted}
            stopped = [e for e in session.stopped if e and e.operation not in accepted]
            if not stopped:
                return
            session.banned.difference_update(stopped)
            others = self.system.spellings.keys() - {each.operation for each in stopped}
            search = Search(session, _VALUES, seed)
            never_accepted(search, others)
            session.notes[:] = notes
            self.fail_on(search.findings)
        reasons = {each.operation: session.stopped[each] for each in stopped}
        lines = (f"Nothing of `{name}` was checked: {why}" for name, why in reasons.items())
        pytest.fail("\n".join(lines), pytrace=False)

    def search(self, strategy: Callable[[Search], str], budget: Budget, seed: int = 0) -> None:
        """Run a strategy, which gives lines on what it covered. Fails with all that it finds."""
        search = Search(self.session, budget.scaled(self.effort), seed, self.starts)
        covered = strategy(search)
        self.fail_on(search.findings)
        banned = {e if isinstance(e, str) else e.operation for e in self.session.banned}
        remarks = f", without {', '.join(sorted(banned))}" if banned else ""
        remarks += search.slowness()
        self.session.notes += [f"covered: {each}{remarks}" for each in covered.splitlines()]

    def check(self, *programs: Program, about: Sequence[str] = ()) -> None:
        """Run each program on new objects."""
        search = Search(self.session, Budget(0, 0))
        for program in programs:
            search.try_program(program)
        self.fail_on(search.findings, about)

    def is_declared(self, method: Any, kind: type) -> bool:
        """Whether the user has named this exception as a way to refuse."""
        return True

    def fail_on(self, findings: Sequence[Finding], about: Sequence[str] = ()) -> None:
        if findings:
            self.fail(findings, about)

    def fail(self, findings: Sequence[Finding], about: Sequence[str] = ()) -> NoReturn:
        from .explaining import explain

        self._hanging |= {(self._variant, each.culprit) for each in findings if each.is_costly}
        self.session.banned.clear()
        simplest_first = sorted(findings, key=lambda each: len(each.trace))
        texts = [explain(self.session, each, about) for each in simplest_first]
        raise pytest.fail.Exception("\n\nAnother failure:\n".join(texts), pytrace=False) from None

    def run_test(self, test: Callable[..., None], case: str, arguments: dict[str, Any]) -> None:
        """`case` is pytest's name for the test's parameters."""
        test(**arguments)

    @property
    def _variant(self) -> str:
        return getattr(self.given, "Impl_name", "")

    def search_further(self, turn: int, end: float) -> Iterator[tuple[str, str]]:
        """One turn of `--for`, which ends when `perf_counter` reaches `end`."""
        from .onward import take_a_turn

        return take_a_turn(self, turn, end)

    def _overlap_further(
        self, tests: Sequence[Callable[[], None]], turn: int, end: float
    ) -> Iterator[tuple[str, str]]:
        """One turn of `--for` runs one of the tests of overlapping calls again."""
        test = tests[turn % len(tests)]
        self._further = turn, end
        try:
            test()
        except pytest.fail.Exception as failure:
            yield test.__name__, str(failure)
        else:
            yield "", ""
        finally:
            self._further = None

    def _searching_on(self, seconds: float, take_turn: Any) -> Any:
        from .onward import search_on

        def test_searching_on(request: Any) -> None:
            """More of each search, on every core."""
            tests = [each for each in request.session.items if each.parent is request.node.parent]
            sharers = [each for each in tests if each.originalname.endswith("_searching_on")]
            search_on(self, request, seconds / len(sharers), take_turn)

        return self._watched(test_searching_on, is_guarded=False)

    def _watched(self, test: Callable[..., None], is_guarded: bool = True) -> Any:
        own = list(inspect.signature(test).parameters)

        @wraps(test)
        def watched(request: Any, **arguments: Any) -> None:
            __tracebackhide__ = True
            vars(self.given).update({name: arguments[name] for name in self.fixtures})
            if self.variants:
                self.given.Impl_name = arguments["impl"]
                self.given.Impl = self.variants[arguments["impl"]]
            case = getattr(getattr(request.node, "callspec", None), "id", "")
            if not is_guarded:
                with_room(test, request)
                return
            with self.guarded(request):
                with_room(self.run_test, test, case, {name: arguments[name] for name in own})

        names = dict.fromkeys(
            ["request", *own, *self.fixtures, *(["impl"] if self.variants else [])]
        )
        parameters = [inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY) for name in names]
        watched.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        if self.variants:
            return pytest.mark.parametrize("impl", list(self.variants))(watched)
        return watched

    @contextmanager
    def guarded(self, request: Any) -> Iterator[None]:
        self.session = session = Session(self.system, self.oracle)
        # A call that has hung is not made again, since each time would take seconds.
        for variant, operation in self._hanging:
            if variant == self._variant:
                session.ban(operation)
        with ExitStack() as stack:
            session.notes += self.gaps
            self.gaps = ()
            stack.callback(publish, request, session.notes)
            stack.callback(lambda: session.notes.extend(self.oracle.take_notes()))
            stack.callback(restore_time)
            stack.enter_context(collecting_young_garbage())
            if self.needs_wall:
                folders = [v for v in vars(self.given).values() if isinstance(v, os.PathLike)]
                session.wall = stack.enter_context(walled([*allowed_by_user(), *folders]))
            stack.callback(session.close)
            # Once the suite has failed on a hang, it has less patience with the next.
            seconds = call_seconds() / 6 if self._hanging else None
            stack.enter_context(limited(lambda: (session.calls, session.oracle.effort), seconds))
            try:
                yield
            except FAILURES as failure:
                raise pytest.fail.Exception(f"A call {failure}", pytrace=False) from None

    def _why_never_accepted(self, operation: str) -> str:
        methods = self.system.spellings[operation]
        refusals = [each for (m, _), each in self.session.refusals.items() if m in methods]
        reason = "no call of it was found that the spec allows"
        if refusals:
            reason = "the class refused every call"
            reason += f", as in {refusals[0]!r}" if refusals[0] else ""
        return f"`{operation}` was never once accepted, so nothing of it was checked: {reason}"
