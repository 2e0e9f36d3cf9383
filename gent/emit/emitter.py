"""Writing a suite as one pytest file."""

import os
import re
import textwrap
from collections import Counter
from collections.abc import Iterable
from functools import cache

import jinja2

from gent.common import resources
from gent.common.files import MARKER
from gent.common.names import docstring
from gent.emit.harness import defined_name, harness
from gent.planners.model import Section, Suite

_HARNESS = (
    "What runs the calls beside the model, and explains a failure. It is the same in every suite."
)
# Passes over strings, comments and attributes, but not f-strings, which hold code.
_NAME_IN_CODE = re.compile(
    r"""([^\W\d]\w*)|\.\w+|#.*|"{3}[\s\S]*?"{3}|(?<![fF])(?:"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')"""
)


def emit(suite: Suite) -> str:
    runtime = harness()
    elements, *rest = runtime.modules.values()
    first, *others = suite.before or (Section("", ()),)
    before = [Section(first.title, (*elements, *first.definitions)), *others]
    after = [Section(_HARNESS, tuple(text for module in rest for text in module)), *suite.after]
    tests = [(*t.body, *(value for case in t.cases for value in case.values)) for t in suite.tests]
    ending = f"wrap_tests(globals(), {suite.wrapper})"
    needed = _needed([ending, *(text for test in tests for text in test)], [*before, *after])

    def kept(sections: list[Section]) -> list[Section]:
        parts = [
            Section(each.title, tuple(d for d in each.definitions if _is_kept(d, needed)))
            for each in sections
        ]
        return [each for each in parts if each.definitions]

    imports = [text for name, text in runtime.imports.items() if name in needed or name == "pytest"]
    imports += [
        text
        for text in suite.imports
        if re.split(r"[ .]", text)[-1 if " as " in text or "from " in text else 1] in needed
    ]
    return _template().render(
        marker=MARKER,
        about=_about(suite),
        imports=dict.fromkeys(imports),
        before=kept(before),
        tests=suite.tests,
        after=kept(after),
        ending=ending,
    )


def _about(suite: Suite) -> str:
    lines = [suite.about]
    reasons = Counter(suite.not_run.values())
    gaps = [f"Goals not run because {reason}: {count}." for reason, count in reasons.items()]
    for paragraph in filter(None, [gaps]):
        lines += ["", *paragraph]
    wrapped = (part for line in lines for part in textwrap.wrap(line, 84) or [""])
    return "\n".join(wrapped) + "\n" * (len(lines) > 1)


def _is_kept(definition: str, needed: set[str]) -> bool:
    """A decorator from the suite or from pytest puts a definition to use by itself."""
    return definition.startswith(("@suite.", "@pytest.")) or defined_name(definition) in needed


def _needed(roots: Iterable[str], sections: list[Section]) -> set[str]:
    definitions = [text for section in sections for text in section.definitions]
    by_name = {defined_name(text): text for text in definitions}
    pending = [*roots, *(text for text in definitions if _is_kept(text, set()))]
    needed: set[str] = set()
    while pending:
        words = set(_NAME_IN_CODE.findall("\n".join(pending))) - needed
        needed |= words
        pending = [by_name[word] for word in words if word in by_name]
        if "Likeness" in words:  # Equality of states looks through every operation of the model.
            pending += [text for text in definitions if "model." in text[:80]]
    return needed


@cache
def _template() -> jinja2.Template:
    folder = resources.cache_folder()
    kept = jinja2.FileSystemBytecodeCache(str(folder)) if os.access(folder, os.W_OK) else None
    environment = jinja2.Environment(
        bytecode_cache=kept,
        loader=jinja2.FileSystemLoader(resources.folder("templates")),
        trim_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters["docstring"] = docstring
    environment.filters["literal"] = _literal
    environment.filters["argument_names"] = _argument_names
    return environment.get_template("suite.py.jinja")


def _literal(text: str) -> str:
    return docstring(text.replace("\n", " "))[2:-2]


def _argument_names(names: tuple[str, ...]) -> str:
    return _literal(names[0]) if len(names) == 1 else f"({', '.join(map(_literal, names))})"
