"""The parts of a suite that its tests stand on: mocks, the model, laws and bindings."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from textwrap import indent

from gent.binding.convention import protocols_for, python_names
from gent.binding.fragments import Fragment
from gent.binding.model import Spelling
from gent.names import Names, docstring, identifier, snake_case
from gent.oracle.evaluator import Missing, State
from gent.oracle.python import operation_name, sort_name
from gent.oracle.samples import constants
from gent.spec.model import INT, Axiom, Operation, Sort, Term, Var, calls, variables
from gent.spec.rules import dependencies
from gent.spec.show import show, show_axiom, show_domain
from gent.suite.model import Section
from gent.suite.writer import Writer

_COMPARISONS = ("__ge__", "__le__", "__gt__", "__lt__", "__eq__")


def mocks(writer: Writer) -> Section:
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
        others = [each for each in python_names(operation)[:2] if each.isidentifier()]
        others += [each for each, _ in protocols_for(operation) if each not in _COMPARISONS]
        if others := [each for each in others if each not in (first, "rank", "label")]:
            blocks.append(f"{' = '.join(dict.fromkeys(others))} = {first}")
    return f"class {name}({'Ordered' if order else 'Mock'}):\n" + indent(
        "\n\n".join(blocks), "    "
    )


def watched_axioms(writer: Writer) -> dict[Axiom, bool]:
    """The axioms that a class could break even though it matches every determined value.

    With each goes whether an observer can show that, or only a call's `returns`.
    """
    evaluator, samples, spec = writer.evaluator, writer.analysis.samples, writer.spec
    constraints = evaluator.rules.constraints
    if any(map(spec.may_refuse, writer.bindings.spellings)):
        return dict.fromkeys(constraints, True)
    stuck: list[State] = []
    open_operations = set()
    mentioned = (call.operation for axiom in constraints for call in calls(axiom.formula))
    involved = dependencies(spec, evaluator.rules, mentioned)
    for operation in sorted(spec.operations, key=lambda each: not each.gives_state):
        if operation.constructor or not (
            constraints and (operation in involved or operation.gives_state)
        ):
            continue
        sorts = operation.arguments
        tried = [islice(samples.tuples(sorts), 20), islice(samples.scattered(sorts, "open"), 20)]
        for arguments in chain(
            *tried, islice(samples.scattered(sorts, "open", stuck), 20 * bool(stuck))
        ):
            value = evaluator.apply(operation, *arguments)
            if value is Missing.OPEN:
                open_operations.add(operation)
            elif isinstance(value, State) and value[0] == operation_name(operation):
                stuck.append(value)
    opens = {
        axiom: open_operations.intersection(call.operation for call in calls(axiom.formula))
        for axiom in constraints
    }
    shown = bool(open_operations & writer.bindings.spellings.keys())
    return {axiom: shown for axiom, each in opens.items() if each}


def law_parameters(writer: Writer, axiom: Axiom) -> tuple[tuple[Var, ...], Operation | None]:
    """The axiom's variables, and the one change that it is about, whose arguments come first."""
    changes = [
        call
        for call in calls(axiom.formula)
        if call.operation in writer.bindings.spellings
        and call.operation.result in writer.bindings.objects
        and variables(call) == call.operands
    ]
    if changes:
        return variables(changes[0], axiom.formula), changes[0].operation
    return variables(axiom.formula), None


def model(writer: Writer, watched: dict[Axiom, bool], drains: Sequence[Spelling]) -> list[Section]:
    bindings = writer.bindings
    readers = [each for each in bindings.spellings if each.result not in bindings.objects]
    laws = {axiom: writer.law(axiom) for axiom in watched} | writer.laws
    helpers = list(_helpers(writer))
    definitions = [text for _, _, _, text in helpers] + [
        _suite(writer, helpers, any(watched.values()))
    ]
    definitions += [t for each in writer.spellings for t in _method(writer, each, each in drains)]
    definitions += [_law(writer, axiom, name, axiom in watched) for axiom, name in laws.items()]
    return [
        Section("The spec, as a model.", tuple(writer.translator.definitions(readers))),
        Section("How each operation is called.", (*definitions, _fixture(writer))),
    ]


def _function(writer: Writer, name: str, parameters: Sequence[str], body: list[str]) -> str:
    head = f"{'async ' * writer.awaits}def {name}({', '.join(parameters)}):\n"
    return head + indent("\n".join(body), "    ")


def _with_helpers(writer: Writer, sort: Sort | None, own: list[str], code: Fragment) -> list[str]:
    helpers = writer.bindings.collaborators.get(sort, {}) if sort else {}
    return own + [name for name in helpers if name in code.names and name not in own]


def _helpers(writer: Writer) -> Iterator[tuple[Sort, str | None, str, str]]:
    """For each collaborator and clean-up: its sort, its name, its function's name, the function."""
    for sort, helpers in writer.bindings.collaborators.items():
        for name, code in helpers.items():
            function = writer.names.fresh(f"new_{name}")
            parameters = [each for each in _with_helpers(writer, sort, [], code) if each != name]
            yield (
                sort,
                name,
                function,
                _function(writer, function, parameters, [f"return {code.text}"]),
            )
    for sort, (name, code) in writer.bindings.cleanups.items():
        function = writer.names.fresh(f"clean_up_{snake_case(sort.name)}")
        parameters = _with_helpers(writer, sort, [name], code)
        yield sort, None, function, _function(writer, function, parameters, [code.text])


