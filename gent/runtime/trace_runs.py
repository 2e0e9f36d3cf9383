from collections.abc import Sequence
from itertools import product
from typing import Any

from gent.engine.model.terms import Open, Term, Undefined, attempt
from gent.runtime.bindings import Method, Step
from gent.runtime.calls import Mismatch, Refused, Subject
from gent.runtime.checks import arguments
from gent.runtime.run import Run
from gent.runtime.trace_monitors import MonitorCopy, TraceMonitor


class HeldBack(Refused):
    """The refinement does not let tests make this call."""


class PropertyBroken(Mismatch):
    """No continuation of the trace can satisfy the property."""


class TraceRun:
    """Attempts calls on one object, and gives those that it accepts to the monitors."""

    def __init__(self, run: Run, monitors: Sequence[TraceMonitor]) -> None:
        self.run, self.monitors, self.subject = run, monitors, run.functions
        self.copies = [
            MonitorCopy(monitor, dict(zip(monitor.variables, chosen, strict=True)))
            for monitor in monitors
            for chosen in product(*(values for _, values in monitor.variables.values()))
        ]
        self.history: list[tuple[Step, bool]] = []  # Each attempt, and whether it was accepted.
        self.refusal, self.was_denied = Refused(), False

    @property
    def refuses_everything(self) -> bool:
        """Whether it has refused an allowed call, and accepted none that it was free to refuse."""
        methods = [step.method for step, accepted in self.history[1:] if accepted]
        return self.was_denied and not any(m.may_refuse or m.signature.domain for m in methods)

    @property
    def has_events(self) -> bool:
        return any(accepted for _, accepted in self.history[1:])

    def has_accepted(self, method: Method) -> bool:
        return any(ok and step.method.signature is method.signature for step, ok in self.history)

    @property
    def owing(self) -> list[MonitorCopy]:
        return [copy for copy in self.copies if copy.state in copy.monitor.owing]

    def sorted_values(self, step: Step) -> list[tuple[str, Any]]:
        """The step's arguments with their sorts, as formulas write them."""
        suite, method = self.run.suite, step.method
        sorts = [sort for at, sort in enumerate(method.signature.arguments) if at != method.at]
        values = [
            None if sort in suite.objects else suite.abstract(sort, each)
            for sort, each in zip(sorts, step.args, strict=True)
        ]
        return [(s, v[0] if isinstance(v, Term) else v) for s, v in zip(sorts, values, strict=True)]

    def targets(self, step: Step) -> list[set[int | None]]:
        values = [value for _, value in self.sorted_values(step)]
        return [copy.targets(step.method.signature.name, values) for copy in self.copies]

    def may_stay(self, step: Step) -> bool:
        return all(c.state in each for c, each in zip(self.copies, self.targets(step), strict=True))

    def create(self, step: Step) -> None:
        self.history.append((step, True))
        self.subject = self.call(step.method, arguments(self.run, step, self.subject))

    def offer(self, step: Step) -> bool:
        """Attempt a call, and say whether it was accepted."""
        is_forbidden = {None} in self.targets(step)
        self.history.append((step, False))
        try:
            result = self.call(step.method, arguments(self.run, step, self.subject), is_forbidden)
        except Refused as reason:
            self.refusal = reason
            self.was_denied |= step.method.may_refuse and not is_forbidden
            return False
        self.history[-1] = step, True
        if isinstance(result, Subject) and result.sort == self.subject.sort:
            self.subject = result
        self.judge(step)
        return True

    def call(self, method: Method, args: list[Any], is_forbidden: bool = False) -> Any:
        """Other tests hold the class to its domains and axioms. Here a refusal is only no event."""
        run, signature = self.run, method.signature
        values = method.values(args)
        # Only an unchecked domain is worth the calls that would settle what the axioms leave open.
        run.focus([self.subject] * method.unchecked, {})
        if method.unchecked and signature.domain and not attempt(signature.domain, *values):
            raise HeldBack("it is unchecked, and not known to be inside its domain")
        may_refuse = method.may_refuse or is_forbidden or signature.domain is not None
        method = Method(**vars(method))
        method.may_refuse, method.returns = may_refuse, ()
        if signature.result not in run.suite.objects:
            return run.call(method, args, values, self.subject.collaborators)
        run.model.believe({})
        state = attempt(signature.value, *values) or run.model.term(signature.name, *values)
        return run.change(method, args, values, self.subject, state)

    def judge(self, step: Step) -> None:
        name, values = step.method.signature.name, [v for _, v in self.sorted_values(step)]
        log, end = self.run.log, len(self.run.log)
        readings: dict[tuple[Any, ...], tuple[bool, list[Any]]] = {}
        for copy in self.copies:
            keys = [
                (n, *copy.filled(patterns)) for n, *patterns in copy.monitor.predicates.values()
            ]
            for key in keys:
                if key not in readings:
                    readings[key] = self.read(*key), log[end:][-1:]
                    del log[end:]
            truths = [readings[key][0] for key in keys]
            target = copy.target(name, values, truths)
            if isinstance(target, int):
                copy.state = target
                continue
            for at, key in enumerate(keys):
                flipped = [true != (index == at) for index, true in enumerate(truths)]
                if readings[key][1] and isinstance(copy.target(name, values, flipped), int):
                    log += readings[key][1]
                    check = f"assert {'not ' * truths[at]}{{call}}"
                    raise self.broken(copy, f"was {str(truths[at]).lower()}", check, target)
            refuses = step.method.refuses
            check = "with pytest.raises(Exception):\n    {call}"
            check = f"assert {{call}} == {refuses[0]!r}" if refuses else check
            raise self.broken(copy, "was accepted", check, target)

    def read(self, name: str, *plain: Any) -> bool:
        """A predicate's value: the class's, or the axioms' if it is hidden. Undefined is false."""
        model, subject = self.run.model, self.subject
        signature, methods = model.signatures[name], self.run.suite.methods.get(name)
        args = [model.term(each) if isinstance(each, str) else each for each in plain]
        args.insert(signature.arguments.index(subject.sort), subject)
        values = [subject.state if each is subject else each for each in args]
        model.believe({})
        if signature.domain and attempt(signature.domain, *values) is False:
            return False
        try:
            return bool(self.call(methods[0], args) if methods else signature.value(*values))
        except Undefined:
            return False
        except Open:
            raise Refused(f"{name} is hidden, and the axioms leave it open") from None
        except Refused as reason:
            if signature.domain is None or isinstance(reason, HeldBack):
                raise
            return False

    def broken(self, copy: MonitorCopy, happened: str, check: str, part: str) -> PropertyBroken:
        monitor = copy.monitor
        given = [f"{n} = {self.show(monitor.variables[n][0], v)}" for n, v in copy.values.items()]
        calls = [self.describe(step) + " (refused)" * (not ok) for step, ok in self.history[1:]]
        lines = [monitor.formula, f"Trace: {', '.join(calls)}", f"Broken: {part}"]
        lines[-1] += f" for {', '.join(given)}" * bool(given)
        return PropertyBroken(f"{happened}, which breaks {monitor.name}", check, "\n".join(lines))

    def show(self, sort: str, value: Any) -> str:
        if value is None or isinstance(value, str):
            return value or sort
        return repr(self.run.suite.real(sort, value))

    def describe(self, step: Step) -> str:
        values = ", ".join(self.show(*each) for each in self.sorted_values(step))
        return step.method.signature.name + f"({values})" * bool(values)
