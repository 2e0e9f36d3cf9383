"""The letters of a monitor: all that a formula can tell about one event."""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice, product

from gent.analysis.temporal.atoms import Atom, Plain, event_operations, other_sorts
from gent.language.spec.model import Operation, Sort, Spec, Var

Letter = tuple[Atom, ...]  # The atoms that hold, events before predicates.
Valuation = dict[Var, Plain]

_MOST_CASES = 20_000
_MOST_LETTERS = 600


class TooManyLetters(Exception):
    pass


class Alphabet:
    def __init__(self, spec: Spec, sort: Sort, atoms: Sequence[Atom]) -> None:
        self.spec = spec
        self.events = [each for each in atoms if not each.is_predicate]
        self.predicates = [each for each in atoms if each.is_predicate]
        patterns = (pattern for atom in atoms for pattern in atom.patterns)
        self.variables = list(dict.fromkeys(each for each in patterns if isinstance(each, Var)))
        # For each operation, the ways in which a call of it can match the atoms.
        self.kinds = {each: self._kinds(each) for each in event_operations(spec, sort)}
        self.readings = [
            chosen
            for count in range(len(self.predicates) + 1)
            for chosen in combinations(self.predicates, count)
        ]
        kinds = dict.fromkeys(kind for each in self.kinds.values() for kind in each)
        self.letters = [kind + reading for kind in kinds for reading in self.readings]
        if len(self.letters) > _MOST_LETTERS:
            raise TooManyLetters

    def kind(self, operation: Operation, values: Sequence[object], valuation: Valuation) -> Letter:
        """The event atoms that a call matches."""
        return tuple(
            atom
            for atom in self.events
            if atom.operation is operation
            and all(
                wanted in (None, value)
                for wanted, value in zip(atom.filled(valuation), values, strict=True)
            )
        )

    def literals(self, sort: Sort) -> list[Plain]:
        return [
            pattern
            for atom in (*self.events, *self.predicates)
            for pattern, each in zip(atom.patterns, other_sorts(atom.operation), strict=True)
            if each == sort and pattern is not None and not isinstance(pattern, Var)
        ]

    def label(self, operation: Operation, kind: Letter) -> str:
        if any(atom.text != operation.name for atom in kind):
            return " & ".join(atom.text for atom in kind if atom.text != operation.name)
        return f"{operation.name}(other)" if len(self.kinds[operation]) > 1 else operation.name

    def _kinds(self, operation: Operation) -> list[Letter]:
        calls = list(islice(self._telling_calls(operation), _MOST_CASES + 1))
        if len(calls) > _MOST_CASES:
            raise TooManyLetters
        found = {self.kind(operation, values, valuation): None for valuation, values in calls}
        return sorted(found, key=lambda kind: -len(kind))

    def _telling_calls(self, operation: Operation) -> Iterator[tuple[Valuation, Sequence[object]]]:
        """Each way for the variables and the arguments to equal each other and the constants."""
        atoms = [each for each in self.events if each.operation is operation]
        used = [v for v in self.variables if any(v in atom.patterns for atom in atoms)]
        options = [
            self._finite(each.sort) or [*self.literals(each.sort), *map(str, range(at + 1))]
            for at, each in enumerate(used)
        ]
        for chosen in product(*options):
            valuation = dict(zip(used, chosen, strict=True))
            rows = [atom.filled(valuation) for atom in atoms]
            columns: list[list[Plain | None]] = []
            for at, sort in enumerate(other_sorts(operation)):
                named = list(dict.fromkeys(row[at] for row in rows if row[at] is not None))
                exhausted = named and len(named) == len(self._finite(sort))
                columns.append(named if exhausted else [*named, None])
            for values in product(*columns):
                yield valuation, values

    def _finite(self, sort: Sort) -> list[Plain]:
        if sort.kind == "bool":
            return [False, True]
        constructors = self.spec.constructors(sort) if self.spec.is_enumeration(sort) else []
        return [each.key for each in constructors]
