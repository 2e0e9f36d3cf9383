"""Each listed value through each operation that can take it, and each operation at least once."""

from collections.abc import Collection, Sequence
from typing import Any

from ..methods import Method
from ..oracles.base import Expected, Prediction
from ..programs import Call, Program, Step
from ..sorts import Draws, Sort
from .base import Search
from .walker import Walker


def try_listed_values(search: Search) -> list[str]:
    """Gives the listed values that some operation never got."""
    firsts = [each[0] for each in search.system.spellings.values()]
    missed = []
    for sort in dict.fromkeys(sort for each in firsts for sort in each.sorts):
        # A short list goes through every spelling.
        methods = search.system.methods if len(sort.listed) < 10 else firsts
        takers = sorted((e for e in methods if sort in e.sorts), key=lambda e: not e.constructor)
        # Where there is one value, any accepted call has had it.
        for index, value in enumerate(sort.listed if sort.count != 1 else ()):
            if not search.has_left():
                missed.append(f"{len(sort.listed) - index} listed values of {sort.name}")
                break
            reached = _offer(search, sort, value, takers, Draws(f"{search.seed} listed {index}", 3))
            names = {each.operation for each in takers} - {each.operation for each in reached}
            if names and not search.findings:
                shown = repr(sort.to_python(value))[:40]
                missed.append(f"{shown} as an argument of {', '.join(sorted(names))}")
    return missed


def _offer(
    search: Search, sort: Sort, value: Any, takers: Sequence[Method], draws: Draws
) -> set[Method]:
    reached: set[Method] = set()
    program: list[Step] = []
    with search.trial(program) as run:
        walker = Walker(search, run, program, draws)
        walker.large_numbers = True
        for method in search.allowed(takers):
            for at in [at for at, each in enumerate(method.sorts) if each is sort]:
                if _give(walker, method, at, value):
                    reached.add(method)
    return reached


def _give(walker: Walker, method: Method, at: int, value: Any) -> bool:
    """Make the call with this value at this place: inside its domain if that can be arranged."""
    search, sort, owner = walker.search, method.sorts[at], method.owner
    reads = search.reads(owner)
    for turn in range(8):
        if owner is not None:
            if walker.current is None or walker.subject.sort is not owner or turn == 3:
                if not walker.create(owner):
                    return False
            if turn:  # The object may have to hold the value first.
                walker.fixed = {sort: lambda: value} if turn % 2 else {}
                growers = search.growers(owner) if turn < 4 else []
                walker.attempt(growers or search.changes(owner))
                walker.fixed = {}
        drawn = walker.arguments(method.sorts, method.receiver)
        if drawn is None:
            continue
        args = (*drawn[:at], value, *drawn[at + 1 :])
        expected = walker.run.predict(method, args).expected
        if expected is Expected.FORBIDDEN or (expected is Expected.REFUSAL and turn < 6):
            continue
        if walker.call(method, args) and method.gives_object:
            walker.fixed = {sort: lambda: value}
            walker.glance([each for each in reads if each.owner is walker.subject.sort], 3)
            walker.fixed = {}
            walker.look()
        return True
    return False


def never_accepted(search: Search, excused: Collection[str] = ()) -> list[str]:
    """Try hard for each operation that has not been accepted yet. Gives those that never were."""

    def missing() -> list[str]:
        accepted, banned = search.session.accepted, search.session.banned
        return [
            name
            for name, methods in search.system.spellings.items()
            if name not in excused and not any(accepted[e] or e in banned for e in methods)
        ]

    for start in search.starts[:200]:  # Among them are the refusals, whose kinds are noted too.
        search.try_program(start)
    starts: list[Program] = sorted(search.starts, key=len)
    for start in reversed(starts):  # A slow class may have time for no more than these.
        if {each.method.operation for each in start if isinstance(each, Call)} & {*missing()}:
            if search.has_left(0.5):
                search.try_program(start)
    for number in range(len(starts) + 300):
        if not missing() or not search.has_left():
            break
        program: list[Step] = []
        with search.trial(program) as run:
            walker = Walker(search, run, program, Draws(f"{search.seed} accept {number}"))
            if number % 2 and number // 2 < len(starts):
                walker.start_from(starts[number // 2])
            elif search.sorts:
                walker.create(walker.draws.pick(search.sorts))
            for _ in range(12):
                sort = None if walker.current is None else walker.subject.sort
                methods = [*search.methods_of(sort), *search.methods_of(None)]
                left = missing()
                wanted = [each for each in methods if each.operation in left]
                if search.system.opaque:  # Another call may have to give it an argument.
                    walker.attempt([each for each in methods if not each.gives_object])
                for method in wanted:
                    if method.owner is None or method.owner is walker.subject.sort:
                        walker.attempt([method], _may_be_accepted)
                if walker.current is not None:
                    changes = search.methods_of(walker.subject.sort)
                    walker.attempt([each for each in changes if each.gives_object])
    return missing()


def _may_be_accepted(prediction: Prediction) -> bool:
    return prediction.expected is not Expected.REFUSAL
