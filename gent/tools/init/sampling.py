"""Trying a draft's constructor on values like those that its tests will give."""

from dataclasses import dataclass, field
from inspect import Parameter
from typing import Any

from gent.binding.guarding import attempt
from gent.engine.guards.wall import walled
from gent.engine.sorts import Mock
from gent.tools.init.members import Member
from gent.tools.init.sorts import Sorts
from gent.tools.init.subjects import Subject

# By the start of a sort. The first of each is the likeliest to be taken.
_SAMPLES: dict[str, list[Any]] = {
    "int": [1, 0, -1],
    "real": [1.0, 0.0, -1.0],
    "bool": [False, True],
    "str": ["a", ""],
    "bytes": [b"a", b""],
    "list": [[]],
    "iterable": [[]],
    "set": [set()],
    "dict": [{}],
}


@dataclass
class Trouble:
    left_out: set[str] = field(default_factory=set)  # Optional parameters that refuse a sample.
    least: dict[str, int] = field(default_factory=dict)  # Of the numbers that have a lower bound.
    refusal: str = ""  # Of the required arguments, where a bound does not account for it.


def trouble_in(creator: Member, subject: Subject) -> Trouble:
    trouble, parameters = Trouble(), creator.form.parameters
    sorts = {each.name: Sorts("", "").of(creator.type_of(each)) for each in parameters}
    samples = {name: _samples(sort) for name, sort in sorts.items()}
    usual = {each.name: samples[each.name][0] for each in parameters if each.default is each.empty}
    if refusal := _refusal(subject, parameters, usual):
        return Trouble(refusal=refusal)
    for each in parameters:
        name, values = each.name, samples[each.name]
        refusals = [_refusal(subject, parameters, usual | {name: value}) for value in values]
        if not any(refusals):
            continue
        if sorts[name] in ("int", "real") and each.default is not None:
            if refusals[2] and not refusals[0]:
                trouble.least[name] = 1 if refusals[1] else 0
                continue
        if name in usual:
            trouble.refusal = next(filter(None, refusals))
        else:
            trouble.left_out.add(name)
    return trouble


def _samples(sort: str) -> list[Any]:
    kind = sort.removeprefix("optional[").partition("[")[0].rstrip("]")
    return _SAMPLES.get(kind, [Mock(0)])


def _refusal(subject: Subject, parameters: Any, values: dict[str, Any]) -> str:
    """Empty if the constructor takes these values."""
    given = [each for each in parameters if each.name in values]
    by_place = [values[e.name] for e in given if e.kind is Parameter.POSITIONAL_ONLY]
    by_name = {e.name: values[e.name] for e in given if e.kind is not Parameter.POSITIONAL_ONLY}
    shown = (f"{n}={'a mock' if isinstance(e, Mock) else repr(e)}" for n, e in values.items())
    with attempt(), walled():
        try:
            subject.factory(*by_place, **by_name)
        except Exception as failure:
            return f"It raises {type(failure).__name__} for {', '.join(shown) or 'none'}"
    return ""
