"""One parametrized test for each axiom or domain, with one case for each witness."""

import ast
import re
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations

from gent.analysis.goals.model import Family, Goal
from gent.analysis.model.evaluator import Missing
from gent.binding.fragments import Fragment
from gent.language.spec.formulas import atoms
from gent.language.spec.model import Axiom, Domain, Prim, Term, calls
from gent.planners.blocks import BlockWriter
from gent.planners.cases import Witness
from gent.planners.lowering import Block, LeftOpen, Unreachable, Vocabulary
from gent.planners.model import Case, Test
from gent.planners.steps import Route
from gent.planners.writer import Writer

Lines = tuple[str, ...]

UNREACHABLE = "no bound operation builds the state that it needs"


@dataclass
class _Row:
    id: str
    blocks: dict[Lines, Block]
    values: dict[str, str]


class FamilyTest:
    def __init__(self, writer: Writer, family: Family) -> None:
        self.writer, self.family = writer, family
        self.vocabulary = Vocabulary(writer, family.variables)
        self.rows: list[_Row] = []

    def add(self, goal: Goal, witness: Witness) -> str | None:
        """Add a case, or say why there can be none."""
        try:
            blocks = [block for block in self._blocks(goal, witness) if block.lines]
        except Unreachable:
            return UNREACHABLE
        if not blocks:
            return self._why_nothing(goal)
        values, labels = {}, [goal.id.rpartition(".")[2]] * (len(self.family.goals) > 1)
        for variable, value in witness.items():
            if isinstance(value, Route):
                values[self.vocabulary.parameters[variable]] = self.writer.builder(value)
            elif variable.sort.kind != "data" or variable.sort in self.writer.bindings.members:
                values[self.vocabulary.parameters[variable]] = self.writer.value(
                    value, variable.sort
                )
            else:
                continue
            labels.append(self.writer.label(value, variable.sort))
        for block in blocks:
            values |= block.holes
        self.rows.append(_Row("-".join(labels), {tuple(b.lines): b for b in blocks}, values))
        return None

    def test(self) -> Test:
        text = "\n".join(self._body())
        used = set(re.findall(r"\w+", text))
        names = [
            name for name in dict.fromkeys(n for r in self.rows for n in r.values) if name in used
        ]
        own = set(self.vocabulary.parameters.values())
        guards = set(re.findall(r"\w+", " ".join(re.findall(r"(?m)^if .*", text))))
        columns = {name: [row.values.get(name, "None") for row in self.rows] for name in names}
        given = {
            name: {row.values[name] for row in self.rows if name in row.values} for name in names
        }
        fixed = {
            name: given[name].pop()
            for name in names
            if name not in own | guards and len(given[name]) == 1
        }
        names = [name for name in names if name not in fixed]
        cases: dict[tuple[str, ...], Case] = {}
        for at, row in enumerate(self.rows if names else ()):
            values_here = tuple(columns[name][at] for name in names)
            clash = any(case.id == row.id for case in cases.values())
            cases.setdefault(values_here, Case(row.id + f"-{at}" * clash, values_here))
        tree = _Simplify().visit(ast.parse(Fragment(text).with_names(fixed).text))
        family = self.family
        return Test(
            self.writer.names.fresh(f"test_{family.name}"),
            family.span.cite(family.text),
            (ast.unparse(tree),),
            tuple(names),
            tuple(cases.values()),
        )

    def _blocks(self, goal: Goal, witness: Witness) -> Iterator[Block]:
        def fresh() -> BlockWriter:
            return BlockWriter(self.writer, self.vocabulary, witness)

        source = self.family.source
        if isinstance(source, Domain):
            spelling = self.writer.bindings.first(source.call.operation)
            if not goal.holds:
                spellings = self.writer.bindings.spellings.get(source.call.operation, [])
                spelling = next((each for each in spellings if not each.unchecked), None)
            if spelling and not goal.holds:
                with suppress(LeftOpen):
                    yield fresh().refused(source.call, spelling)
            elif spelling:
                try:
                    yield fresh().accepted(source.call)
                except LeftOpen:
                    yield fresh().through_model(source.call, spelling)
            return
        states = {k: v.state if isinstance(v, Route) else v for k, v in witness.items()}
        is_open = False
        for atom in _reached(self.writer, self.family.formula, states):
            try:
                yield fresh().literal(atom)
            except LeftOpen:
                is_open = True
        if is_open and isinstance(source, Axiom):
            yield fresh().law(source)

    def _why_nothing(self, goal: Goal) -> str:
        source, bindings = self.family.source, self.writer.bindings
        if self.family.kind == "equality":
            sort = self.family.variables[0].sort
            if sort not in bindings.objects:
                return f"`{sort.name}` has no objects to compare"
            return (
                "`==` is not used" if sort not in bindings.comparable else "`==` may go either way"
            )
        if isinstance(source, Domain) and source.call.operation in bindings.spellings:
            return f"the domain of `{source.call.operation.name}` is unchecked"
        used = calls(source.call) if isinstance(source, Domain) else calls(self.family.formula)
        reasons = (bindings.unbound.get(call.operation) for call in used)
        return next(filter(None, reasons), "it says nothing about the class")

    def _body(self) -> list[str]:
        blocks = {lines: block for row in self.rows for lines, block in row.blocks.items()}
        presence = {lines: tuple(lines in row.blocks for row in self.rows) for lines in blocks}
        shared = {name for block in blocks.values() for name in block.shared}
        vocabulary = self.vocabulary
        body = [
            f"{local} = {vocabulary.parameters[variable]}()"
            for variable, local in vocabulary.locals.items()
            if local in shared
        ]
        groups: dict[tuple[bool, ...], list[Lines]] = {}
        for lines in sorted(blocks, key=lambda each: not all(presence[each])):
            groups.setdefault(presence[lines], []).append(lines)
        previous = None
        for where, group in groups.items():
            statements = [line for lines in group for line in lines]
            if all(where):
                body += statements
                continue
            is_rest = previous is not None and all(map(bool.__ne__, previous, where))
            body.append("else:" if is_rest else f"if {self._guard(where, statements)}:")
            body += [textwrap.indent(each, "    ") for each in statements]
            previous = None if is_rest else where
        for local in vocabulary.locals.values():
            if local not in shared:
                body = [re.sub(rf"\b{local}_again\b", local, line) for line in body]
        return body

    def _guard(self, where: tuple[bool, ...], statements: list[str]) -> str:
        """A condition on the case's own values that holds in exactly these cases."""
        tests: dict[str, tuple[bool, ...]] = {}
        for name in dict.fromkeys(name for row in self.rows for name in row.values):
            column = [row.values.get(name) for row in self.rows]
            if set(column) == {"True", "False"}:
                tests[name] = tuple(each == "True" for each in column)
                tests[f"not {name}"] = tuple(each == "False" for each in column)
        options = [*tests.items()]
        options += [
            (f"{one} and {other}", tuple(map(bool.__and__, tests[one], tests[other])))
            for one, other in combinations(list(tests)[:12], 2)
        ]
        for name in dict.fromkeys(name for row in self.rows for name in row.values):
            column = [row.values.get(name) for row in self.rows]
            # One of the user's own values may be None itself.
            if len(set(column)) > 2 and not any("[" in e or e == "None" for e in column if e):
                options.append((f"{name} is not None", tuple(each is not None for each in column)))
        if guard := next((text for text, cases in options if cases == where), None):
            return guard
        last = statements[-1] if "raises" not in "".join(statements) else "assert_refused"
        wishes = {"assert_same": "equal", "assert_law": "left_open", "assert_refused": "refused"}
        wish = wishes.get(last.partition("(")[0], "defined")
        if isinstance(self.family.source, Domain) and not any(
            "refused" in s or "raises" in s for s in statements
        ):
            wish = "accepted"
        flag = self.vocabulary.names.fresh(wish, f"also_{wish}")
        for row, applies in zip(self.rows, where, strict=True):
            row.values[flag] = repr(applies)
        return flag


