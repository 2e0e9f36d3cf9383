"""The classes that stand for a parameter's values in a suite."""

from textwrap import indent

from gent.binding.convention import protocols_for, python_names
from gent.common.names import Names, identifier, snake_case
from gent.language.spec.model import INT, Sort, Term, Var
from gent.planners.model import Section
from gent.planners.writer import Writer

_COMPARISONS = ("__ge__", "__le__", "__gt__", "__lt__", "__eq__")


def mock_section(writer: Writer) -> Section:
    definitions = []
    for sort, label in writer.labels.items():
        pool = writer.bindings.pools.get(sort)
        arguments = [repr(label)]
        if pool is None or not pool.replaces_mocks:
            arguments.append(
                writer.names.uncollected(identifier(sort.name), f"Mock{identifier(sort.name)}")
            )
            definitions.append(_mock_class(writer, sort, arguments[-1]))
        if pool:
            arguments.append(f"given={pool.code.text}")
        definitions.append(f"{label} = Elements({', '.join(arguments)})")
    return Section("Elements. Each is known by its number.", tuple(definitions))


def _mock_class(writer: Writer, sort: Sort, name: str) -> str:
    algebra = writer.evaluator.algebra
    order = algebra.orders.get(sort)
    blocks = [f"label = {writer.labels[sort]!r}"]
    if order:
        ranks: dict[Term, str] = {Var("A", INT): "self.rank", Var("B", INT): "other.rank"}
        blocks.append(
            "def __ge__(self, other):\n"
            "    if type(other) is not type(self):\n        return NotImplemented\n"
            f"    return {writer.translator.expression(order, ranks)}"
        )
    for operation, rule in algebra.meanings.items():
        at = operation.arguments.index(sort) if sort in operation.arguments else None
        if operation.receiver not in (at, None) or (at is None and operation.result != sort):
            continue
        names, scope = Names(), {}
        parameters = []
        for index, variable in enumerate(rule.call.operands):
            parameters.append("self" if index == at else names.fresh("other", "third"))
            scope[variable] = parameters[-1] + ".rank" * (variable.sort.kind == "parameter")
        parameters.sort(key=lambda parameter: parameter != "self")
        value = writer.translator.expression(rule.value, scope)
        value = (
            writer.value(value, operation.result) if operation.result in writer.labels else value
        )
        plain = snake_case(operation.name)
        first, called = writer.bindings.mock_attributes.get(operation, (plain, True))
        decorator = "@staticmethod\n" if at is None else "" if called else "@property\n"
        first += "_" * (first in ("rank", "label"))
        first = first if first in python_names(operation) or first != plain else f"{first}_"
        blocks.append(f"{decorator}def {first}({', '.join(parameters)}):\n    return {value}")
        others = [
            each
            for each in (operation.name, plain)
            if each in python_names(operation) and each.isidentifier()
        ]
        others += [each for each, _ in protocols_for(operation) if each not in _COMPARISONS]
        if others := [each for each in others if each not in (first, "rank", "label")]:
            blocks.append(f"{' = '.join(dict.fromkeys(others))} = {first}")
    return f"class {name}({'Ordered' if order else 'Mock'}):\n" + indent(
        "\n\n".join(blocks), "    "
    )
