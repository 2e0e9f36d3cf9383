"""The built-in sorts and operators in z3. Each is declared, with its laws, at its first use."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from gent.analysis.solver import laws
from gent.analysis.solver.session import Session
from gent.analysis.solver.smt import Smt, apply, text
from gent.language.spec.model import Prim, Var
from gent.language.spec.overloads import builtin_of
from gent.language.spec.sorts import BOOL, INT, REAL, SIZED, Sort, item_sort

ITERABLE = (*SIZED, "bag")
_OBSERVER = re.compile(r"\((size|has|at|some|holds|encodes|held|absent|field\d) ([a-z])\b")


class Theory:
    """Tuples and optionals are z3's datatypes. Text and containers are known only by their laws."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.sorts = {INT: "Int", BOOL: "Bool", REAL: "Real"}
        self._names: dict[object, str] = {}

    def sort(self, sort: Sort) -> str:
        if sort not in self.sorts:
            parts = [self.sort(each) for each in sort.parts]
            name = self.sorts[sort] = self.session.name("S")
            if sort.kind == "tuple":
                fields = " ".join(f"({name}field{at} {each})" for at, each in enumerate(parts))
                self.session.add(f"(declare-datatype {name} (({name}tuple {fields})))")
            elif sort.kind == "optional":
                members = f"({name}none) ({name}holding ({name}held {parts[0]}))"
                absent = f"(define-fun {name}absent ((a {name})) Bool (= a {name}none))"
                self.session.add(f"(declare-datatype {name} ({members}))", absent)
            else:
                self.session.add(f"(declare-sort {name} 0)")
                if sort.kind in ITERABLE:
                    self._declare_observers(sort)
        return self.sorts[sort]

    def see(self, observer: str, sort: Sort, *arguments: Smt) -> Smt:
        """One of the functions that come with a sort, applied."""
        return apply(f"{self.sort(sort)}{observer}", *arguments)

    def declare(self, name: str, arguments: Iterable[Sort], result: Sort) -> str:
        listed = " ".join(map(self.sort, arguments))
        self.session.add(f"(declare-fun {name} ({listed}) {self.sort(result)})")
        return name

    def for_all(self, names: Mapping[str, Sort], body: Smt, *triggers: Smt) -> str:
        binders = " ".join(f"({name} {self.sort(sort)})" for name, sort in names.items())
        patterns = " ".join(f":pattern ({each})" for each in triggers)
        shown = text(body)
        if not names:
            return shown
        return f"(forall ({binders}) {f'(! {shown} {patterns})' if triggers else shown})"

    def constant(self, value: Any, sort: Sort) -> Smt:
        """A piece of text. z3 learns its length, and that it differs from the others."""
        if not value:
            return self.see("empty", sort)
        if (value, sort) not in self._names:
            name = self._names[value, sort] = self.declare(self.session.name("t"), [], sort)
            known = [apply("=", self.see("size", sort, name), len(value))]
            known.append(apply("=", self.see("label", sort, name), len(self._names)))
            if isinstance(value, str) and value.isascii():
                known.append(self.see("encodes", sort, name))
            self.session.add(f"(assert {apply('and', *known)})")
        return self._names[value, sort]

    def rank(self, sort: Sort) -> str:
        """A function that gives each piece of text a real of its own, in the same order."""
        if sort not in self._names:
            rank = self._names[sort] = self.declare(self.session.name("o"), [sort], REAL)
            back = self.declare(self.session.name("o"), [REAL], sort)
            law = self.for_all({"a": sort}, f"(= ({back} ({rank} a)) a)", f"({rank} a)")
            self.session.add(f"(assert {law})")
        return self._names[sort]

    def operator(self, symbol: str, operands: Sequence[Sort], result: Sort) -> str:
        """The operator's function. With `?` after it, the name says where it is defined."""
        key = (symbol, tuple(operands), result)
        if key not in self._names:
            name = self._names[key] = self.declare(self.session.name("o"), operands, result)
            self.declare(f"{name}?", operands, BOOL)
            self._state_laws(name, symbol, operands, result)
        return self._names[key]

    def display(self, sort: Sort, items: Sequence[Smt]) -> Smt:
        """A list, a set or a dict of just these items, or pairs."""
        if not items:
            return self.see("empty", sort)
        first, *rest = items
        if sort.kind == "dict":
            store = self.operator("store", [sort, *sort.parts], sort)
            made = self.see("empty", sort)
            for key, value in zip(items[::2], items[1::2], strict=True):
                made = apply(store, made, key, value)
            return made
        made = apply(self.operator("single", sort.parts, sort), first)
        for item in rest:
            join = self.operator("+" if sort.kind == "list" else "|", [sort, sort], sort)
            made = apply(join, made, self.display(sort, [item]))
        return made

    def _declare_observers(self, sort: Sort) -> None:
        item, name = item_sort(sort), self.sorts[sort]
        assert item
        key, value = sort.parts if sort.kind == "dict" else (INT, item)
        self.declare(f"{name}empty", [], sort)
        self.declare(f"{name}label", [sort], INT)
        self.declare(f"{name}size", [sort], INT)
        self.declare(f"{name}some", [sort], item)
        self.declare(f"{name}has", [sort, item], BOOL)
        self.declare(f"{name}at", [sort, key], value)
        self.declare(f"{name}holds", [sort, sort], BOOL)
        self.declare(f"{name}encodes", [sort], BOOL)
        sorts = {"a": sort, "b": sort, "y": item, "i": INT}
        stated = [f"(= ({name}size {name}empty) 0)"]
        for kinds, law, trigger in laws.OF_VALUES:
            if sort.kind in kinds.split():
                bound = {each: sorts[each] for each in re.findall(r"\b[a-z]\b", trigger)}
                stated.append(self._resolved(self.for_all(bound, law, trigger), sorts))
        self.session.add(*[f"(assert {each})" for each in stated])

    def _state_laws(self, name: str, symbol: str, operands: Sequence[Sort], result: Sort) -> None:
        bound = dict(zip("abcd", operands, strict=False))
        if not 0 < len(operands) <= len(bound) or not _fits_the_laws(symbol, operands):
            return
        kind, item = operands[0].kind, item_sort(operands[0])

        def applies(symbols: str, kinds: str, count: int) -> bool:
            return symbol in symbols.split() and kind in kinds.split() and count == len(operands)

        stated = [law for *row, found in laws.OF_OPERATORS if applies(*row) for law in found]  # type: ignore[arg-type]
        if kind in ITERABLE and len(operands) == 1 and item in (INT, REAL):
            stated += laws.OF_NUMBERS.get(symbol, [])
        if symbol == "single":
            stated = laws.OF_A_SINGLE_ITEM[result.kind]
        sorts = bound | {"r": result, "i": INT, "t": operands[0]}
        sorts |= {"x": item_sort(result) or INT, "y": item or INT}
        call, defined = apply(name, *bound), apply(f"{name}?", *bound)
        domain = next((row[3] for row in laws.DOMAINS if applies(*row[:3])), None)
        row = builtin_of(Prim(symbol, tuple(map(Var, bound, operands)), result))
        is_partial = row is not None and row.partial
        commands = []
        if domain:
            commands.append(self.for_all(bound, f"(= {defined} {domain})", defined))
        if stated:
            inside = domain or (defined if is_partial else "true")
            body = f"(let ((r {call})) (=> {inside} (and {' '.join(stated)})))"
            commands.append(self.for_all(bound, body, call))
        self.session.add(*[f"(assert {self._resolved(each, sorts)})" for each in commands])

    def _resolved(self, law: str, sorts: Mapping[str, Sort]) -> str:
        """The law with each observer and each sort under its own name."""
        law = _OBSERVER.sub(lambda m: f"({self.sort(sorts[m[2]])}{m[1]} {m[2]}", law)
        law = law.replace("<empty>", "<a>empty").replace("<none>", "<r>none")
        law = law.replace("(holding ", "(<r>holding ")
        return re.sub(r"<([a-z])>", lambda m: self.sort(sorts[m[1]]), law)


def _fits_the_laws(symbol: str, operands: Sequence[Sort]) -> bool:
    """Methods of text also take a byte's number or a tuple, and the laws are not about those."""
    searches = (".find", ".rfind", ".index", ".rindex", ".count", ".startswith", ".endswith")
    if symbol in searches and operands[0].kind != "list":
        return operands[0] == operands[1]
    if symbol == ".get" and len(operands) == 2:
        return operands[0].parts[1].kind != "optional"
    return True
