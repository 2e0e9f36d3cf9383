"""Terms on text and containers in SMT-LIB, for proofs."""

from collections.abc import Sequence
from typing import Any

from gent.analysis.solver.encoder import Encoded, Encoder, Scope
from gent.analysis.solver.session import Session
from gent.analysis.solver.smt import Smt, all_of, any_of, apply, choose, negate
from gent.analysis.solver.theory import ITERABLE, Theory
from gent.language.spec.model import App, Comprehension, Const, Loop, Prim, Spec, Term, Var
from gent.language.spec.overloads import builtin_of
from gent.language.spec.sorts import BOOL, TEXT, Sort, item_sort
from gent.language.spec.terms import children, expanded, free_subterms, negation, rewrite, variables

_MIRRORS = {">": "<", ">=": "<="}


class ValueEncoder(Encoder):
    def __init__(self, spec: Spec, session: Session) -> None:
        super().__init__(spec)
        self.session, self.theory = session, Theory(session)
        self._lifted: dict[tuple[str, Comprehension, tuple[Var, ...]], str] = {}

    def other(self, term: Term, scope: Scope) -> Encoded:
        match term:
            case Const(value, sort):
                return Encoded(self.theory.constant(value, sort))
            case Comprehension():
                return self._comprehension("items", term, scope)
            case Prim("all" | "any" as symbol, (Comprehension() as items,)):
                return self._quantifier(symbol, items, scope)
            case Prim("!=", operands):
                return self.encode(negation(Prim("=", operands)), scope)
            case Prim(">" | ">=" as symbol, (left, right)):
                return self.encode(Prim(_MIRRORS[symbol], (right, left)), scope)
            case Prim("<", (left, right)) if left.sort.kind == "set":
                parts = (Prim("<=", (left, right)), Prim("!=", (left, right)))
                return self.encode(Prim("and", parts), scope)
        assert isinstance(term, Prim)
        operands = term.operands
        match term:
            case Prim("{:}") if all(isinstance(e, Prim) and e.symbol == "(,)" for e in operands):
                operands = tuple(part for pair in operands for part in children(pair))
            case Prim("in", (item, Prim("(,)" | "[,]" | "{,}", listed))):
                if all(each.sort == item.sort for each in listed):
                    first, *others = (self.encode(each, scope) for each in (item, *listed))
                    found = any_of(*[apply("=", first.value, each.value) for each in others])
                    return Encoded(found, all_of(first.defined, *[e.defined for e in others]))
        encoded = [self.encode(operand, scope) for operand in operands]
        value, defined = self._builtin(term, [each.value for each in encoded])
        return Encoded(value, all_of(*[each.defined for each in encoded], defined))

    def is_item(self, item: Smt, items: Smt, sort: Sort) -> Smt:
        """Whether iterating over a value gives the item. Of a tuple, z3 is told nothing."""
        if sort.kind in ITERABLE:
            return self.theory.see("has", sort, items, item)
        return apply(
            self.theory.operator("item", [sort, item_sort(sort) or sort], BOOL), items, item
        )

    def _builtin(self, term: Prim, values: Sequence[Smt]) -> Encoded:
        see, (symbol, operands, sort) = self.theory.see, term
        sorts = [each.sort for each in operands]
        match symbol:
            case "None":
                return Encoded(see("none", sort))
            case "(,)":
                return Encoded(see("tuple", sort, *values))
            case "field":
                assert isinstance(values[1], int)
                return Encoded(see(f"field{values[1] % len(sorts[0].parts)}", sorts[0], values[0]))
            case "widen" if sort.kind == "optional" and sort.parts == tuple(sorts):
                return Encoded(see("holding", sort, *values))
            case "narrow":
                is_present = negate(see("absent", sorts[0], *values))
                return Encoded(see("held", sorts[0], *values), is_present)
            case "[,]" | "{,}" | "{:}" if sort.kind in ITERABLE:
                if symbol != "{:}" or len(values) == 2 * len(operands):
                    return Encoded(self.theory.display(sort, values))
            case "=" if sorts[0].kind not in ITERABLE:
                return Encoded(apply("=", *values))
            case "len" if sorts[0].kind in ITERABLE:
                return Encoded(see("size", sorts[0], *values))
            case "in" if sorts[1].kind in TEXT and sorts[0] == sorts[1]:
                return Encoded(see("holds", sorts[1], values[1], values[0]))
            case "in" if sorts[1].kind != "bytes" and item_sort(sorts[1]) == sorts[0]:
                return Encoded(self.is_item(values[0], values[1], sorts[1]))
            case "<" | "<=" if sorts[0].kind in TEXT:
                # A countable total order embeds in the rationals.
                rank = self.theory.rank(sorts[0])
                return Encoded(apply(symbol, *[apply(rank, each) for each in values]))
        name, row = self.theory.operator(symbol, sorts, sort), builtin_of(term)
        defined = apply(f"{name}?", *values) if row and row.partial else True
        return Encoded(apply(name, *values), defined)

    def _quantifier(self, symbol: str, items: Comprehension, scope: Scope) -> Encoded:
        element, (first, *rest), sort = items
        if rest:
            element = Prim(symbol, (Comprehension(element, tuple(rest), sort),))
        if symbol == "all":
            return self._comprehension("all", Comprehension(element, (first,), sort), scope)
        none = self._comprehension("all", Comprehension(negation(element), (first,), sort), scope)
        return Encoded(negate(none.value), none.defined)

    def _comprehension(self, role: str, items: Comprehension, scope: Scope) -> Encoded:
        """A function of its first source and of all else that it reads, with laws of its own."""
        source = items.loops[0].source
        stand_in = Var("'source", source.sort)
        loops = (items.loops[0]._replace(source=stand_in), *items.loops[1:])
        body = expanded(items._replace(loops=loops), self.spec.lets)
        reads = [each for each in dict.fromkeys(free_subterms(body)) if self._is_read(each)]
        names: dict[Term, Term] = {e: Var(f"'{at}", e.sort) for at, e in enumerate(reads)}
        lifted = rewrite(body, names.get)
        assert isinstance(lifted, Comprehension)
        parameters = variables(stand_in, lifted)
        if (key := (role, lifted, parameters)) not in self._lifted:
            self._lifted[key] = self._define(role, lifted, parameters)
        given = {stand_in: source} | {name: read for read, name in names.items()}
        encoded = [self.encode(given.get(each, each), scope) for each in parameters]
        name, values = self._lifted[key], [each.value for each in encoded]
        return Encoded(apply(name, *values), all_of(encoded[0].defined, apply(f"{name}?", *values)))

    def _is_read(self, term: Term) -> bool:
        """Whether it is a free variable, or the value of a state's variable in one."""
        if isinstance(term, App) and term.operation.hidden and not term.operation.constructor:
            return isinstance(term.operands[0], Var)
        is_source = isinstance(term, Var) and term.name == "'source"
        return isinstance(term, Var) and not is_source and term.sort not in self.spec.machines

    def _define(self, role: str, items: Comprehension, parameters: tuple[Var, ...]) -> str:
        theory, sorts = self.theory, [each.sort for each in parameters]
        name = theory.declare(self.session.name("k"), sorts, BOOL if role == "all" else items.sort)
        theory.declare(f"{name}?", sorts, BOOL)
        scope: dict[Term, Any] = {each: self.session.name("v") for each in parameters}
        bound = dict(zip(scope.values(), sorts, strict=True))
        call, defined = apply(name, *bound), apply(f"{name}?", *bound)
        loop, *others = items.loops
        if not others and item_sort(loop.source.sort) == loop.target.sort:
            stated = self._laws(role, items, loop, scope, Encoded(call, defined))
            self.session.add(f"(assert {theory.for_all(bound, all_of(*stated), call, defined)})")
        return name

    def _laws(
        self, role: str, items: Comprehension, loop: Loop, scope: Scope, whole: Encoded
    ) -> list[Smt]:
        theory, item, source = self.theory, self.session.name("v"), scope[loop.source]
        inner = {**scope, **self._targets(loop.target, item)}
        kept, element = self.encode(loop.condition, inner), self.encode(items.element, inner)
        inside, bound = self.is_item(item, source, loop.source.sort), {item: loop.target.sort}

        def every(body: Smt, *triggers: Smt) -> Smt:
            return theory.for_all(bound, body, *triggers)

        def some(*parts: Smt) -> Smt:
            return negate(theory.for_all(bound, negate(all_of(inside, *parts))))

        fails = negate(all_of(kept.defined, choose(kept.value, element.defined, True)))
        known: list[Smt] = [whole.defined if fails is False else any_of(whole.defined, some(fails))]
        if role == "all":
            holds = every(any_of(negate(inside), kept.is_false, element.is_true), inside)
            known.append(any_of(negate(whole.is_true), holds))
            return [*known, any_of(negate(whole.is_false), some(kept.is_true, element.is_false))]
        listed = theory.see("has", items.sort, whole.value, element.value)
        facts = [every(any_of(negate(inside), negate(fails)), inside)]
        if items.element == loop.target:
            listed = theory.see("has", items.sort, whole.value, item)
            facts.append(every(apply("=", listed, all_of(inside, kept.value)), inside, listed))
        else:
            other = self.session.name("v")
            found = theory.see("has", items.sort, whole.value, other)
            origin = any_of(negate(found), some(kept.value, apply("=", other, element.value)))
            facts.append(every(any_of(negate(all_of(inside, kept.value)), listed), inside))
            facts.append(theory.for_all({other: items.element.sort}, origin, found))
        if loop.source.sort.kind in ITERABLE:
            size = theory.see("size", items.sort, whole.value)
            most = theory.see("size", loop.source.sort, source)
            all_kept = every(any_of(negate(inside), kept.value), inside)
            fewer = all_of(apply("<", size, most), some(negate(kept.value)))
            facts.append(choose(apply("=", size, most), all_kept, fewer))
        return [*known, any_of(negate(whole.defined), all_of(*facts))]

    def _targets(self, target: Term, value: Smt) -> dict[Term, Any]:
        if isinstance(target, Var):
            return {target: value}
        found: dict[Term, Any] = {}
        for at, part in enumerate(children(target)):
            found |= self._targets(part, self.theory.see(f"field{at}", target.sort, value))
        return found
