"""The suite of a spec: what its model file builds, and what its checkers call.

A checker is plain Python. For each of its cases the model file has the same calls as a program,
from which a failure gets its script, and from which the engine goes on to reveal hidden state.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import pytest

from .findings import FAILURES, Finding, investigate
from .guards.wall import Blocked
from .methods import Code, Method, System
from .model import Model
from .oracles.base import Expected, Violation
from .oracles.choices import Law
from .oracles.laws import CheckLaw
from .oracles.predictions import Clauses
from .oracles.spec import SpecOracle
from .programs import Call, Compare, Look, Step, moved, targets
from .running import Run, Subject
from .search.base import Budget, Search
from .search.pairs import try_pairs
from .search.revealing import revealing_calls
from .sorts import Elements, Opaque, Sort
from .testing import Suite

if TYPE_CHECKING:
    from .properties import Properties

Row = tuple[Any, ...]  # A step as data: see `SpecSuite.program`.


class SpecSuite(Suite):
    oracle: SpecOracle
    oracle_class = SpecOracle
    properties: "Properties"  # Only if the spec has any.

    def __init__(
        self, system: System, model: Model, same: Any, sorts: Mapping[str, Sort], **options: Any
    ) -> None:
        super().__init__(system, self.oracle_class(model, same, system, sorts), **options)
        self.model, self.sorts = model, sorts
        for name, sort in sorts.items():
            if isinstance(sort, Elements | Opaque):
                sort.noun = name
            if isinstance(sort, Opaque):
                sort.name = name
                system.opaque.append(sort)
            elif "[" in name and not sort.is_object:  # It was named after its parts' labels.
                sort.name = name.replace(",", ", ")
        self.states: dict[str, list[Step]] = {}  # By the name of the function that builds each.
        self.cases: dict[str, dict[str, list[Step]]] = {}  # By the checker, then by its case.
        self.paths: dict[str, list[list[Step]]] = {}  # By the kind of the chart's goals.
        self.pairs: dict[str, Sequence[str]] = {}  # For each modifier, those that can follow it.
        self.lines: Sequence[int] = ()  # Of the quotes. They stand apart, since they change often.
        self._quotes: dict[str, tuple[str, str, Collection[str]]] = {}
        self._run = Run(self.session)  # The objects of the checker in progress.
        self._case: list[Step] = []

    # What the model file calls.

    def quote(self, name: str, text: str, file: str, about: Collection[str] = ()) -> None:
        """An axiom, a domain, an entry or a case. `about` has the operations that it defines."""
        self._quotes[name] = text, file, about

    def bind(
        self, operation: str, parameters: str, code: str, style: str = "is", **how: Any
    ) -> None:
        signature = self.model.signatures[operation]
        names = tuple(parameters.replace(",", " ").split())
        gives = how.pop("gives", None)
        given = how.pop("sorts", {})  # For the arguments that are given in a way of their own.
        method = Method(
            operation,
            [given.get(at) or self.sorts[each] for at, each in enumerate(signature.arguments)],
            self.sorts[signature.result],
            Code(names, code),
            style,
            Code(names, gives) if gives else None,
            how.pop("receiver", None),
            how.pop("constructor", signature.constructor),
            how.pop("may_give_value", False),
        )
        self.needs_wall |= any(each.has_text for each in method.sorts)
        about = (operation, *how.pop("shows", ()))
        self.oracle.clauses[self.system.add(method)] = Clauses(
            partial(self._quotes_on, about),
            [(self.sorts[sort], term) for sort, term in how.pop("returns", ())],
            [
                ([self._named(each) for each in kinds], cause)
                for kinds, cause in how.pop("raises", ())
            ],
            [(self._named(text), cause) for text, cause in how.pop("refuses", ())],
            **how,
        )

    def law(
        self, name: str, variables: Any, holds: Any, calls: Any = (), watched: bool = True
    ) -> None:
        law = self.oracle.choices.laws[name] = Law(
            partial(self.cite, name), variables, holds, calls
        )
        if watched:
            self.oracle.choices.watched.append(law)

    def program(self, rows: Sequence[Row]) -> list[Step]:
        """A row is `(number, state)`, `(target, operation, *arguments)`, or a check of objects."""
        steps: list[Step] = []
        for head, name, *args in rows:
            if head == "look":
                steps.append(Look(name))
            elif head == "compare":
                steps.append(Compare(name, *args))
            elif head == "law":
                steps.append(CheckLaw(self.oracle.choices.laws[name], tuple(args), self.oracle))
            elif name in self.states:
                built = moved(self.states[name], 100 * (head + 1))
                steps += [each.renumbered({targets(built)[-1]: head}) for each in built]
            else:
                operation, _, place = name.partition("#")
                method = self.system.spellings[operation][int(place or 0)]
                steps.append(Call(method, tuple(args), head))
        return steps

    def state(self, name: str, *rows: Row) -> None:
        self.states[name] = self.program(rows)

    def case(self, checker: str, case: str, *rows: Row) -> None:
        self.cases.setdefault(checker, {})[case] = program = self.program(rows)
        self.starts.append([each for each in program if isinstance(each, Call)])

    def path(self, kind: str, *rows: Row) -> None:
        self.paths.setdefault(kind, []).append(self.program(rows))

    # What the tests call.

    def build(self, builder: Callable[[], Any]) -> Any:
        """What the function builds, but with the engine making the calls."""
        number = self._number(builder)
        return self._run.objects[number].real

    def call(self, operation: str, *reals: Any) -> Any:
        """Make one call as the refinement says, and hold it to the spec."""
        method, run = self.system.spellings[operation][0], self._run
        target = run.free_number() + 1000 if method.gives_object else None
        run.hands_on_results = True
        if not run.call(method, self._arguments(method.sorts, reals), target):
            self.go_on_after_refusal()
            return reals[method.receiver] if method.receiver is not None else None
        return run.result if target is None or method.style == "does" else run.objects[target].real

    def go_on_after_refusal(self) -> None:
        """The latest call, which the test needs, was not accepted."""
        pytest.skip("the class refused a call that has no domain, and that this test needs")

    def assert_refused(self, operation: str, *reals: Any) -> None:
        methods = self.system.spellings[operation]
        method = next(each for each in methods if not self.oracle.clauses[each].unchecked)
        args = self._arguments(method.sorts, reals)
        assert self._run.predict(method, args).expected is Expected.REFUSAL
        self._run.call(method, args)

    def assert_same(self, real: Any, expected: Callable[[], Any]) -> None:
        """The object behaves like, and equals, the one that `expected` builds."""
        twin = self._number(expected)
        pattern = self._run.objects[twin]
        number = self._adopt(real, pattern.sort, pattern.state)
        self._run.play([Look(number), Compare(number, twin)])

    def assert_state(self, real: Any) -> None:
        """The object is in the state that the spec gives for the calls so far."""
        known = [number for number, each in self._run.objects.items() if each.real is real]
        if known:
            self._run.look(known[-1])
            return
        last = next(each for each in reversed(self._case) if isinstance(each, Look))
        with Run(self.session) as run:
            run.play([each for each in self._case if isinstance(each, Call)])
        if (pattern := run.objects.get(last.number)) is not None:
            self._run.look(self._adopt(real, pattern.sort, pattern.state))

    def assert_law(self, name: str, *reals: Any) -> None:
        """The axiom holds for what the class chooses."""
        law = self.oracle.choices.laws[name]
        args = self._arguments([self.sorts[each] for each in law.variables.values()], reals)
        calls = self.session.accepted.total()
        CheckLaw(law, args, self.oracle).play(self._run)
        if calls == self.session.accepted.total():
            pytest.skip("the spec leaves this open, and the class has no way to show its choice")

    def follow_paths(self, kind: str) -> None:
        self.check(*self.paths[kind])

    def try_pairs_of_modifiers(self) -> None:
        search = Search(self.session, Budget(200_000, 5), 0, self.paths.get("transition", ()))
        missed = try_pairs(search, self.pairs)
        self.fail_on(search.findings)
        if missed:
            more = f" (and {len(missed) - 1} more)" if len(missed) > 1 else ""
            self.session.notes.append(
                f"not tried, since no allowed calls were found for it: {missed[0]}{more}"
            )

    def run_test(self, test: Callable[..., None], case: str, arguments: dict[str, Any]) -> None:
        __tracebackhide__ = True
        cases = self.cases.get(test.__name__)
        if cases is None:
            test(**arguments)
            return
        self._case = program = cases[max((each for each in cases if each in case), key=len)]
        if self.session.bans(program):
            pytest.skip("it needs a call that hangs")
        about = [
            self.cite(name)
            for name, (text, *_) in self._quotes.items()
            # Of an entry with several cases, the failure itself quotes the one that applied.
            if text == test.__doc__ and f"{name}.case1" not in self._quotes
        ]
        try:
            with Run(self.session) as self._run:
                test(**arguments)
        except (Exception, pytest.fail.Exception, *FAILURES) as failure:
            self._explain(program, failure, about)
            if self._run.has_slipped and not isinstance(failure, FAILURES):
                pytest.skip("time passed in a call, so it is not the instant that this test is for")
            raise
        last = [each.number for each in program if isinstance(each, Look)][-1:]
        calls = [each for each in program if isinstance(each, Call)]
        endings = [e for number in last for e in revealing_calls(self.session, program, number)]
        self.check(*([*calls, *ending] for ending in endings), about=about)

    def is_declared(self, method: Any, kind: type) -> bool:
        return bool(self.oracle.clauses[method].raises)

    def _explain(self, program: list[Step], failure: BaseException, about: list[str]) -> None:
        """Fail with the engine's account of the same calls, if it sees the failure too."""
        if isinstance(failure, Blocked):
            banned = len(self.session.banned)
            self.check(program)  # The engine's own calls show which one it was.
            if len(self.session.banned) == banned:
                self.session.leave_untested(self._run.method, failure)
            pytest.skip(self.session.notes[-1])
        first = failure if isinstance(failure, FAILURES) else Violation(str(failure))
        finding: Finding = investigate(self.session, program, first)
        if finding.repeats:
            self.fail([finding], about)
        failure.add_note("\n".join(about))

    def _arguments(self, sorts: Sequence[Sort], reals: Sequence[Any]) -> tuple[Any, ...]:
        pairs = zip(sorts, reals, strict=True)
        return tuple([self._number(r) if s.is_object else s.from_python(r) for s, r in pairs])

    def _number(self, real: Any) -> int:
        """Of an object that the engine has made, or of a new one for a function that builds one."""
        run = self._run
        for number, subject in reversed(run.objects.items()):
            if subject.real is real:
                return number
        program = moved(self.states[real.__name__], run.free_number())
        for step in program:
            if not step.play(run):
                self.go_on_after_refusal()
        return targets(program)[-1]

    def _adopt(self, real: Any, sort: Sort, state: Any) -> int:
        run = self._run
        known = next((each for each in run.objects.values() if each.real is real), None)
        number = run.free_number()
        run.objects[number] = Subject(real, sort, state, known.helpers if known else {})
        return number

    def _named(self, text: str) -> tuple[str, Any]:
        return text, eval(text, self.system.namespace)

    def cite(self, name: str) -> str:
        text, file, _ = self._quotes[name]
        return f"{text}  ({file}:{self.lines[list(self._quotes).index(name)]})"

    def _quotes_on(self, operations: Sequence[str], part: str) -> list[str]:
        wanted = set(operations) if part == "value" else {f"{part} of {operations[0]}"}
        return [self.cite(name) for name, (*_, about) in self._quotes.items() if wanted & {*about}]
