"""A sort for each parameter: the user's values, or its annotation's, or one that the code takes."""

import inspect
import re
import typing
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from inspect import Parameter
from itertools import islice, product
from typing import Any

from gent.binding.contracts.annotations import SortReader
from gent.binding.contracts.routines import Routine
from gent.binding.contracts.scopes import NoValues, Scope, evaluated, names_for
from gent.binding.like.forms import Form
from gent.binding.like.trying import Way
from gent.common.names import Names
from gent.engine.sorts import Sort
from gent.engine.sorts.annotated import BOOL, NONE, Collections, Records, Samples, Unions

_MOST_COMBINATIONS, _MOST_VARIANTS = 250, 4
_SLICES = [f"slice({each})" for each in ("None", "1", "1, None", "1, 3", "-2, None", "None, -1")]
_SLICES += [f"slice({each})" for each in ("3, 1", "None, None, 2", "None, None, -1", "4, 0, -2")]
# What a parameter's name suggests. It only says which sort is tried first.
_HINTS = {
    "str": r"(.*_)?(text|string|s|word|name|prefix|suffix|path|line|sep|url|pattern|title|label)",
    "int": r"(.*_)?(n|i|j|index|idx|count|size|start|stop|end|amount|capacity|limit|maxsize|width)",
    "list": r"(.*_)?(iterable|items|values|elements|data|seq|sequence|xs|nums|keys|args)",
    "function": r"(.*_)?(func|function|fn|callback|predicate|factory)",
    "bool": r"reverse|strict|last|is_.*",
    "object": r"others?",
}
_SCALARS = ("int", "str", "float", "bytes")


class Kinds:
    """The sorts that an argument with no annotation may have. `element` is what the class holds."""

    def __init__(self, reader: SortReader, own: Sort | None) -> None:
        self.scalars = {
            kind.__name__: reader.read(kind, Scope({})) for kind in (int, str, float, bytes)
        }
        self.own, self.element = own, "int"
        self._compounds: dict[str, dict[str, Sort]] = {}
        self._others: dict[str, Sort] = {
            "slice": Samples(*_SLICES),
            "function": Samples("lambda x: -x", "lambda x: x % 3", "abs"),
            "function of text": Samples("len", "lambda x: x[::-1]"),
            "bool": BOOL,
        }

    def of(self, parameter: Parameter, is_operand: bool) -> dict[str, Sort]:
        """By name, the likeliest first."""
        element = self.scalars[self.element]
        if self.element not in self._compounds:
            pair = Records(element, self.scalars["int"])
            self._compounds[self.element] = {
                "list": Collections(list, element),
                "dict": Collections(dict, pair),
                "pairs": Collections(list, pair),
                "set": Collections(set, element),
                "pair": Records(element, element),
                "words": Collections(list, self.scalars["str"]),
            }
        own = {"object": self.own} if self.own else {}
        found = {self.element: element} | self._compounds[self.element] | own
        found |= self.scalars | self._others
        first = [kind for kind, names in _HINTS.items() if re.fullmatch(names, parameter.name)]
        if parameter.name == "key" and parameter.default is None:
            first.append("function")
        first = ["object", *first] if is_operand else first
        return {kind: found[kind] for kind in (*first, *found) if kind in found}


