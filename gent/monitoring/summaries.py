"""Cutting a long history short, by keeping what the observers say of it and nothing else.

A counter's state is every call ever made on it. Its summary is a new constant of the sort, with a
table of values. What the table lacks is open, so a summary can hide a fault but never invent one.
"""

from collections.abc import Mapping
from itertools import count, islice, product
from typing import Any

from gent.engine.model import ABSENT, Model, Signature, Term, attempt
from gent.monitoring.elements import LiveElements

_MOST_ENTRIES = 2000
_OTHERWISE = "otherwise"  # In a key, any element that has no entry of its own.

Table = dict[tuple[Any, ...], Any]  # By the observer's name and its other arguments.


class Summaries:
    def __init__(self, model: Model, elements: Mapping[str, LiveElements]) -> None:
        self._model, self._elements = model, elements
        self.was_missed = False  # Whether a table has lacked a value since this was cleared.
        self._observers = [s for s in model.signatures.values() if s.result not in model.states]
        self._tables: dict[str, Table] = {}
        self._numbers = count()

    def value(self, name: str, arguments: tuple[Any, ...]) -> Any:
        """An observer's value on a summary, or None."""
        for state in arguments:
            if type(state) is Term and (table := self._tables.get(state[0])) is not None:
                rest = [each for each in arguments if each is not state]
                found = table.get((name, *rest), table.get((name, _OTHERWISE)))
                self.was_missed |= found is None
                return found
        return None

    def shorten(self, state: Term, kept: int) -> Term:
        """The latest calls stay on top of the summary, since the next ones often undo them."""
        latest: list[tuple[Term, int]] = []
        while len(latest) < kept and len(inner := self._model.signatures[state[0]].inner) == 1:
            latest.append((state, inner[0]))
            state = state[inner[0]]
        state, self.was_missed = self._summary(state), False
        for call, at in reversed(latest):
            state = self._model.term(*call[:at], state, *call[at + 1 :])
        return state

    def _summary(self, state: Term) -> Term:
        model, sort = self._model, self._model.signatures[state[0]].result
        pools: dict[str, dict[Any, None]] = {"bool": {False: None, True: None}}
        for name, part in model.parts(state):
            pools.setdefault(name, {})[part] = None
        for each in model.signatures.values():
            if each.constructor and each.result not in model.states:
                pools.setdefault(each.result, {})[model.term(each.name)] = None
        table: Table = {}
        held: dict[tuple[str, Any], None] = {}
        for observer in self._observers:
            if [each for each in observer.arguments if each in model.states] == [sort]:
                sorts = [each for each in observer.arguments if each != sort]
                for key, value in self._entries(observer, state, sorts, pools).items():
                    table[observer.name, *key] = value
                    if key != (_OTHERWISE,):
                        held |= dict.fromkeys(zip(sorts, key, strict=True))
                    if observer.result in self._elements and value is not None:
                        held[observer.result, value] = None
        # As its arguments, the elements stay known and are not taken for absent ones.
        kept = [(name, part) for name, part in held if name == "int" or name in self._elements]
        name = f"earlier {next(self._numbers)}"
        self._tables[name] = table
        sorts = [each for each, _ in kept]
        model.signatures[name] = Signature(name, sorts, sort, lambda *_: None, None, False, None)
        return model.term(name, *(part for _, part in kept))

    def forget(self) -> None:
        """Drop the tables of the summaries that the model has let go of."""
        for name in self._tables.keys() - {call[0] for call in self._model.terms}:
            del self._tables[name], self._model.signatures[name]

    def _entries(
        self,
        observer: Signature,
        state: Term,
        sorts: list[str],
        pools: dict[str, dict[Any, None]],
    ) -> Table:
        at = next(at for at, each in enumerate(observer.arguments) if each in self._model.states)

        def read(key: tuple[Any, ...]) -> Any:
            return attempt(observer.value, *key[:at], state, *key[at:])

        keys = list(islice(product(*(pools.get(each, ()) for each in sorts)), _MOST_ENTRIES))
        entries = {key: read(key) for key in keys}
        are_alike = not any(each.on_change for each in self._elements.values())
        if are_alike and len(sorts) == 1 and sorts[0] in self._elements:
            # The elements that the state has never seen all give one answer. So those that give
            # that answer too can be forgotten.
            stranger = self._elements[sorts[0]].stranger()
            usual = read((stranger,))
            names_element = observer.result in self._elements and usual in (stranger, ABSENT)
            if usual is not None and not names_element and len(keys) < _MOST_ENTRIES:
                unusual = {key: value for key, value in entries.items() if value != usual}
                return unusual | {(_OTHERWISE,): usual}
        return {key: value for key, value in entries.items() if value is not None}
