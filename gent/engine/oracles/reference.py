"""A reference class or module as the oracle: each call is made on it first, and must agree.

The reference's objects change, so they cannot be an oracle's states. Each run has a `Shadow`
instead, which makes the same calls on objects with the same numbers. Beside a spec, the shadow
has a say only where the spec allows both outcomes.
"""

import builtins
import sys
import tempfile
from contextlib import chdir, nullcontext, suppress
from copy import copy
from typing import Any

from ..clocks import CutShort
from ..guards.limits import Overrun
from ..methods import Method, System
from ..programs import Call, Check, Raises, Satisfies
from ..running import Run, Session
from ..snapshots import Untold, broken_claim, common
from ..sorts.opaque import picked
from .base import REFUSED, Oracle, Prediction, Violation
from .outcomes import Outcome, outcome_of

_PLAIN = (int, str, bool, type(None), bytes, list, tuple, dict)
_REPLAYED_CALLS = 1500  # To see whether the reference varies, before a difference counts.


class Anything(Oracle, Prediction):
    """It allows every outcome."""

    def predict(self, method: Method, values: tuple[Any, ...]) -> Prediction:
        return self

    def returned(self, result: Any) -> Any:
        return None

    def raised(self, error: Exception) -> Any:
        return REFUSED


class Reference:
    """`like` has the methods of `system`, in the same order, but calls the reference."""

    def __init__(self, system: System, like: System, name: str, home: str) -> None:
        self.system, self.name, self.home = system, name, home  # The module of the code under test.
        self.counterparts = dict(zip(system.methods, like.methods, strict=True))
        self.session = Session(like, Anything())
        self.uses_files = False
        self.avoided: set[Method] = set()  # Those that have hung, or may have led to it.
        self.varies: set[Method] = set()  # Where two runs of it have been seen to differ.
        self.largest: dict[
            str, int
        ] = {}  # For each operation that has hung: the numbers to keep to.

    def shadow(self, run: Run) -> "Shadow":
        return Shadow(self, run)

    def exception_name(self, error: Exception) -> str:
        """What a script calls its type: the code under test's own namesake, if it has one."""
        for kind in type(error).__mro__:
            name = kind.__name__
            if getattr(builtins, name, None) is kind:
                break
            for module in (self.home, kind.__module__):
                if isinstance(getattr(sys.modules.get(module), name, None), type):
                    self.system.imports = [*self.system.imports, f"from {module} import {name}"]
                    return name
        return name


def hold_to(suite: Any, impl: Any, name: str, home: str) -> None:
    """Give a spec's suite a reference, which its lines then find as `given.Impl` too."""

    class Given:
        Impl = staticmethod(impl)

        def __getattr__(self, fixture: str) -> Any:
            return getattr(suite.given, fixture)

    system = suite.system
    like = System(system.namespace | {"given": Given()}, awaits=system.awaits)
    like.collaborators, like.cleanups = system.collaborators, system.cleanups
    for method in system.methods:
        like.add(copy(method))
    suite.oracle.shadow = Reference(system, like, name, home).shadow


class Side:
    """Objects of the reference, in a folder of their own if it uses files."""

    def __init__(self, reference: Reference, session: Session) -> None:
        self.counterparts, self.run = reference.counterparts, Run(reference.session)
        self.run.session.wait_for = session.wait_for  # type: ignore[method-assign]
        self.folder = tempfile.TemporaryDirectory() if reference.uses_files else None

    def make(self, call: Call) -> Outcome | None:
        """None if the call cannot be made."""
        run, method = self.run, self.counterparts.get(call.method)
        if method is None or any(number not in run.objects for number in call.uses):
            return None
        receiver = None if method.receiver is None else run.objects[call.args[method.receiver]].real
        with chdir(self.folder.name) if self.folder else nullcontext():
            if run.call(method, call.args, call.target):
                if type(run.result) is CutShort:  # The other side would be at another time.
                    return None
                if method.gives_id and (made := picked(run.result, method.gives_id[1])):
                    method.gives_id[0].from_python(made)
                return outcome_of(method, receiver, run.result)
        return Outcome(error=run.error) if run.refusal else None

    def close(self) -> None:
        with suppress(Exception):
            self.run.close()
        if self.folder:
            self.folder.cleanup()


