"""The model file of a spec's suite: the spec as Python, and how each operation is called."""

from collections.abc import Iterator, Sequence

from gent.analysis.goals.entries import show_entry
from gent.analysis.model.expressions import GLOBALS
from gent.analysis.model.python import operation_name, sort_name
from gent.binding.model import Spelling
from gent.common import depths
from gent.engine import sorts as engine_sorts
from gent.engine.printing import filled, quoted
from gent.language.spec.model import Axiom, Domain, Entry, Term
from gent.language.spec.terms import calls
from gent.suite import entries
from gent.suite.context import Context
from gent.suite.model import ModelFile
from gent.suite.shapes import shape_definitions
from gent.suite.sorts import literal, sort_definitions, sort_text


def model_file(
    context: Context, depth: str, sections: Sequence[tuple[str, Sequence[str]]]
) -> ModelFile:
    imports = [
        "from fractions import Fraction",
        "from .engine.methods import Code",
        "from .engine.methods import System",
        *(f"from .engine.model import {name}" for name in GLOBALS),
        *(
            f"from .engine.sorts import {name}"
            for name in engine_sorts.__all__
            if name not in GLOBALS
        ),
        "from .engine.oracles.monitors import Variable",
        "from .engine.oracles.reference import hold_to",
        "from .engine.properties import Properties",
        "from .engine.specs import SpecSuite",
        "from .engine.state_specs import StateSuite",
        "from . import engine as gent",
    ]
    bindings = [line for spelling in context.methods for line in _binding(context, spelling)]
    own = [
        ("", [*sort_definitions(context), *_suite(context, depth), *shape_definitions(context)]),
        ("How each operation is called.", [*bindings, *entries.definitions(context)]),
        ("What a failure quotes.", list(_quotes(context))),
    ]
    if context.bindings.reference:
        impl, *names = context.bindings.reference
        line = filled("hold_to(", ["suite", impl, *map(quoted, names)], ")", 4)
        own.append(("The reference, which decides what the spec leaves open.", [line]))
    definitions = context.translator.definitions()
    return ModelFile(imports, definitions, list(context.labels.values()), [*own, *sections])


def _suite(context: Context, depth: str) -> Iterator[str]:
    bindings = context.bindings
    known = list(bindings.imports)
    for sort, pool in bindings.pools.items():  # So that a script can name the user's values.
        label, values = context.labels.get(sort) or context.list_labels[sort], pool.code.text
        start = 0 if pool.replaces_mocks else engine_sorts.elements.FIRST_EXTRA
        if sort in context.list_labels:
            known.append(f"{label} = list({values})")
        elif pool.has_twins:
            mock = None if pool.replaces_mocks else "gent.Mock"
            known.append(f"{label} = gent.Elements({quoted(label)}, {mock}, {values})")
        else:
            known.append(f"{label} = dict(enumerate({values}, {start}))")
    known += [f"{context.labels[sort]} = {{}}" for sort in bindings.opaque]
    yield filled("imports = [", map(quoted, known), "]", 4)
    yield f"system = System(globals(), imports, awaits={bindings.awaits})"
    for sort, helpers in bindings.collaborators.items():
        items = [f"{quoted(name)}: Code((), {quoted(code.text)})" for name, code in helpers.items()]
        yield filled(f"system.collaborators[{sort_text(sort)}] = {{", items, "}", 4)
    for sort, (name, code) in bindings.cleanups.items():
        cleanup = f"Code({literal((name,))}, {quoted(code.text)})"
        yield f"system.cleanups[{sort_text(sort)}] = {cleanup}"
    options = ["system", "model", "same", "sorts", f"effort={depths.BY_NAME[depth].effort}"]
    kind = "StateSuite" if entries.needs_state_suite(context) else "SpecSuite"
    if bindings.fixtures:
        options.append(f"fixtures={literal(tuple(bindings.fixtures))}")
    if bindings.variants:
        options.append(f"variants={{{', '.join(f'{quoted(e)}: {e}' for e in bindings.variants)}}}")
    yield filled(f"suite = {kind}(", options, ")", 4)


def _binding(context: Context, spelling: Spelling) -> Iterator[str]:
    operation, method = spelling.operation, context.methods[spelling]

    def function(term: Term | None) -> str:
        return "None" if term is None else context.translator.function(term, spelling.parameters)

    items = [
        quoted(method.operation),
        quoted(", ".join(method.code.parameters)),
        quoted(method.code.text),
    ]
    if spelling.style != "is":
        items.append(quoted(spelling.style))
    if spelling.gives:
        items.append(f"gives={quoted(spelling.gives.text)}")
    if method.objects and method.receiver != method.objects[0]:
        items.append(f"receiver={method.receiver}")
    if spelling.returns:
        terms = [f"({quoted(sort_name(each.sort))}, {function(each)})" for each in spelling.returns]
        shown = tuple(dict.fromkeys(operation_name(c.operation) for c in calls(*spelling.returns)))
        items += [f"returns=[{', '.join(terms)}]", f"shows={literal(shown)}"]
    if spelling.raises:
        ways = [f"({literal(kinds)}, {function(cause)})" for kinds, cause in spelling.raises]
        items.append(f"raises=[{', '.join(ways)}]")
    results = [*spelling.refusals, *([(spelling.refuses, None)] if spelling.refuses else [])]
    if results:
        ways = [f"({quoted(result.text)}, {function(cause)})" for result, cause in results]
        items.append(f"refuses=[{', '.join(ways)}]")
    items += entries.binding_options(context, spelling)
    if spelling.unchecked:
        items.append("unchecked=True")
    if context.spec.may_refuse(operation):
        items.append("may_refuse=True")
    yield filled("suite.bind(", items, ")", 4)


def _quotes(context: Context) -> Iterator[str]:
    about: dict[object, list[str]] = {}
    for operation, rules in context.evaluator.rules.by_operation.items():
        for rule in rules:
            about.setdefault(rule.axiom, []).append(operation_name(operation))
    families = [each for each in context.analysis.families if each.source]
    lines = []
    for family in families:
        source, file = family.source, family.span.source.file_name
        if isinstance(source, Domain):
            operations = [f"domain of {operation_name(source.call.operation)}"]
        elif isinstance(source, Entry):
            operations = [operation_name(source.operation)]
            operations.append(f"domain of {operations[0]}")
        else:
            assert isinstance(source, Axiom)
            operations = about.get(source, [])
        quotes = [(family.name, family.text, family.span, tuple(dict.fromkeys(operations)))]
        if isinstance(source, Entry) and len(source.cases) > 1:
            for at, case in enumerate(source.cases):
                name, part = f"{family.name}.case{at + 1}", f"case {at + 1} of {operations[0]}"
                quotes.append((name, show_entry(source, at), case.span, (part,)))
        for name, text, span, parts in quotes:
            lines.append(span.line)
            yield filled("suite.quote(", map(literal, [name, text, file, parts]), ")", 4)
    yield f"suite.lines = {lines}"
