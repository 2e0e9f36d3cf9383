"""The classes that stand for a parameter's values in a suite."""

from textwrap import indent

from gent.binding.convention import protocols_for, python_names
from gent.common.names import Names, identifier, snake_case
from gent.engine.printing import quoted
from gent.language.spec.model import INT, Sort, Term, Var
from gent.suite.context import Context

_COMPARISONS = ("__ge__", "__le__", "__gt__", "__lt__", "__eq__")


def mock_definitions(context: Context) -> list[str]:
    definitions = []
    for sort, label in context.labels.items():
        pool = context.bindings.pools.get(sort)
        arguments = [quoted(label)]
        if sort in context.bindings.opaque:
            definitions.append(f"{label} = gent.Opaque({quoted(label)})")
            continue
        if pool is None or not pool.replaces_mocks:
            name = context.names.uncollected(identifier(sort.name), f"Mock{identifier(sort.name)}")
            definitions.append(_mock_class(context, sort, name))
            arguments.append(name)
            if count := context.evaluator.algebra.sizes.get(sort):
                arguments.append(f"count={count}")
        if pool:
            arguments.append(f"given={pool.code.text}")
        definitions.append(f"{label} = gent.Elements({', '.join(arguments)})")
    return definitions


def _mock_class(context: Context, sort: Sort, name: str) -> str:
    algebra = context.evaluator.algebra
    order = algebra.orders.get(sort)
    blocks = [f"label = {quoted(context.labels[sort])}"]
    if order:
        ranks: dict[Term, str] = {Var("A", INT): "self.rank", Var("B", INT): "other.rank"}
        blocks.append(
            "def __ge__(self, other):\n"
            "    if type(other) is not type(self):\n        return NotImplemented\n"
            f"    return {context.translator.expression(order, ranks)}"
        )
    for operation, rule in algebra.meanings.items():
        at = operation.arguments.index(sort) if sort in operation.arguments else None
        if operation.receiver not in (at, None) or (at is None and operation.result != sort):
            continue
        names, scope = Names(), {}
        parameters = []
        for index, variable in enumerate(rule.call.operands):
            parameters.append("self" if index == at else names.fresh("other", "third"))
            scope[variable] = parameters[-1]
            if variable.sort.kind == "parameter":
                scope[variable] += ".rank"
        parameters.sort(key=lambda parameter: parameter != "self")
        value = context.translator.expression(rule.value, scope)
        if operation.result in context.labels:
            value = f"{context.labels[operation.result]}[{value}]"
        plain = snake_case(operation.name)
        first, called = context.bindings.mock_attributes.get(operation, (plain, True))
        decorator = "@staticmethod\n" if at is None else "" if called else "@property\n"
        if first in ("rank", "label"):
            first += "_"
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
    return f"class {name}(gent.{'Ordered' if order else 'Mock'}):\n" + indent(
        "\n\n".join(blocks), "    "
    )