class Shadow:
    """Once it `is_over`, the two sides may rightly differ, and nothing more is compared."""

    def __init__(self, reference: Reference, run: Run) -> None:
        self.reference, self.run, self.session = reference, run, run.session
        self.side = Side(reference, run.session)
        self.calls: list[Call] = []
        self.is_over = False

    def expect(self, call: Call, prediction: Prediction) -> Prediction | None:
        """The prediction, with the reference's say added. None if the call is not to be made."""
        wanted = self.lead(call)
        return prediction if wanted is None else Agreement(self, call, wanted, prediction)

    def lead(self, call: Call) -> Outcome | None:
        """Make the call on the reference."""
        if self.is_over:
            return None
        self.is_over = True  # Until the code under test has made it too.
        operation, largest = call.method.operation, self.reference.largest
        if operation in largest and largest_number(call) > largest[operation]:
            return None
        if call.method in self.reference.avoided:
            self.session.banned.add(call.method)
            return None
        self.calls.append(call)
        self.run.result = self.side.run.result = None  # A result that lives on may lock its object.
        self.spend(1)
        try:
            return self.side.make(call)
        except Overrun as overrun:
            self.note(f"not compared {self._avoid(call)}, as the reference {overrun}")
            return None

    def _avoid(self, call: Call) -> str:
        """Make no more calls like the one that has hung, and say which those are."""
        reference, number = self.reference, largest_number(call)
        if number > 5:
            limit = reference.largest[call.method.operation] = min(number // 2, 16)
            return f"with numbers over {limit}: `{call.method.code.text}`"
        # Odd settings of the object are a likelier cause than the method that met them.
        creator = self.calls[0].method
        ways = reference.system.spellings[creator.operation]
        count = len(creator.sorts) // 2
        if call.uses and len(creator.sorts) > 1 and any(len(e.sorts) <= count for e in ways):
            reference.avoided.update(each for each in ways if len(each.sorts) > count)
            return f"on objects that are made with {count + 1} or more arguments"
        reference.avoided.update(reference.system.spellings[call.method.operation])
        return f"further: `{call.method.code.text}`"

    def judge(self, call: Call, given: Outcome, wanted: Outcome) -> Violation | None:
        self.is_over = False
        one, other = given.result, wanted.result
        if given.error is None and wanted.error is None:
            if given.is_object and wanted.is_object:
                return None
            with suppress(Exception):
                if type(one) is type(other) and type(one) in _PLAIN and one == other:
                    return None
            if wanted.is_object and type(one) is type(other) and call.method.receiver is not None:
                # The reference is a built-in class, and it is as good a result as any for both.
                objects, wanted = self.side.run.objects, wanted._replace(is_object=False)
                objects[call.target or 0] = objects[call.args[call.method.receiver]]
        shot, expected = given.snapshot(), wanted.snapshot()
        self.spend(len(getattr(expected, "parts", ())) // 8)
        claim = self._unexplained(shot, expected)
        if claim is None:
            self.is_over = (given.error is None) != (wanted.error is None)
            return None
        check: Check | None = None if wanted.is_object and given.error else Satisfies(claim)
        if wanted.error is not None:
            check = Raises((self.reference.exception_name(wanted.error),))
        elif wanted.is_object and given.error is None:
            check = Satisfies(f"type(result) is not type({one!r})") if type(one) in _PLAIN else None
        return Violation(f"{given}, but {self.reference.name} {wanted}", check)

    def _unexplained(self, shot: Any, expected: Any) -> str | None:
        """The claim that a result breaks, of what stays the same in every run of the reference."""
        claim = broken_claim(shot, expected)
        most = 200 if self.reference.varies else 30
        for _ in range(max(3, min(most, _REPLAYED_CALLS // len(self.calls))) if claim else 0):
            expected = common(expected, self._again())
            if (claim := broken_claim(shot, expected)) is None:
                self.reference.varies.add(self.calls[-1].method)
                code = self.calls[-1].method.code.text
                self.note(f"not compared where the reference itself varies: `{code}`")
                break
        return claim

    def _again(self) -> Any:
        side = Side(self.reference, self.session)
        try:
            for call in self.calls:
                self.spend(1)
                outcome = side.make(call)
            return outcome.snapshot() if outcome else Untold()
        finally:
            side.close()

    def spend(self, work: int) -> None:
        """Beside a spec, the search goes as far as it would with no reference."""

    def note(self, text: str) -> None:
        if text not in self.session.notes:
            self.session.notes.append(text)

    def close(self) -> None:
        self.side.close()


class Agreement(Prediction):
    """The oracle's own prediction, and then what the reference did."""

    def __init__(self, shadow: Shadow, call: Call, wanted: Outcome, own: Prediction) -> None:
        self.shadow, self.call, self.wanted, self.own = shadow, call, wanted, own
        self.receiver_state = own.receiver_state
        at = call.method.receiver
        self.receiver = None if at is None else shadow.run.objects[call.args[at]].real

    def returned(self, result: Any) -> Any:
        actual = self.shadow.run.result  # `result` may only stand for it.
        given = outcome_of(self.call.method, self.receiver, actual)
        return self._judged(given, self.own.returned(given.result if result is actual else result))

    def raised(self, error: Exception) -> Any:
        return self._judged(Outcome(error=error), self.own.raised(error))

    def _judged(self, given: Outcome, state: Any) -> Any:
        if violation := self.shadow.judge(self.call, given, self.wanted):
            if self._is_allowed(self.wanted):
                raise violation
            self.shadow.is_over = True
            code = self.call.method.code.text
            self.shadow.note(f"not compared further where the reference breaks the spec: `{code}`")
        return state

    def _is_allowed(self, outcome: Outcome) -> bool:
        try:
            if outcome.error is None:
                self.own.returned(outcome.result)
            else:
                self.own.raised(outcome.error)
        except Exception:
            return False
        return True


def largest_number(call: Call) -> int:
    pairs = list(zip(call.method.sorts, call.args, strict=True))
    for sort, value in pairs:
        pairs += sort.parts(value)
    numbers = [sort.to_python(value) for sort, value in pairs if sort.name in ("int", "float")]
    return max([int(min(10**9, abs(each))) for each in numbers], default=0)
