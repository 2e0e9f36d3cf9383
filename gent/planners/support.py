"""What the tests of a suite stand on: the model, and the function for each spelling."""

from collections.abc import Iterator, Sequence
from textwrap import indent

from gent.analysis.model.python import operation_name, sort_name
from gent.analysis.model.samples import constants
from gent.binding.fragments import Fragment
from gent.binding.model import Spelling
from gent.common.names import docstring, snake_case
from gent.language.spec.model import Axiom, Sort, Term
from gent.language.spec.show import cite_domain, show
from gent.planners.laws import law_definition
from gent.planners.model import Section
from gent.planners.writer import Writer


def model(writer: Writer, watched: dict[Axiom, bool], drains: Sequence[Spelling]) -> list[Section]:
    bindings = writer.bindings
    readers = [each for each in bindings.spellings if each.result not in bindings.objects]
    laws = {axiom: writer.law(axiom) for axiom in watched} | writer.laws
    helpers = list(_helpers(writer))
    definitions = [text for _, _, _, text in helpers] + [
        _suite(writer, helpers, any(watched.values()))
    ]
    definitions += [t for each in writer.spellings for t in _method(writer, each, each in drains)]
    definitions += [
        law_definition(writer, axiom, name, axiom in watched) for axiom, name in laws.items()
    ]
    return [
        Section("The spec, as a model.", tuple(writer.translator.definitions(readers))),
        Section("How each operation is called.", (*definitions, *_fixture(writer))),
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
    about = [cite_domain(domain)] if domain else []
    about += [f"{operation.name} returns {show(each)}" for each in spelling.returns]
    body = [docstring("\n".join(about))] if about else []
    needs_value = spelling.style in ("is", "either") or spelling.returns or spelling.refuses
    body.append("return " * bool(needs_value) + spelling.code.text)
    if spelling.style == "gives" and not gives:
        body.append(f"return {parameters[operation.changed or 0]}")
    arguments = _with_helpers(writer, operation.home, parameters, spelling.code)
    decorator = f"@suite.binds({', '.join([translator.functions[operation], *given])})\n"
    yield decorator + _function(writer, name, arguments, body)


def _fixture(writer: Writer) -> Iterator[str]:
    """Hands the refinement the user's fixtures, and the class whose turn it is."""
    bindings = writer.bindings
    options, body = ["autouse=True"], [f"given.{name} = {name}" for name in bindings.fixtures]
    if bindings.variants:
        options += [f"params=[{', '.join(bindings.variants)}]", f"ids={bindings.variants!r}"]
        body.append("given.Impl = request.param")
    if body:
        parameters = ", ".join(dict.fromkeys(["request", *bindings.fixtures]))
        head = f"@pytest.fixture({', '.join(options)})\ndef _give({parameters}):\n"
        yield head + indent("\n".join(body), "    ")