class Guesser:
    """`try_out` fills in what a way does. `given` has the user's values, by a name or a type."""

    def __init__(
        self,
        reader: SortReader,
        owner: type | None,
        own: Sort | None,
        given: Callable[[str], Sort | None],
        try_out: Callable[[Way], None],
        taken: Sequence[str],
    ) -> None:
        self.reader, self.owner, self.own, self.given = reader, owner, own, given
        self.kinds, self.try_out, self.taken = Kinds(reader, own), try_out, taken

    def ways(self, form: Form, subject: str) -> Iterator[Way]:
        """With the arguments that it needs, and then with each optional one as well."""
        options = {at: self._options(form, each) for at, each in enumerate(form.parameters)}
        needed = [at for at, each in enumerate(form.parameters) if each.default is each.empty]
        places = product(*(range(len(options[at])) for at in needed))
        combinations = sorted(islice(places, 50 * _MOST_COMBINATIONS), key=sum)[:_MOST_COMBINATIONS]
        picks = [
            {at: list(options[at])[place] for at, place in zip(needed, each, strict=True)}
            for each in combinations
        ]
        chosen, way = self._best(form, subject, options, picks)
        yield way
        if way.stopped or not way.fit:
            return
        yield from self._variants(form, subject, options, chosen, needed)
        for at in (each for each in options if each not in needed and options[each]):
            if form.parameters[at].kind is Parameter.POSITIONAL_ONLY and len(chosen) < at:
                continue
            more, longer = self._best(
                form, subject, options, [chosen | {at: e} for e in options[at]]
            )
            if longer.fit >= way.fit and not longer.stopped:
                yield longer
                yield from self._variants(form, subject, options, more, [at])
                if any(each not in needed for each in chosen) and form.text.endswith("("):
                    if form.parameters[at].kind is Parameter.KEYWORD_ONLY:
                        alone = {each: more[each] for each in (*needed, at)}
                        yield self._tried(form, subject, options, alone)
                chosen = more

    def _best(self, form: Form, subject: str, options: Any, picks: Any) -> tuple[Any, Way]:
        best: tuple[Any, Way] = {}, Way(form.name, form.kind, "", {})
        for pick in picks:
            way = self._tried(form, subject, options, pick)
            if way.fit > best[1].fit or way.stopped:
                best = pick, way
            if way.fit == 3 or way.stopped:
                break
        return best

    def _variants(
        self, form: Form, subject: str, options: Any, chosen: Mapping[int, str], places: Any
    ) -> Iterator[Way]:
        """Other sorts that an argument takes. What a class keeps stays of one sort."""
        for at in places:
            kinds = [each for each in options[at] if each != chosen[at] and each != "bool"]
            if form.kind == "operator":
                kinds = [each for each in kinds if each in ("object", "int", "list", "set", "dict")]
                kinds = kinds[:1] if form.name in ("__eq__", "__hash__") else kinds
            elif self.owner and chosen[at] in (*_SCALARS, "bool", "function"):
                is_index = form.name.endswith("item__") and at == 0 and hasattr(self.owner, "index")
                kinds = ["slice"] if is_index and "slice" in kinds else []
            elif self.owner:
                kinds = [each for each in kinds if each not in (*_SCALARS, "words", "pair")]
            else:
                kinds = [each for each in kinds if "function" not in each and each != "slice"]
            picks = [{**chosen, at: each} for each in kinds]
            if kinds == ["slice"] and len(chosen) == 2:
                picks = [{0: "slice", 1: "list"}] if "list" in options[1] else []
            ways = (self._tried(form, subject, options, each) for each in picks)
            yield from islice((each for each in ways if each.fit == 3), _MOST_VARIANTS)

    def _tried(self, form: Form, subject: str, options: Any, pick: Mapping[int, str]) -> Way:
        names, arguments = Names(self.taken), []
        parameters: dict[str, Sort] = {}
        if form.has_receiver and self.own:
            subject = names.fresh(self.own.name[0].lower(), "x")
            parameters[subject] = self.own
        for place, at in enumerate(sorted(pick)):
            parameter, sort = form.parameters[at], options[at][pick[at]]
            if parameter.default is None and not sort.is_object:
                sort = Unions.of(NONE, sort)
            name = names.fresh(parameter.name)
            parameters[name] = sort
            by_name = parameter.kind is Parameter.KEYWORD_ONLY or place < at
            arguments.append(f"{parameter.name}={name}" if by_name else name)
        code = form.text.format(subject, *arguments)
        if form.text.endswith("("):
            code += f"{', '.join(arguments)})"
        way = Way(form.name, form.kind, code, parameters, any(e != "known" for e in pick.values()))
        way.function = form.function
        self.try_out(way)
        return way

    def _options(self, form: Form, parameter: Parameter) -> dict[str, Sort]:
        """Empty for an optional parameter that is to be left out."""
        default = parameter.default
        if sort := self.given(parameter.name) or self._annotated(form, parameter.annotation):
            return {"known": sort}
        is_optional = default is not parameter.empty
        if is_optional and (callable(default) or parameter.name.startswith("_")):
            return {}
        found = self.kinds.of(parameter, is_operand=form.kind == "operator")
        found = {kind: self.given(kind) or each for kind, each in found.items()}
        usual = type(default).__name__
        return {usual: found[usual]} | found if usual in (*_SCALARS, "bool") else found

    def _annotated(self, form: Form, annotation: Any) -> Sort | None:
        if annotation is Parameter.empty or not inspect.isfunction(inspect.unwrap(form.function)):
            return None
        names = names_for(Routine("method", form.name, form.function, self.owner))
        with suppress(NoValues):
            meaning = evaluated(annotation, names)
            kind = typing.get_origin(meaning) or meaning
            if kind is typing.Self or (kind is self.owner and form.has_receiver):
                return self.own
            if meaning not in (Any, object):
                own = self.given(getattr(meaning, "__name__", ""))
                return own or self.reader.read(meaning, Scope(names))
        return None
