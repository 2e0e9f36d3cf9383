"""The classes that stand for a parameter's values in a suite."""

from collections.abc import Iterator
from textwrap import indent

from gent.binding.convention import protocols_for, python_names
from gent.common.names import Names, identifier, snake_case
from gent.engine.printing import quoted
from gent.language.spec.model import INT, Sort, Term, Var
from gent.language.spec.rules import Rule
from gent.suite.context import Context

_OWN_ATTRIBUTES = ("rank", "label")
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
        if operation.receiver in (at, None) and (at is not None or operation.result == sort):
            blocks += _method(context, rule, at)
    body = indent("\n\n".join(blocks), "    ")
    return f"class {name}(gent.{'Ordered' if order else 'Mock'}):\n{body}"


def _method(context: Context, rule: Rule, at: int | None) -> Iterator[str]:
    """Its definition, and its other names. `at` is the place of `self` among the arguments."""
    operation, names, scope = rule.call.operation, Names(), {}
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

    plain, known = snake_case(operation.name), python_names(operation)
    name, is_called = context.bindings.mock_attributes.get(operation, (plain, True))
    if name in _OWN_ATTRIBUTES or (name == plain and name not in known):
        name += "_"
    definition = f"def {name}({', '.join(parameters)}):\n    return {value}"
    if at is None:
        yield f"@staticmethod\n{definition}"
    else:
        yield definition if is_called else f"@property\n{definition}"

    others = [each for each in (operation.name, plain) if each in known and each.isidentifier()]
    others += [each for each, _ in protocols_for(operation) if each not in _COMPARISONS]
    if others := [each for each in others if each not in (name, *_OWN_ATTRIBUTES)]:
        yield f"{' = '.join(dict.fromkeys(others))} = {name}"
