"""Checking the choices and cases of one entry."""

from collections.abc import Sequence

from gent.common.errors import error
from gent.language.spec import values
from gent.language.spec.members import MemberSorter
from gent.language.spec.model import TRUE, App, Case, Choice, Operation, Prim, Term, Var
from gent.language.spec.sizes import limit_size
from gent.language.spec.sorting import Sorter
from gent.language.spec.sorts import BOOL, Sort, item_sort, present
from gent.language.spec.terms import variables
from gent.language.syntax import tree


def choice_among(sorter: MemberSorter, name: tree.Name, written: tree.Expression) -> Choice:
    among = sorter.items(written)
    limit_size(among, written.span, sorter.lets)
    among = sorter.fitted(among, present(among.sort), written.span)
    item = item_sort(among.sort)
    if item is None:
        message = f"there is nothing to choose from in a value of sort `{among.sort.name}`"
        raise error(
            message, written.span, f"For any value of a sort, write `choose {name.text}: Sort`."
        )
    return Choice(Var(name.text, item), among)


def choice_of(name: tree.Name, sort: Sort, operations: Sequence[Operation]) -> Choice:
    makers = [each for each in operations if each.constructor and each.result == sort]
    is_enumeration = makers and not any(each.arguments for each in makers)
    if sort.parts or (sort.kind == "data" and not is_enumeration):
        hint = f"Write `choose {name.text} in ...` with the candidates, or choose its parts."
        raise error(f"gent cannot try every `{sort.name}` for this choice", name.span, hint)
    return Choice(Var(name.text, sort), None)


def check_cases(
    sorter: MemberSorter, entry: tree.Entry, choices: Sequence[Choice]
) -> tuple[tuple[Case, ...], Sort | None]:
    """The cases, and the sort of what they return."""
    returned = [case.result for case in entry.cases if case.result]
    if entry.new and returned:
        raise error("a `new` entry gives the object, so it has no `returns`", returned[0].span)
    terms = [sorter.whole(each) for each in returned]
    results = sorter.joined(terms, [each.span for each in returned]) if terms else ()
    pending = iter(results)
    cases: list[Case] = []
    for written in entry.cases:
        if cases and cases[-1].condition == TRUE and not cases[-1].choices:
            hint = "The case before it always holds. Give that one an `if`."
            raise error("this case can never apply", written.span, hint)
        condition = sorter.whole(written.condition, BOOL) if written.condition else TRUE
        result = next(pending) if written.result else None
        updates: dict[Operation, Term] = {}
        for update in written.updates:
            _update(sorter, update, updates)
        used = _used(choices, [condition, *filter(None, [result]), *updates.values()])
        cases.append(
            Case(condition, used, result, written.exception, written.blocks, updates, written.span)
        )
    return tuple(cases), results[0].sort if results else None


def _used(choices: Sequence[Choice], terms: list[Term]) -> tuple[Choice, ...]:
    used = []
    for choice in reversed(choices):
        if choice.variable in variables(*terms):
            used.append(choice)
            if choice.among:
                terms.append(choice.among)
    return tuple(reversed(used))


def _update(sorter: MemberSorter, update: tree.Update, updates: dict[Operation, Term]) -> None:
    """Apply one update to the value that those before it left."""
    place, path = update.place, []
    while isinstance(place, tree.Operator):
        path.append(place)
        place = place.operands[0]
    assert isinstance(place, tree.Name)
    variable = sorter.variable(place)
    if path:
        current = updates.get(variable) or App(variable, (sorter.this,))
        changed = _changed(sorter, current, path[::-1], update)
        updates[variable] = sorter.fitted(changed, variable.result, update.span)
    elif update.value:
        updates[variable] = sorter.term(update.value, variable.result)
    else:
        word = "discard" if update.if_present else "del"
        hint = f"Give it another value with `{place.text} := ...`."
        raise error(f"`{word}` takes an item out, as in `{word} X[K]`", update.span, hint)
    limit_size(updates[variable], update.span, sorter.lets)


def _changed(sorter: Sorter, whole: Term, path: list[tree.Operator], update: tree.Update) -> Term:
    step, *rest = path
    whole = sorter.fitted(whole, present(whole.sort), step.span)
    keys = values.bounds(sorter, step)
    if update.if_present and not rest and whole.sort.kind != "dict":
        hint = "For a set, write `X := X - {A}`. For a list, `X := [Y for Y in X if Y != A]`."
        raise error("`discard` takes a key out of a dict", update.span, hint)
    if step.symbol == "[:]":
        if rest or keys[2:]:
            raise error("only a last slice with no step can be updated", step.span)
        empty = values.builtin(sorter, "[:]", [whole, values.ZERO, values.ZERO], step.span)
        items = sorter.term(update.value, whole.sort) if update.value else empty
        return values.builtin(sorter, "store[:]", [whole, *keys, items], update.span)
    if whole.sort.kind not in ("list", "dict"):
        hint = "Assign the whole of it, as in `X := X - {A}`."
        raise error(f"a value of sort `{whole.sort.name}` has no item to update", step.span, hint)
    if whole.sort.kind == "dict":
        keys = [sorter.term(step.operands[1], whole.sort.parts[0])]
    if rest:
        inner = _changed(
            sorter, values.builtin(sorter, "[]", [whole, *keys], step.span), rest, update
        )
        item = sorter.fitted(inner, whole.sort.parts[-1], update.span)
    elif update.value:
        item = sorter.term(update.value, whole.sort.parts[-1])
    else:
        smaller = values.builtin(sorter, "delete", [whole, *keys], update.span)
        if not update.if_present:
            return smaller
        is_there = values.builtin(sorter, "in", [*keys, whole], update.span)
        return Prim("when", (is_there, smaller, whole), whole.sort)
    return values.builtin(sorter, "store", [whole, *keys, item], update.span)
