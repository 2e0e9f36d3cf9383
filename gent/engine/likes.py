"""The suite of code that is held to a reference with no spec: what its model file builds."""

import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import count
from typing import Any

import pytest

from .clocks import restore_time
from .findings import Finding
from .methods import Code, Method, System
from .oracles.leading import Leader, ReferenceOracle, Waits
from .oracles.reference import Reference
from .programs import Call, Step
from .search.base import Budget, Search
from .search.values import never_accepted, try_listed_values
from .sorts import Draws, Opaque, Sort
from .testing import Suite

_INPUTS, _ACCEPTANCE = Budget(12_000, 2), Budget(100_000, 10)  # The first is for each function.
_TRIES = 3
_STYLES = {"changes": "does", "makes": "either", "assigns": "gives"}


class Calls(System):
    """The calls of one side. The model file builds them twice, with other classes."""

    def __init__(self, namespace: dict[str, Any], imports: Sequence[str], awaits: bool) -> None:
        super().__init__(namespace, imports, awaits)
        self.traits: dict[Method, Collection[str]] = {}

    def keep_time(self, sort: Sort, constants: Sequence[float]) -> None:
        """Give each object of the sort a `clock`, which its code then goes by."""
        self.namespace["gent"] = sys.modules[__package__ or ""]
        self.collaborators[sort] = {"clock": Code((), "gent.FakedTime()")}
        self.call(
            "wait",
            "await clock.wait(seconds)" if self.awaits else "clock.sleep(seconds)",
            {"x": sort, "seconds": Waits("wait", constants=constants)},
            "changes",
        )

    def pass_back(self, label: str) -> Opaque:
        """The sort of the ids that this side makes up. A script keeps them under the label."""
        self.opaque.append(Opaque(label))
        self.imports = [*self.imports, f"{label} = {{}}"]
        return self.opaque[-1]

    def call(
        self,
        name: str,
        code: str,
        parameters: Mapping[str, Sort],
        effect: str = "reads",
        traits: Collection[str] = (),
        result: Sort | None = None,
        gives_id: tuple[Opaque, str] | None = None,
    ) -> None:
        """A call `reads`, `creates`, `changes`, `makes` a new object, or `assigns` as `+=` does.

        Among its traits: it `grows` the object, or `multiplies` its size, or gent has `guessed`
        a parameter's sort, or its cost `explodes` with its numbers.
        """
        sorts = list(parameters.values())
        result = sorts[0] if effect in _STYLES else result
        method = Method(
            name, sorts, result, Code(tuple(parameters), code), _STYLES.get(effect, "is")
        )
        method.constructor, method.gives_id = "grows" in traits, gives_id
        self.traits[self.add(method)] = traits


class LikeSuite(Suite):
    def __init__(
        self, system: Calls, like: Calls, name: str, home: str, uses_files: bool, effort: float
    ) -> None:
        super().__init__(system, ReferenceOracle(), effort)
        self.reference = reference = Reference(system, like, name, home)
        self.oracle.shadow = lambda run: Leader(reference, run)
        self.needs_wall, reference.uses_files = True, uses_files
        reference.largest = {m.operation: 16 for m, e in system.traits.items() if "explodes" in e}
        self.effort *= min(len({each.owner for each in system.methods} - {None}), 4) or 1

    def run_test(self, test: Any, case: str, arguments: dict[str, Any]) -> None:
        try:
            test(**arguments)
        finally:
            restore_time()

    def search(self, strategy: Callable[[Search], str], budget: Budget, seed: int = 0) -> None:
        """A hang of the reference uses up a search's time, so the search then starts again."""
        reference, notes = self.reference, self.session.notes
        for tries_left in reversed(range(_TRIES)):
            before, start = (set(reference.avoided), dict(reference.largest)), len(notes)
            super().search(strategy, budget, seed)
            if before == (reference.avoided, reference.largest) or not tries_left:
                return
            notes[start:] = [each for each in notes[start:] if not each.startswith("covered:")]

    def try_every_operation(self, seed: int) -> None:
        search = Search(self.session, _ACCEPTANCE, seed)
        self.session.notes += [f"not tried: {each}" for each in try_listed_values(search)[:6]]
        missing = never_accepted(search, ())
        self.fail_on(search.findings)
        self.fail_if_always_stopped()
        if not any(each.objects or not each.gives_object for each in +self.session.accepted):
            pytest.fail("The reference accepted no call, so nothing was checked.", pytrace=False)
        refused = {method.operation for method, _ in self.session.refusals}
        if untried := [each for each in missing if each not in refused]:
            self.session.notes.append(f"not reached in this search: {', '.join(untried)}")
        if missing := [each for each in missing if each in refused]:
            self.session.notes.append(
                f"only refusals were compared, as the reference accepted no call of "
                f"{', '.join(missing)}. Name values for it, as in --bind 'PARAMETER in [...]'"
            )

    def try_many_inputs(self, seed: int) -> None:
        functions = [each for each in self.system.methods if not each.objects and not each.result]
        self.search(lambda s: _try_inputs(s, functions), _INPUTS.scaled(len(functions)), seed)

    def fail_on(self, findings: Sequence[Finding], about: Sequence[str] = ()) -> None:
        """Where the reference is random, a difference that does not come again may be chance."""
        kept = [each for each in findings if each.repeats or not self.reference.varies]
        if len(kept) < len(findings):
            self.session.notes.append("a search ended at a difference that did not come again")
        super().fail_on(kept, about)


def _try_inputs(search: Search, functions: Sequence[Method]) -> str:
    """Each function in turn, with arguments of all sizes, and now and then an awkward one."""
    calls = search.session.calls
    for number in count():
        if not search.has_left() or not search.allowed(functions):
            break
        draws, program = Draws(f"{search.seed} inputs {number}"), list[Step]()
        draws.spread, draws.offset = draws.pick((2, 4, 10, 40, 300)), draws.below(60)
        with search.trial(program) as run:
            for method in search.allowed(functions):
                search.overhead += 3
                draws.size = draws.pick((1, 2, 3, 5, 8, 20))
                related: dict[Sort, list[Any]] = {}
                draws.related, args = related, []
                for sort in method.sorts:
                    value = draws.value(sort)
                    if draws.chance(0.15):
                        value = draws.pick(sort.borderline(value))  # type: ignore[attr-defined]
                    args.append(value)
                    for inner, part in [(sort, value), *sort.parts(value)]:
                        related.setdefault(inner, []).append(part)
                program.append(Call(method, tuple(args)))
                program[-1].play(run)
    return f"{search.session.calls - calls:,} calls of functions"
