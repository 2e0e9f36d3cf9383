"""A suite's temporal properties. Inside `with suite.properties:`, they are the oracle."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, NoReturn

import pytest

from .methods import Method
from .oracles.base import Expected, Prediction, describe
from .oracles.breaches import but_receiver, show
from .oracles.monitors import Monitor
from .oracles.temporal import TemporalOracle
from .programs import Call, Program, Step
from .search.base import Budget, Search
from .search.loops import go_round_loops
from .search.probing import Probe, options, probe_refusals
from .search.walker import Walker
from .sorts import Draws
from .specs import Row, SpecSuite

_GUIDED_WALKS = Budget(240_000, 30)
_LOOPS = Budget(40_000, 4)
_PATH = Budget(100_000, 30)
_AFTER_AN_OBJECTIVE = 40  # Calls.
_MOST_VIOLATIONS = 6  # That are attempted at the end of a path.
_REFUSED_ALL = "the object refused every call that it could"


class Properties:
    def __init__(self, suite: SpecSuite, events: Collection[str], has_laws: bool) -> None:
        self.suite = suite
        self.oracle = TemporalOracle(suite.oracle, events, suite.cite, has_laws)
        self.paths: dict[str, Program] = {}  # By the calls, as a formula writes them.
        suite.judges = [*suite.judges, self._judging] if has_laws else [self._judging]
        self._block = ExitStack()

    # What the model file calls.

    def monitor(self, name: str, sort: str, **parts: Any) -> None:
        sorts = self.suite.sorts
        variables = {each: sorts[kind] for each, kind in parts.pop("variables", {}).items()}
        self.oracle.monitors.append(Monitor(name, sorts[sort], variables=variables, **parts))

    def path(self, trace: str, *rows: Row) -> None:
        self.paths[trace] = self.suite.program(rows)

    # What the tests call.

    def __enter__(self) -> None:
        self._block.enter_context(self._judging())

    def __exit__(self, kind: Any, *_: Any) -> None:
        self._block.close()
        session = self.suite.session
        if self.oracle.has_laws:  # The same searches also run with the spec as their oracle.
            notes = session.notes
            notes[:] = [e.replace("covered: ", "covered: under the properties, ", 1) for e in notes]
        denied = [each for each, _ in session.refusals if self._is_optional(each)]
        if kind is None and denied and not any(map(self._is_optional, session.accepted)):
            _inconclusive(_REFUSED_ALL)

    def take_guided_walks(self, seed: int) -> None:
        self.suite.search(probe_refusals, _GUIDED_WALKS, seed)

    def go_round_loops(self, seed: int) -> None:
        self.suite.search(go_round_loops, _LOOPS, seed)

    def follow(self, name: str, trace: str) -> None:
        """Attempt the calls, and then those that the property forbids after them."""
        monitor = next(each for each in self.oracle.monitors if each.name == name)
        with self._walker() as walker:
            _Path(walker, monitor, self._is_optional).follow(self.paths[trace])

    def start_with(self, trace: str) -> None:
        """Attempt the calls, and go on with a guided walk."""
        with self, self._walker() as walker:
            if not walker.start_from(self.paths[trace]):
                _inconclusive("the class refused to make an object")
            Probe(walker, options(walker), Counter()).go(_AFTER_AN_OBJECTIVE)

    @contextmanager
    def _judging(self) -> Iterator[None]:
        suite = self.suite
        starts, oracle = suite.starts, suite.session.oracle
        suite.starts = [*self.paths.values(), *starts]
        suite.session.judge_by(self.oracle)
        try:
            yield
        finally:
            suite.starts = starts
            suite.session.judge_by(oracle)

    @contextmanager
    def _walker(self) -> Iterator[Walker]:
        with self._judging():
            search, program = Search(self.suite.session, _PATH), list[Step]()
            with search.trial(program) as run:
                yield Walker(search, run, program, Draws("path"))
            self.suite.fail_on(search.findings)

    def _is_optional(self, method: Method) -> bool:
        """Whether it is an event that the class may refuse, and that a right class can accept."""
        name = method.operation
        is_allowed = name in self.oracle.events and name not in self.suite.never_allowed
        return is_allowed and self.oracle.may_refuse(method)


class _Path:
    """One planned trace, on object 0. The monitors judge what is accepted, wherever that leads."""

    def __init__(
        self, walker: Walker, monitor: Monitor, is_optional: Callable[[Method], bool]
    ) -> None:
        self.walker, self.run, self.session = walker, walker.run, walker.run.session
        self.monitor, self.is_optional = monitor, is_optional

    def follow(self, program: Sequence[Any]) -> None:
        withstood = False
        for call in program:
            if call.method in self.session.banned:
                pytest.skip("it needs a call that hangs")
            if call.uses and call.args[call.method.receiver] == 0:
                withstood = self._attempt(call)
            elif not self.walker.take(call):
                self._give_up(call)
        self.walker.current = 0
        forbidden = [e for e in self._calls() if self._is_forbidden(self._predict(e))]
        # First the calls that the fewest other properties forbid too.
        for call in sorted(forbidden, key=lambda e: len(self._predict(e).rules))[:_MOST_VIOLATIONS]:
            self.walker.take(call)
        state = self.walker.subject.state
        if state.unknown:
            _inconclusive(f"`{state.unknown}` cannot be read, and the axioms leave it open")
        if self.monitor.owes(state.monitors[self.monitor]) and not withstood:
            _inconclusive(f"{self.monitor.name} still owes something at the end of the trace")
        # A refusal counts only from an object that accepts something.
        if not any(map(self.is_optional, self.session.accepted)):
            allowed = [e for e in self._calls() if self._is_allowed(e) and self.is_optional(e[0])]
            if allowed and not any(self._insist_on(each) for each in allowed):
                _inconclusive(_REFUSED_ALL)

    def _attempt(self, call: Call) -> bool:
        """Says whether the class refused a call that the property forbids."""
        prediction = self._predict(call)
        if prediction.expected is Expected.FORBIDDEN and not prediction.questions:
            _inconclusive(f"{show(call)} is unchecked, and not known to be inside its domain")
        if not self._is_allowed(call) or self._stays(call):
            return not self.walker.take(call) and self._is_forbidden(prediction)
        if not self._insist_on(call):
            self._give_up(call)
        return False

    def _insist_on(self, call: Call) -> bool:
        """The class may need other calls first. Try those that the property has no view on."""
        if self.walker.take(call):
            return True
        self.walker.current = 0
        others = [each for each in self._calls() if each.method is not call.method]
        wanted = but_receiver(call.method, call.args)
        others.sort(key=lambda e: sum(v not in wanted for v in but_receiver(e.method, e.args)))
        helpers = {each.method.operation: each for each in reversed(others)}
        order = [name for name in self.session.system.spellings if name in helpers]
        for helper in [helpers[name] for name in order * 2]:
            if self._is_allowed(helper) and self._stays(helper):
                if self.walker.take(helper) and self.walker.take(call):
                    return True
        return False

    def _give_up(self, call: Call) -> NoReturn:
        errors = [e for (method, _), e in self.session.refusals.items() if method is call.method]
        how = f": {describe(errors[0])}" if errors and errors[0] else ""
        _inconclusive(f"{show(call)} was to set the test up, but was refused{how}")

    def _calls(self) -> list[Call]:
        return [
            Call(each.method, each.on(0), 0 if each.method.result is each.method.owner else None)
            for each in options(self.walker)
        ]

    def _predict(self, call: Call) -> Prediction:
        return self.run.predict(call.method, call.args)

    def _is_allowed(self, call: Call) -> bool:
        return self._predict(call).expected in (Expected.ACCEPTANCE, Expected.EITHER)

    def _is_forbidden(self, prediction: Prediction) -> bool:
        is_against = any(monitor is self.monitor for monitor, _ in prediction.rules)
        return is_against and prediction.expected is Expected.REFUSAL

    def _stays(self, call: Call) -> bool:
        before, after = self.run.objects[0].state, self._predict(call).state
        return after is not None and after.monitors[self.monitor] == before.monitors[self.monitor]


def _inconclusive(reason: str) -> NoReturn:
    pytest.skip(f"inconclusive: {reason}")