def _suite(writer: Writer, helpers: list[tuple[Sort, str | None, str, str]], watches: bool) -> str:
    def mapping(pairs: dict[str, str]) -> str:
        return "{" + ", ".join(f"{key!r}: {value}" for key, value in pairs.items()) + "}"

    bindings = writer.bindings
    members = {
        sort_name(sort): mapping({operation_name(op): code.text for op, code in each.items()})
        for sort, each in bindings.members.items()
    }
    collaborators = {
        sort_name(sort): mapping({name: f for s, name, f, _ in helpers if s == sort and name})
        for sort in bindings.collaborators
    }
    numbers = [
        number for number in (*bindings.integers, *constants(writer.spec)) if abs(number) > 1
    ]
    options = {
        "objects": repr(list(map(sort_name, bindings.objects))),
        "comparable": repr(list(map(sort_name, bindings.comparable))),
        "elements": mapping({sort_name(sort): label for sort, label in writer.labels.items()}),
        "members": mapping(members),
        "sizes": repr({sort_name(s): n for s, n in writer.evaluator.algebra.sizes.items()}),
        "integers": repr(list(dict.fromkeys(numbers))[:12]),
        "watches": repr(watches),
        "collaborators": mapping(collaborators),
        "cleanups": mapping({sort_name(sort): f for sort, name, f, _ in helpers if not name}),
    }
    given = [
        f"{key}={value}" for key, value in options.items() if value not in ("[]", "{}", "False")
    ]
    return f"suite = Suite({', '.join(['model', *given])})"


def _method(writer: Writer, spelling: Spelling, drains: bool) -> Iterator[str]:
    operation, translator, name = spelling.operation, writer.translator, writer.methods[spelling]
    parameters = [each.name for each in spelling.parameters]

    def term(value: Term) -> str:
        return translator.function(value, spelling.parameters)

    def kinds(names: Sequence[str]) -> str:
        return names[0] if len(names) == 1 else f"({', '.join(names)})"

    objects = [at for at, sort in enumerate(operation.arguments) if sort in writer.bindings.objects]
    at = writer.bindings.position(operation)
    plain = [kind for names, cause in spelling.raises if cause is None for kind in names]
    causes = [f"({kinds(names)}, {term(cause)})" for names, cause in spelling.raises if cause]
    returns = [f"({sort_name(each.sort)!r}, {term(each)})" for each in spelling.returns]
    gives = spelling.gives and writer.names.fresh(f"after_{name}")
    if gives and spelling.gives:
        arguments = _with_helpers(writer, operation.home, parameters, spelling.gives)
        yield _function(writer, gives, arguments, [f"return {spelling.gives.text}"])
    options = {
        "at": objects and at != objects[0] and str(at),
        "style": spelling.style != "is" and repr(spelling.style),
        "gives": gives,
        "returns": returns and f"[{', '.join(returns)}]",
        "raises": plain and kinds(plain),
        "causes": causes and f"[{', '.join(causes)}]",
        "refuses": spelling.refuses and f"[{spelling.refuses.text}]",
        "unchecked": spelling.unchecked,
        "may_refuse": writer.spec.may_refuse(operation),
        "drains": drains,
    }
    given = [f"{key}={value}" for key, value in options.items() if value]
    domain = writer.spec.domains.get(operation)
    about = [f"{show_domain(domain)}  ({domain.span.place})"] if domain else []
    about += [f"{operation.name} returns {show(each)}" for each in spelling.returns]
    body = [docstring("\n".join(about))] if about else []
    needs_value = spelling.style in ("is", "either") or spelling.returns or spelling.refuses
    body.append("return " * bool(needs_value) + spelling.code.text)
    if spelling.style == "gives" and not gives:
        body.append(f"return {parameters[operation.changed or 0]}")
    arguments = _with_helpers(writer, operation.home, parameters, spelling.code)
    decorator = f"@suite.binds({', '.join([translator.functions[operation], *given])})\n"
    yield decorator + _function(writer, name, arguments, body)


def _law(writer: Writer, axiom: Axiom, name: str, watched: bool) -> str:
    parameters, change = law_parameters(writer, axiom)
    scope = writer.translator.scope(parameters)
    options = [repr(" ".join(sort_name(each.sort) for each in parameters))]
    if not watched:
        options.append("always=False")
    elif change:
        options.append(f"after={writer.translator.functions[change]}")
    return (
        f"@suite.law({', '.join(options)})\ndef {name}({', '.join(scope.values())}):\n"
        f"    {docstring(f'{show_axiom(axiom)}  ({axiom.span.place})')}\n"
        f"    return {writer.translator.expression(axiom.formula, scope)}"
    )


def _fixture(writer: Writer) -> str:
    bindings = writer.bindings
    options, body = ["autouse=True"], [f"given.{name} = {name}" for name in bindings.fixtures]
    if bindings.variants:
        options += [f"params=[{', '.join(bindings.variants)}]", f"ids={bindings.variants!r}"]
        body.append("given.Impl = request.param")
    body.append('monkeypatch.setattr(request.node, "obj", explained(suite, request.node.obj))')
    parameters = dict.fromkeys(["request", "monkeypatch", *bindings.fixtures])
    head = (
        f"@pytest.fixture({', '.join(options)})\ndef _explain_failures({', '.join(parameters)}):\n"
    )
    return head + indent("\n".join(body), "    ")