def _reached(writer: Writer, formula: Term, states: Witness) -> list[Term]:
    """The atoms that have a value here, conditions first, with only the branch that is taken."""
    match formula:
        case Prim("when", (condition, then, otherwise)):
            taken = writer.evaluator.value(condition, states)
            parts = [
                condition,
                *([then] * (taken is not False)),
                *([otherwise] * (taken is not True)),
            ]
        case Prim("if", (conclusion, condition)):
            parts = [condition, conclusion]
        case Prim(_, operands) if atoms(formula) != (formula,):
            parts = list(operands)
        case _:
            defined = writer.evaluator.value(formula, states) is not Missing.UNDEFINED
            return list(atoms(formula)) * defined
    return list(dict.fromkeys(atom for part in parts for atom in _reached(writer, part, states)))


class _Simplify(ast.NodeTransformer):
    """Turns `assert bool(x) == True` into `assert x`, once the hole has been filled."""

    def visit_Assert(self, node: ast.Assert) -> ast.Assert:
        match node.test:
            case ast.Compare(left, [ast.Eq()], [ast.Constant(bool(wanted))]):
                match left:
                    case ast.Call(ast.Name("bool"), [inner]):
                        left = inner
                node.test = left if wanted else _negated(left)
        return node


def _negated(test: ast.expr) -> ast.expr:
    opposites = {ast.Eq: ast.NotEq, ast.NotEq: ast.Eq, ast.In: ast.NotIn, ast.NotIn: ast.In}
    match test:
        case ast.UnaryOp(ast.Not(), inner):
            return inner
        case ast.Compare(left, [operator], right) if type(operator) in opposites:
            return ast.Compare(left, [opposites[type(operator)]()], right)
    return ast.UnaryOp(ast.Not(), test)
