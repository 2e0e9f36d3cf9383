"""The names in the checkers of one axiom, domain or entry, which all its cases share."""

from gent.common.names import readable, snake_case
from gent.language.spec.model import THIS, Var
from gent.suite.states import States, noun


class Vocabulary:
    def __init__(self, states: States, variables: tuple[Var, ...]) -> None:
        self.states, self.names = states, states.context.names.inner()
        self._given: dict[object, str] = {}
        self.locals = {each: self.names.fresh(*_wishes(each)) for each in variables}
        self.parameters = dict(self.locals)
        for variable in variables:
            if variable.sort in states.context.bindings.objects:
                kind = noun(variable.sort)
                self.parameters[variable] = self.names.fresh(kind, f"other_{kind}", f"third_{kind}")

    def name(self, purpose: object, *wishes: str) -> str:
        if purpose not in self._given:
            self._given[purpose] = self.names.fresh(*wishes)
        return self._given[purpose]


def _wishes(variable: Var) -> list[str]:
    kind = snake_case(variable.sort.name)
    if variable.name == THIS:
        return [*readable(kind[0]), "x"]
    return [*readable(variable.name), kind]
