"""Building the syntax tree of specifications and refinements from lark's parse tree."""

import keyword as python_keywords
from typing import Any

from lark import Token, v_args

from gent.common.errors import Span, error
from gent.language.syntax import tree
from gent.language.syntax.entries import EntryBuilder, Invariants, flattened
from gent.language.syntax.expressions import only, shallow


@v_args(inline=True)
class BlockBuilder(EntryBuilder):
    """One method for each remaining rule of the grammar."""

    def names(self, *tokens: Token) -> tuple[tree.Name, ...]:
        return tuple(map(self.name, tokens))

    header = names

    def label(self, name: Token, _: Token) -> tree.Name:
        return self.name(name)

    def parents(self, *items: Any) -> tuple[Any, ...]:
        return items

    arguments = parents

    def specification(self, keyword: Token, header: Any, parents: Any, *sections: Any) -> Any:
        parts = flattened(sections)
        sorts = only(tree.SortName, parts)
        stem = self.source.file_name.rpartition(".")[0]
        nameless = sorts[0].name if sorts else tree.Name(stem, self._span(keyword))
        name, *parameters = header or [nameless]
        signatures, formulas = only(tree.Signature, parts), only(tree.Section, parts)
        members, invariants = only(tree.Member, parts), only(tree.Statement, parts)
        if members:  # The sort of a state spec has the spec's name.
            others = [sort for sort in sorts if sort.name.text != name.text]
            sorts = (tree.SortName(name, ()), *others)
        return tree.Specification(
            name, tuple(parameters), parents or (), sorts, signatures, formulas, members, invariants
        )

    def sorts(self, *sorts: tree.SortName) -> Any:
        return sorts

    def sort(self, name: Token, *arguments: tree.SortName) -> Any:
        return shallow(tree.SortName(self.name(name), arguments), self._span(name))

    def operations(self, section: Token, *groups: list[tree.Signature]) -> Any:
        return [each._replace(section=section.value) for group in groups for each in group]

    def signature(self, names: Any, arguments: Any, arrow: Token | None, result: Any) -> Any:
        return [tree.Signature(name, "", arguments, result, arrow == "-->?") for name in names]

    def variables(self, names: Any, sort: tree.SortName) -> list[tree.Variable]:
        return [tree.Variable(name, sort) for name in names]

    def _section(self, kind: str, items: Any) -> list[tree.Section]:
        variables = tuple(variable for group in only(list, items) for variable in group)
        return [tree.Section(kind, variables, only(tuple, items))]

    def domains(self, *items: Any) -> Any:
        return self._section("domains", items)

    def axioms(self, *items: Any) -> Any:
        return [*self._section("axioms", items), *flattened(only(Invariants, items))]

    def temporals(self, kind: Token, *items: Any) -> Any:
        return self._section(kind.value, items)

    def domain(self, call: tree.Call, keyword: Token, condition: Any) -> tree.Statement:
        return self.axiom(None, self.infix(call, keyword, condition))

    def axiom(self, label: tree.Name | None, formula: Any) -> tree.Statement:
        return tree.Statement(label, shallow(formula))

    def temporal(self, label: Token | None, text: Token) -> tree.Temporal:
        return tree.Temporal(self.name(label) if label else None, self._span(text))

    def module(self, _: Token, *items: Any) -> tree.Module:
        core, heading = [], ""
        for item in items:
            if isinstance(item, Token):
                heading = item.value
            elif heading == "core":
                core.append(item.name)
        return tree.Module(tuple(core))

    def refinement(self, _: Token, name: Token, *items: Any) -> tree.Refinement:
        lines = [item for item in items if isinstance(item, tree.Line)]
        return tree.Refinement(self.name(name), tuple(lines))

    def fragment(self, *tokens: Token) -> tuple[Span, bool]:
        """The piece of Python, and whether the clause `atomic` follows it."""
        if len(tokens) > 1 and tokens[-1] == "atomic" and _ends_a_statement(tokens[-2]):
            return self._span(tokens[0], tokens[-2]), True
        return self._span(tokens[0], tokens[-1]), False

    def parameters(self, *items: Any) -> Any:
        return items[1] if len(items) == 3 else ()

    def clause(self, word: Token, *items: Any) -> tuple[Token, Any, bool]:
        """The clause's word and value, and whether `atomic` follows it."""
        tokens, parts = only(Token, items), only(tuple, items)
        atomic = any(token.type == "ATOMIC" for token in tokens)
        if word in ("gives", "refuses"):
            code, follows = parts[0]
            value = tree.Refuses(code, shallow(parts[1])) if parts[1:] else code
            return word, value, atomic or follows
        terms = tuple(map(shallow, parts))
        if word == "raises":
            names = tuple(self.name(token) for token in tokens if token.type == "DOTTED")
            return word, tree.Raises(names, terms[0] if terms else None), atomic
        if word == "returns":
            is_tuple = getattr(terms[0], "symbol", "") == "(,)" and len(terms[0].operands) > 1
            return word, terms[0].operands if is_tuple else terms, atomic
        return word, True, atomic

    def spelling(
        self, optional: Any, name: Token, parameters: Any, verb: Token, python: Any, *clauses: Any
    ) -> tree.Spelling:
        code, atomic = python
        fields: dict[str, Any] = {"raises": (), "refusals": (), "atomic": atomic}
        for word, value, atomic in clauses:
            if word in ("gives", "returns") and verb == "is":
                raise error(f"`{word}` goes with `does`, not with `is`", self._span(word))
            fields["atomic"] |= atomic
            if isinstance(value, tree.Refuses):
                fields["refusals"] += (value,)
            elif word == "raises":
                fields["raises"] += (value,)
            elif word in fields:
                raise error(f"this line has `{word}` twice", self._span(word))
            else:
                fields[word.value] = value
        does = verb == "does"
        return tree.Spelling(self.name(name), parameters, does, code, str(optional or ""), **fields)

    def _code(self, python: tuple[Span, bool]) -> Span:
        code, atomic = python
        if atomic:
            raise error("`atomic` goes with the line of an operation", code)
        return code

    def imports(self, keyword: Token, python: Any) -> tree.Directive:
        return tree.Directive("import", (), self._span(keyword).to(self._code(python)))

    def listing(self, keyword: Token, names: Any) -> tree.Directive:
        return tree.Directive(keyword.value, names, self._span(keyword))

    def equality(self, keyword: Token, names: Any = ()) -> tree.Directive:
        return tree.Directive("ignores" if names else "unused", names, self._span(keyword))

    def values(self, sort: tree.SortName, kind: Token, python: Any) -> tree.Directive:
        return tree.Directive(kind.value, (sort.name,), self._code(python), sort)

    def collaborator(self, name: Token, python: Any) -> tree.Directive:
        return tree.Directive("with", (self.name(name),), self._code(python))

    def cleanup(self, *items: Any) -> tree.Directive:
        return tree.Directive("finally", (self.name(items[1]),), self._code(items[-1]))


def _ends_a_statement(token: Token) -> bool:
    if token.type != "PY_WORD" or token in ("None", "True", "False", "pass"):
        return True
    return (token[-1].isalnum() or token[-1] == "_") and not python_keywords.iskeyword(token)
