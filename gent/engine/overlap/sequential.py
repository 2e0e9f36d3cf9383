"""The class as its own oracle: a call must do what it does when no other overlaps it.

A state is a program that builds object 0. Programs that leave the same insides are one state.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any

from ..methods import Method, System
from ..oracles.base import Expected, Oracle, Prediction, Refusal, Violation, describe
from ..oracles.predictions import FORBIDDEN
from ..programs import Call, moved, targets
from ..running import Run, Session
from ..search.insides import insides
from ..sorts import NotOfSort, Sort
from .scheduling import Abandoned, frozen

# Whether no test may make a call. It is asked beforehand, and again if the call raises.
Forbids = Callable[[Method, tuple[Any, ...], Exception | None], bool]

_UNTOLD = object()  # A result that differs from one run to the next, as a time or an address does.


class _Outcome(Prediction):
    result: Any = _UNTOLD
    error: Exception | None = None

    def returned(self, result: Any) -> Any:
        if self.error or not (self.result is _UNTOLD or result == self.result):
            raise Violation(f"gave {describe(result)}")
        return self.state

    def raised(self, error: Exception) -> Any:
        if type(error) is not type(self.error):
            raise Violation(f"raised {describe(error)}")
        return Refusal(self.state)


class _Recorder(Oracle, Prediction):
    """It allows everything, and keeps the latest outcome."""

    result: Any = None
    error: Exception | None = None

    def predict(self, method: Method, values: tuple[Any, ...]) -> Prediction:
        return self

    def returned(self, result: Any) -> Any:
        self.result, self.error = frozen(result), None
        return ()

    def raised(self, error: Exception) -> Any:
        self.result, self.error = None, error
        return Refusal()


class InSequence(Oracle):
    def __init__(self, system: System, control: Any, forbids: Forbids) -> None:
        self.control, self.forbids, self.recorder = control, forbids, _Recorder()
        self.session = Session(system, self.recorder)
        self._states: dict[Hashable, tuple[Any, ...]] = {}
        self._predictions: dict[Hashable, Prediction] = {}

    @property
    def effort(self) -> int:  # type: ignore[override]
        return 3 * self.session.calls

    def predict(self, method: Method, values: tuple[Any, ...]) -> Prediction:
        if (method, values) not in self._predictions:
            self._predictions[method, values] = self._observe(method, values)
        return self._predictions[method, values]

    def size(self, state: Any) -> int:
        return len(state)

    def relevant(self, state: Any) -> Mapping[Sort, Sequence[Any]]:
        found: dict[Sort, list[Any]] = {}
        for call in state[-6:]:
            for sort, arg in zip(call.method.sorts, call.args, strict=True):
                if not sort.is_object:
                    found.setdefault(sort, []).append(arg)
        return found

    def _observe(self, method: Method, values: tuple[Any, ...]) -> Prediction:
        if self.forbids(method, values, None):
            return FORBIDDEN
        program: list[Any] = [] if method.receiver is None else list(values[method.receiver])
        args = list(values)
        for at in method.objects:
            args[at] = 0 if at == method.receiver else max(targets(program)) + 1
            if args[at]:
                program += moved(values[at], args[at])
        program.append(Call(method, tuple(args), 0 if method.gives_object else None))
        outcome = _Outcome()
        try:
            (result, outcome.error, held), (again, _, _) = self._play(program), self._play(program)
        except Abandoned:
            outcome.expected, outcome.blocks = Expected.FORBIDDEN, True
            return outcome
        except NotOfSort:  # An argument cannot be built.
            return FORBIDDEN
        if outcome.error:
            if self.forbids(method, values, outcome.error):
                return FORBIDDEN
            outcome.expected = Expected.REFUSAL
        elif (result == again) is True:
            outcome.result = result
        if held is not None:
            outcome.state = self._states.setdefault(held, tuple(program))
        elif method.gives_object:
            outcome.state = tuple(program)
        return outcome

    def _play(self, program: list[Any]) -> tuple[Any, Exception | None, Hashable]:
        """The last call's outcome, and then the object's fingerprint if that tells all."""
        with self.control.alone(self.session), Run(self.session) as run:
            run.play(program)
            result, error = self.recorder.result, self.recorder.error
            if 0 not in run.objects:
                return result, error, None
            real = run.objects[0].real
            held = insides(real)
            if result is real:
                result = _UNTOLD
            return result, error, held.fingerprint if held.is_whole else None
