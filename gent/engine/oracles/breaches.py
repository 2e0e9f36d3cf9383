"""A broken temporal property, with its trace in the words of the spec."""

from collections.abc import Collection, Sequence
from typing import Any

from ..methods import Method
from ..programs import Call, Check, Step
from ..sorts import Members, Sort
from .base import Violation, describe
from .monitors import OTHER, Broken, Event, Monitor


class Breach(Violation):
    """No continuation of the trace can satisfy the property."""

    def __init__(
        self, monitor: Monitor, broken: Broken, event: Event, events: Collection[str], quote: str
    ) -> None:
        super().__init__("", because=[quote])
        self.monitor, self.broken, self.culprit, self.events = monitor, broken, event[0], events

    def shown_by(self, happened: str, check: Check) -> "Breach":
        self.happened, self.check = f"{happened}, which breaks {self.monitor.name}", check
        self.args = (self.happened,)
        return self

    def reasons(self, trace: Sequence[Step]) -> Sequence[str]:
        calls = [each for each in trace if isinstance(each, Call)]
        number, shown = calls[-1].args[calls[-1].method.receiver or 0], list[str]()
        for call in reversed(calls):  # Back through the objects that this one was made from.
            receiver = None if call.method.receiver is None else call.args[call.method.receiver]
            gives_it = call.target == number and not call.was_refused
            if gives_it and call.method.result is not call.method.owner:
                break
            is_fork = call.method.result is call.method.owner and call.target != number
            if gives_it or (receiver == number and (call.was_refused or not is_fork or not shown)):
                number = receiver
                if call.method.operation in self.events or call.method.is_wait:
                    shown.append(show(call) + (" (refused)" if call.was_refused else ""))
        pairs = zip(self.monitor.variables.items(), self.broken.valuation, strict=True)
        given = ", ".join(f"{name} = {_show_value(sort, value)}" for (name, sort), value in pairs)
        return [
            *self.because,
            f"Trace: {', '.join(reversed(shown))}",
            f"Broken: {self.broken.part}" + (f" for {given}" if given else ""),
        ]


def show(call: Call) -> str:
    """As a formula writes it."""
    pairs = but_receiver(call.method, list(zip(call.method.sorts, call.args, strict=True)))
    values = ", ".join(sort.name if sort.is_object else _show_value(sort, e) for sort, e in pairs)
    return f"{call.method.operation}({values})" if values else call.method.operation


def _show_value(sort: Sort, value: Any) -> str:
    if value is OTHER:
        return "any other value"
    return value[0] if isinstance(sort, Members) else describe(sort.to_python(value))


def but_receiver(method: Method, items: Sequence[Any]) -> list[Any]:
    return [each for at, each in enumerate(items) if at != method.receiver]
