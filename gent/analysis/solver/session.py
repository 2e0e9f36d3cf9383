"""The one place that talks to z3."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import z3

from gent.analysis.solver.smt import text

# The budget is in z3's own steps, which repeat exactly. The clock is only a backstop.
STEPS = 60_000
_INSTANCES = 400
_MILLISECONDS = 5_000


class Session:
    def __init__(self, steps: int = STEPS) -> None:
        self._names = 0
        self._unsent: list[str] = []
        self._flags: dict[str, Any] = {}
        # z3 takes as long to start as a small spec takes to decide, and lets Python run meanwhile.
        self._starting = threading.Thread(target=self._start, args=[steps])
        self._starting.start()

    def _start(self, steps: int) -> None:
        self._context = z3.Context()
        self._started = solver = z3.SimpleSolver(ctx=self._context)
        solver.set(rlimit=steps, timeout=_MILLISECONDS, random_seed=0, mbqi=False, ctrl_c=False)
        solver.set(auto_config=False)

    @cached_property
    def _solver(self) -> Any:
        self._starting.join()
        return self._started

    def add(self, *commands: str) -> None:
        self._unsent += commands

    def _send(self) -> None:
        """z3 reads one long text faster than many short ones."""
        if self._unsent:
            commands, self._unsent = self._unsent, []
            self._solver.from_string("\n".join(commands))

    def name(self, prefix: str) -> str:
        """A new symbol. The user's own names never reach z3, so none can clash with its words."""
        self._names += 1
        return f"{prefix}{self._names}"

    @contextmanager
    def scope(self, *commands: str) -> Iterator[None]:
        self._send()
        self._solver.push()
        try:
            self.add(*commands)
            yield
        finally:
            self._unsent = []
            self._solver.pop()

    def check(self, assuming: Iterable[str] = ()) -> bool | None:
        """Whether the assertions can all hold; None if z3 cannot tell."""
        self._send()
        solver, flags = self._solver.solver, [self._flag(name).ast for name in assuming]
        array = (z3.Ast * len(flags))(*flags)
        context = self._context.ref()
        answer = z3.Z3_solver_check_assumptions(context, solver, len(flags), array)
        return None if answer == z3.Z3_L_UNDEF else bool(answer == z3.Z3_L_TRUE)

    def renew_instances(self) -> None:
        """z3 counts instances of quantifiers over a solver's life, and not for each check."""
        self._solver.set("qi.max_instances", self._count("quant instantiations") + _INSTANCES)

    @property
    def steps(self) -> int:
        """How many z3 has taken so far."""
        return self._count("rlimit count")

    def _count(self, key: str) -> int:
        statistics = self._solver.statistics()
        return int(statistics.get_key_value(key)) if key in statistics.keys() else 0  # noqa: SIM118

    def can_hold(self, formula: str) -> bool:
        with self.scope(f"(assert {formula})"):
            return self.check() is True

    def core(self) -> set[str]:
        return {flag.decl().name() for flag in self._solver.unsat_core()}

    def least(self, names: Iterable[str]) -> list[int]:
        """Fix each integer constant in turn at its value nearest zero, after a check that held.

        Models vary between releases of z3. The least model does not.
        """
        values = []
        model = self._solver.model()
        for name in names:
            constant = z3.Int(name, self._context)
            best = model.eval(constant, model_completion=True).as_long()
            low, is_halving = 0, False
            while low < _place(best):
                # A model often lies on a bound, and most other values are small.
                middle = (low + _place(best)) // 2
                last = _place(best) - 1 if not is_halving else middle if low else 0
                bounds = f"(<= {text(-(last // 2))} {name} {(last + 1) // 2})"
                with self.scope(f"(assert {bounds})"):
                    if self.check():
                        model = self._solver.model()
                        best = model.eval(constant, model_completion=True).as_long()
                        is_halving = not is_halving
                    else:
                        low = last + 1
            self.add(f"(assert (= {name} {text(best)}))")
            values.append(best)
        return values

    def _flag(self, name: str) -> Any:
        if name not in self._flags:
            self._flags[name] = z3.Bool(name, self._context)
        return self._flags[name]


def _place(number: int) -> int:
    """Its place in the order 0, 1, -1, 2, -2."""
    return 2 * number - 1 if number > 0 else -2 * number
