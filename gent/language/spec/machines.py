"""Checking the state notation, and lowering it to operations of the checked spec.

Names may be used before they are declared, and the sort of a `let` or of an entry's result is
inferred. So each member is checked when it is first needed.
"""

from collections.abc import Sequence

from gent.common.errors import GentError, Problems, Span, error
from gent.language.spec.cases import check_cases, choice_among, choice_of
from gent.language.spec.creators import from_nothing
from gent.language.spec.members import Member, MemberSorter
from gent.language.spec.model import (
    THIS,
    TRUE,
    App,
    Axiom,
    Case,
    Const,
    Entry,
    Let,
    Machine,
    Operation,
    Prim,
    Term,
    Var,
)
from gent.language.spec.scopes import Scope, Scopes
from gent.language.spec.sorts import BOOL, REAL, Sort, as_held
from gent.language.spec.terms import expanded, variables
from gent.language.syntax import tree

_DEEPEST = 30  # Of members that wait for one another.


class Machines:
    def __init__(self, scopes: Scopes, problems: Problems) -> None:
        self.scopes, self.problems = scopes, problems
        self.operations: list[Operation] = []  # Entries first, so that a name finds them first.
        self._members: list[Member] = []
        self._by_name: dict[str, list[Member]] = {}
        self._invariants: list[tuple[Scope, tree.Statement]] = []
        self._choice_sorts: dict[tuple[Scope, Span], Sort] = {}
        self._algebraic: Sequence[Operation] = ()
        self._resolved: dict[Member, Operation | GentError] = {}
        self._waiting: list[Member] = []
        self._entries: dict[Operation, Entry] = {}
        self.lets: dict[Operation, Let] = {}

    def declare(self, scope: Scope) -> None:
        """Take in a spec's members. Their sorts may open other specs."""
        self._invariants += [(scope, each) for each in scope.syntax.invariants]
        for syntax in scope.syntax.members:
            with self.problems:
                self._declare(scope, syntax)

    def check(self, algebraic: Sequence[Operation]) -> dict[Sort, Machine]:
        self._algebraic = algebraic
        scopes = {member.this: member.scope for member in self._members}
        for scope, statement in self._invariants:
            if not any(this.sort == scope.main for this in scopes):
                hint = "State it under `axioms`."
                raise error("only a state spec has invariants", statement.formula.span, hint)
        clocks = {this: self._complete(scope, this) for this, scope in scopes.items()}
        for member in self._members:
            if member not in clocks.values():
                with self.problems:
                    self._resolve(member, member.syntax.name.span)
        invariants = self._checked_invariants()
        self.problems.stop_if_any()
        machines = {}
        for this, clock in clocks.items():
            with self.problems:
                machines[this.sort] = self._machine(this, clock, invariants.get(this.sort, []))
        return machines

    def _declare(self, scope: Scope, syntax: tree.Member) -> Member:
        if scope.main is None or scope.main.kind != "data":
            message = (
                f"`{scope.syntax.name.text}` is a parameter sort here, so it can have no state"
            )
            raise error(message, scope.syntax.name.span)
        this = Var(THIS, scope.main)
        if isinstance(syntax, tree.Declaration):
            member = Member(scope, syntax, this, (), (), self.scopes.sort(scope, syntax.sort))
        else:
            _distinct([each.name for each in syntax.parameters])
            sorts = [self.scopes.argument_sort(scope, each.sort) for each in syntax.parameters]
            names = [each.name.text for each in syntax.parameters]
            parameters = tuple(map(Var, names, map(as_held, sorts)))
            member = Member(scope, syntax, this, parameters, tuple(sorts))
        for choice in syntax.choices if isinstance(syntax, tree.Entry) else ():
            if isinstance(choice.among, tree.SortName):
                self._choice_sorts[scope, choice.name.span] = self.scopes.sort(scope, choice.among)
        return self._add(member)

    def _add(self, member: Member) -> Member:
        name = member.syntax.name
        for other in self._by_name.get(name.text, ()):
            alike = isinstance(other.syntax, tree.Entry) == isinstance(member.syntax, tree.Entry)
            if other.this == member.this and alike and other.declared == member.declared:
                if other.syntax is member.syntax:  # Two parents share it.
                    return other
                message = f"`{name.text}` is already declared at {other.syntax.name.span.place}"
                raise error(message, name.span)
        self._by_name.setdefault(name.text, []).append(member)
        self._members.append(member)
        return member

    def _complete(self, scope: Scope, this: Var) -> Member | None:
        """Add `make()` if there is no creator. Gives the variable `now`, if the name is free."""
        span = scope.syntax.name.span
        for each in self._algebraic:
            if each.constructor and each.result == this.sort:
                message = f"`{this.sort.name}` has a state, so only entries can build it"
                raise error(message, each.span, "Write this under `operations`.")
        own = [each for each in self._members if each.this == this]
        if not any(each.is_creator for each in own):
            case = tree.Case(None, None, None, False, (), span)
            self._declare(scope, tree.Entry(tree.Name("make", span), True, (), None, (), (case,)))
        taken = [each.name for each in own if not each.is_constructor]
        if "now" in taken or any(each.name == "now" for each in self._algebraic):
            return None
        now = tree.Name("now", span)
        syntax = tree.Declaration(now, tree.SortName(now, ()), tree.Number(0, span))
        return self._add(Member(scope, syntax, this, (), (), REAL))

    def _sorter(self, this: Var, parameters: Sequence[Var] = ()) -> MemberSorter:
        sorter = MemberSorter(self._algebraic, self._by_name, self._resolve, this, self.lets)
        return sorter.with_variables({each.name: each for each in parameters})

    def _resolve(self, member: Member, use: Span) -> Operation:
        if member in self._waiting:
            hint = (
                "A `let` or an entry cannot recurse. Use a comprehension, or keep the value in a "
                "variable.\nOr declare a function of plain values under `others`, define it by "
                "axioms, and list it as `hidden`."
            )
            raise error(f"`{member.name}` is defined in terms of itself", use, hint)
        if len(self._waiting) > _DEEPEST:
            message = f"`{member.name}` is used through more than {_DEEPEST} other names"
            raise error(message, use, "Declare each name before those that use it.")
        if member not in self._resolved:
            self._waiting.append(member)
            try:
                self._resolved[member] = self._lower(member)
            except GentError as failure:
                self._resolved[member] = failure
            self._waiting.pop()
        resolved = self._resolved[member]
        if isinstance(resolved, GentError):
            raise resolved
        return resolved

    def _lower(self, member: Member) -> Operation:
        syntax = member.syntax
        if isinstance(syntax, tree.Declaration):
            assert member.sort
            return self._operation(member, member.sort).operation
        sorter = self._sorter(member.this, member.parameters)
        if isinstance(syntax, tree.Let):
            value = sorter.whole(syntax.value)
            call = self._operation(member, value.sort)
            self.lets[call.operation] = Let(call, value)
            return call.operation
        _distinct([each[0] for each in (*syntax.parameters, *syntax.locals, *syntax.choices)])
        named = {}
        for name, written in syntax.locals:
            named[name.text] = sorter.whole(written)
            sorter = sorter.with_variables({name.text: named[name.text]})
        requires = sorter.whole(syntax.requires, BOOL) if syntax.requires else TRUE
        choices = []
        for name, among in syntax.choices:
            if isinstance(among, tree.SortName):
                choice = choice_of(
                    name, self._choice_sorts[member.scope, name.span], self._algebraic
                )
            else:
                choice = choice_among(sorter, name, among)
            choices.append(choice)
            sorter = sorter.with_variables({name.text: choice.variable})
        cases, result = check_cases(sorter, syntax, choices)
        call = self._operation(member, member.this.sort if member.is_constructor else result)
        self._entries[call.operation] = Entry(call.operation, call, requires, cases, result, named)
        return call.operation

    def _operation(self, member: Member, result: Sort | None) -> App:
        assert result
        syntax = member.syntax
        receiver = () if member.is_creator else (member.this,)
        operands = (*receiver, *member.parameters)
        rivals = sorted(
            self._by_name[member.name], key=lambda each: not isinstance(each.syntax, tree.Entry)
        )
        rank = rivals.index(member) + sum(each.name == member.name for each in self._algebraic)
        operation = Operation(
            member.name,
            tuple(each.sort for each in operands),
            result,
            syntax.name.span,
            f"{member.name}/{rank + 1}" if rank else member.name,
            constructor=member.is_constructor,
            home=member.this.sort,
            declared=(*(each.sort for each in receiver), *member.declared),
            defaults=() if isinstance(syntax, tree.Declaration) else self._defaults(member, syntax),
            hidden=not isinstance(syntax, tree.Entry),
            new=member.is_creator,
        )
        return App(operation, operands)

    def _defaults(self, member: Member, syntax: tree.Entry | tree.Let) -> tuple[Term, ...]:
        defaults: list[Term] = []
        for (name, _, value), parameter in zip(syntax.parameters, member.parameters, strict=True):
            if value:
                sorter = self._sorter(member.this, member.parameters)
                defaults.append(expanded(sorter.whole(value, parameter.sort), self.lets))
                if variables(defaults[-1]):
                    hint = f"Write `{name.text}: optional[...] = None`, and test for None."
                    raise error("a default must be a constant", value.span, hint)
            elif defaults:
                raise error(f"`{name.text}` follows a default, so it needs one too", name.span)
        return tuple(defaults)

    def _checked_invariants(self) -> dict[Sort, list[Axiom]]:
        found: dict[Sort, list[Axiom]] = {}
        for scope, (label, written) in self._invariants:
            assert scope.main
            with self.problems:
                formula = self._sorter(Var(THIS, scope.main)).whole(written, BOOL)
                invariant = Axiom(formula, written.span, label.text if label else "")
                found.setdefault(scope.main, []).append(invariant)
        return found

    def _machine(self, this: Var, clock: Member | None, invariants: list[Axiom]) -> Machine:
        first: dict[Operation, Term | None] = {}
        own = [each for each in self._members if each.this == this]
        for member in own:  # `now` is last, so by then all that may use it has been checked.
            syntax = member.syntax
            if isinstance(syntax, tree.Declaration) and member in self._resolved:
                variable = self._resolve(member, syntax.name.span)
                value, sorter = syntax.value, self._sorter(this)
                first[variable] = sorter.whole(value, variable.result) if value else None
        operations = [self._resolve(m, m.syntax.name.span) for m in own if m in self._resolved]
        entries = [self._entries[each] for each in operations if each in self._entries]
        entries = [
            from_nothing(e, this, first, self.lets) if e.operation.new else e for e in entries
        ]
        now = wait = None
        if clock and clock in self._resolved:
            now = self._resolve(clock, clock.syntax.name.span)
            _keep_off(now, entries)
            entries.append(self._passing_of_time(this, now))
            wait = entries[-1].operation
        lets = tuple(self.lets[each] for each in operations if each in self.lets)
        self.operations += [each.operation for each in entries]
        self.operations += [*first, *(each.call.operation for each in lets)]
        return Machine(
            this.sort, this, tuple(first), tuple(entries), lets, tuple(invariants), now, wait
        )

    def _passing_of_time(self, this: Var, now: Operation) -> Entry:
        taken = {each.name for each in self._algebraic}.union(self._by_name)
        name = "wait"
        while name in taken:
            name += "_"
        key = f"{name}/{this.sort.name}" if any(e.key == name for e in self.operations) else name
        sorts, seconds = (this.sort, REAL), Var("Seconds", REAL)
        operation = Operation(
            name, sorts, this.sort, now.span, key, True, home=this.sort, declared=sorts, hidden=True
        )
        later = Prim("+", (App(now, (this,)), seconds), REAL)
        case = Case(TRUE, (), None, None, False, {now: later}, now.span)
        requires = Prim(">=", (seconds, Const(0, REAL)))
        return Entry(operation, App(operation, (this, seconds)), requires, (case,), None)


def _distinct(names: Sequence[tree.Name]) -> None:
    seen = set()
    for name in names:
        if name.text in seen:
            raise error(f"`{name.text}` is already a name in this entry", name.span)
        seen.add(name.text)


def _keep_off(now: Operation, entries: Sequence[Entry]) -> None:
    for entry in entries:
        for case in entry.cases:
            if now in case.updates and not entry.operation.new:
                hint = "gent makes time pass by itself, between calls."
                raise error("no entry can change `now`", case.span, hint)
