"""Pairing the code under test with its reference: which calls the two are to agree on."""

import ast
import inspect
import sys
from collections.abc import Sequence
from inspect import Parameter
from typing import Any

from gent.binding.contracts.annotations import SortReader
from gent.binding.contracts.own_values import GivenValues, read_own_values
from gent.binding.contracts.routines import classes_of
from gent.binding.fragments import read_fragment
from gent.binding.imports import Implementation
from gent.binding.inspection import declared_class, has_attribute
from gent.binding.like.forms import Form, class_forms, creator_forms, module_forms
from gent.binding.like.naming import PairedNaming
from gent.binding.like.surveying import Survey
from gent.binding.like.trying import Bench
from gent.binding.untested import Use, untested
from gent.common.errors import GentError, error, nearest
from gent.engine.sorts import Sort
from gent.engine.sorts.annotated import Given
from gent.language.syntax import tree

CREATOR = "make"  # What a line calls the constructor.
_ORDERS = ("__lt__", "__le__", "__gt__", "__ge__")  # A native class has these even with no order.
_OPTIONAL = ("__copy__", "__str__", "__bool__", "__contains__", "__reversed__")  # Python has a way.


class Pairing:
    def __init__(
        self,
        new: Implementation,
        old: Implementation,
        naming: PairedNaming,
        lines: Sequence[tree.Line],
    ) -> None:
        self.new, self.old, self.naming = new, old, naming
        self.subject = naming.pair(*map(naming.imports.of_implementation, (new, old)))
        self.surveys: list[Survey] = []
        self.missing: list[tuple[str, str]] = []  # Python for a class or module, and what it lacks.
        self.gaps: list[str] = []
        self.notes: list[str] = []
        self._hidden: dict[str, tree.Name] = {}
        self._values: dict[str, tuple[tree.Name, Sort]] = {}
        self._own: list[Form] = []
        self._known: set[str] = set()  # The names that a line could have meant.
        for line in sorted(lines, key=lambda each: getattr(each, "kind", "") != "import"):
            self._read(line)
        naming.refresh()

    def survey(self, bench: Bench) -> None:
        new, old = self.new.target, self.old.target
        if not inspect.ismodule(old):
            self._survey_class(bench, new, old, self.subject)
        else:
            self._survey(bench, new, old, None, self.subject, list(module_forms(old)))
            for kind in classes_of(old):
                name = kind.__name__
                if name.startswith("_") or issubclass(kind, BaseException) or self._hides(name):
                    continue
                if not hasattr(new, name):
                    self.missing.append((self.subject, name))
                elif getattr(new, name) is not kind and not inspect.isabstract(kind):
                    self._survey_class(bench, getattr(new, name), kind, f"{self.subject}.{name}")
        self._check_names()

    def _check_names(self) -> None:
        for name in (*self._hidden.values(), *(name for name, _ in self._values.values())):
            if name.text not in self._known:
                message = f"`{self.old.dotted}` has no member or parameter called `{name.text}`"
                raise error(message, name.span, nearest(name.text, self._known))

    def _survey_class(self, bench: Bench, new: Any, old: Any, subject: str) -> None:
        title = getattr(old, "__name__", CREATOR)
        creators = [e for e in self._own if e.kind == "creator"] or list(creator_forms(old, title))
        owners = [
            declared_class(each) or self._made_by(bench, each, creators) for each in (new, old)
        ]
        forms = [*creators, *class_forms(owners[1], has_statics=owners[1] is old)]
        self._survey(bench, owners[0], old, owners[1], subject, forms)

    def _made_by(self, bench: Bench, factory: Any, creators: Sequence[Form]) -> type:
        name = self.naming.names.inner().fresh("factory")
        bench.namespace[name] = factory
        survey = self._new_survey(bench, None, name)
        ways = (way for form in creators for way in survey.guesser.ways(form, name))
        for made in (each for way in ways for each in way.results):
            return type(made)
        hint = "Annotate its result, or name the class."
        raise error(f"gent cannot tell which class `{factory.__name__}` makes", hint=hint)

    def _new_survey(self, bench: Bench, owner: type | None, subject: str) -> Survey:
        reader = SortReader(self.naming, GivenValues((), self.naming.old, self.naming))
        return Survey(bench, reader, owner, subject, self._given)

    def _survey(
        self, bench: Bench, new: Any, old: Any, owner: type | None, subject: str, forms: list[Form]
    ) -> None:
        survey = self._new_survey(bench, owner, subject)
        own = [each for each in self._own if each.kind != "creator" and old is self.old.target]
        fields = survey.plain_attributes() if owner else []
        replaced = {each.name for each in own}
        kept = [e for e in (*forms, *fields) if not self._hides(e.name) and e.name not in replaced]
        lacking = [each for each in kept if each.kind != "creator" and not _has(new, each.name)]
        survey.take([*(e for e in kept if e not in lacking), *own], _own_members(new))
        self.surveys.append(survey)
        prefix = f"{owner.__name__}." if owner and old is not self.old.target else ""
        self.gaps += [f"{prefix}{name}: {why}" for name, why in survey.gaps.items()]
        factory = eval(subject, self._new_names)
        names = [each.name for each in lacking if each not in fields and each.name not in _OPTIONAL]
        self._note_missing(list(dict.fromkeys(names)), new, subject if new is factory else None)
        uses = [
            Use(ast.parse(way.code), [n for n, sort in way.parameters.items() if sort.is_object])
            for way in survey.ways
        ]
        self.notes += untested(new, factory, subject, uses).notes(prefix[:-1] or self.new.dotted)

    def _note_missing(self, names: list[str], new: Any, subject: str | None) -> None:
        """A class of Python's own serves as a model, and not as an earlier version."""
        if self.naming.old.__name__.partition(".")[0] in sys.stdlib_module_names:
            if absent := [each for each in names if each not in _ORDERS]:
                self.notes.append(f"{self.new.dotted} does not have {', '.join(absent)}")
        elif home := subject or self.naming.of_class(new):
            self.missing += [(home, name) for name in names]

    @property
    def _new_names(self) -> dict[str, Any]:
        names = dict(self.naming.imports.namespace)
        exec("\n".join(self.naming.aliases), names)  # noqa: S102
        return names

    def _hides(self, name: str) -> bool:
        self._known.add(name)
        return name in self._hidden

    def _given(self, name: str) -> Sort | None:
        self._known.add(name)
        return self._values[name][1] if name in self._values else None

    def _read(self, line: tree.Line) -> None:
        if isinstance(line, tree.Spelling):
            self._own.append(self._form(line))
        elif line.kind == "import":
            self.naming.imports.add_line(read_fragment(line.code, imports=True), line.code)
        elif line.kind == "hidden":
            self._hidden |= {each.text: each for each in line.names}
        elif line.kind == "in":
            written = f"values={read_fragment(line.code).text}"
            try:
                texts = read_own_values(written, self.naming.old, self.naming).texts
            except GentError as failure:
                reason = failure.problems[0].message.replace(f"`--value {written}`", "this list")
                raise error(reason, line.code) from None
            sort = Given(*texts)
            sort.listed = list(range(len(texts)))
            self._values[line.names[0].text] = line.names[0], sort
        else:
            hint = "With no spec, a line may be `hidden`, `in`, `import`, or a call of your own."
            raise error("this line needs a spec", line.code, hint)

    def _form(self, line: tree.Spelling) -> Form:
        """The first parameter is the object, but for a creator or a module's function."""
        if line.gives or line.returns or line.raises or line.refuses or line.unchecked:
            raise error("this line's clause needs a spec", line.name.span)
        kind = "creator" if line.name.text == CREATOR else "method"
        kind = "function" if inspect.ismodule(self.old.target) else kind
        names = [each.text for each in line.parameters]
        if kind == "method" and not names:
            raise error("this call needs the object as its first parameter", line.name.span)
        order = names if kind == "method" else ["Impl", *names]
        marks = {"Impl": self.subject} | {name: f"__{at}__" for at, name in enumerate(order)}
        code = read_fragment(line.code, statement=True).with_names(
            self.naming.imports.renamed | marks
        )
        text = code.text.replace("{", "{{").replace("}", "}}")
        for at in range(len(order)):
            text = text.replace(f"__{at}__", f"{{{at}}}")
        parameters = tuple(Parameter(name, Parameter.POSITIONAL_ONLY) for name in order[1:])
        return Form(line.name.text, kind, text, parameters)


def _own_members(home: Any) -> list[Any]:
    if not inspect.ismodule(home):
        return list(vars(home).values())
    return [e for e in vars(home).values() if getattr(e, "__module__", None) == home.__name__]


def _has(new: Any, name: str) -> bool:
    if inspect.ismodule(new):
        return hasattr(new, name)
    # Without these Python falls back on other methods, and the result must still agree.
    is_in_place = name.startswith("__i") and f"__{name[3:]}" in dir(new)
    if is_in_place or name in ("__bool__", "__contains__", "__eq__"):
        return True
    return has_attribute(new, name) or hasattr(new, "__getattr__")
