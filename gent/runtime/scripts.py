import ast
import inspect
import re
import textwrap
from collections.abc import Callable
from functools import cache
from typing import Any

from gent.runtime.bindings import Method
from gent.runtime.calls import Action, Mismatch, Subject
from gent.runtime.run import Run


class Script:
    """Writes logged calls as the Python that the refinement made of them."""

    def __init__(self, run: Run, named: dict[str, Any]) -> None:
        self.run, self.taken = run, set(named)
        self.locals = {id(value): name for name, value in reversed(named.items())}
        self.names: dict[Any, str] = {}
        # A name is used again once its object is finished with, unless the test has its own names.
        calls = [action for action in run.log if not run.mark]
        self.last_uses = {s: each for each in calls for s in each.args if isinstance(s, Subject)}

    def lines(self, action: Action, check: str = "") -> list[str]:
        """The action as statements. With `check`, the last of them is the one that fails."""
        if isinstance(action.doer, str):
            return [check.replace("{call}", action.doer.format(*map(self.name, action.args)))]
        method: Method = action.doer
        sort, lines = method.signature.result, []
        pairs = zip(method.signature.arguments, action.args, strict=True)
        args = [self.name(a) if isinstance(a, Subject) else self.run.show(s, a) for s, a in pairs]
        origin = self.run.functions if method.at is None else action.args[method.at]
        owner = action.result or origin
        helpers = {name: self.helper(owner, name) for name in owner.collaborators}
        for name, make in self.run.suite.collaborators.get(sort, {}).items():
            if origin.sort != sort:
                helpers[name] = self.helper(owner, name)
                lines.append(f"{helpers[name]} = {self.code(make, [], helpers)}")
        call = self.code(method.function, args, helpers)
        if check:
            return [*lines, *check.replace("{call}", self.operand(call, check)).splitlines()]
        if action.refused:
            return [*lines, "try:", f"    {call}", "except Exception:", "    pass"]
        if action.result and method.gives:
            return [*lines, call, f"{self.name(owner)} = {self.code(method.gives, args, helpers)}"]
        if action.result and action.result is not origin:
            if self.last_uses.get(origin) is action and origin.sort == sort:
                self.names.setdefault(owner, self.name(origin))
            elif owner not in self.names and id(owner.real) not in self.locals:
                self.names[owner] = self.fresh(sort[:1].lower())  # Even if it is an argument again.
            return [*lines, f"{self.name(owner)} = {call}"]
        return [*lines, call]

    def up_to_failure(self, log: list[Action], mismatch: Mismatch) -> list[Action]:
        calls = [action for action in log if isinstance(action.doer, Method | str)]
        if mismatch.check:
            return calls
        # A law was broken: by the last choice, or else by accepting the last change.
        culprits = [at for at, action in enumerate(calls) if action.chosen]
        culprits = culprits or [at for at, action in enumerate(calls) if action.result]
        return calls[: culprits[-1] + 1]

    def check(self, culprit: Action, mismatch: Mismatch) -> str:
        if mismatch.check or culprit.chosen:
            return mismatch.check or f"assert {{call}}{culprit.chosen}"
        return "with pytest.raises(Exception):\n    {call}"

    def name(self, subject: Subject) -> str:
        if type(subject.real) is object:
            return "object()"
        if subject not in self.names:
            known = self.locals.get(id(subject.real))
            same = [
                name
                for each, name in self.names.items()
                if getattr(each, "real", self) is subject.real
            ]
            wish = re.sub(r"(?<=.)(?=[A-Z])", "_", subject.sort.partition("[")[0]).lower()
            self.names[subject] = known or next(iter(same), None) or self.fresh(wish[:1] or "other")
        return self.names[subject]

    def helper(self, owner: Subject, name: str) -> str:
        key = (id(owner.collaborators), name)
        if key not in self.names:
            self.names[key] = self.fresh(name)
        return self.names[key]

    def fresh(self, wish: str) -> str:
        options = (f"{wish}{number or ''}" for number in range(len(self.taken) + 2) if number != 1)
        name = next(option for option in options if option not in self.taken)
        self.taken.add(name)
        return name

    def code(self, function: Callable[..., Any], args: list[str], helpers: dict[str, str]) -> str:
        definition: Any = ast.parse(source_of(function)).body[0]
        statement = definition.body[1 if function.__doc__ else 0]
        parameters = [each.arg for each in definition.args.args]
        values = helpers | dict(zip(parameters, args, strict=False))
        for node in ast.walk(statement):
            if isinstance(node, ast.Name) and node.id in parameters:
                node.id = values[node.id]
        value = statement.value if isinstance(statement, ast.Return) else None
        return ast.unparse(value or statement)

    def operand(self, call: str, check: str) -> str:
        """The call in brackets, if the check's own operator would otherwise take a part of it."""
        if not re.search(r"\{call\}.|not \{", check):
            return call
        top: Any = ast.parse(call).body[0]
        loose = ast.Compare | ast.BoolOp | ast.IfExp | ast.UnaryOp | ast.Await | ast.Lambda
        return f"({call})" if isinstance(top.value, loose) else call


@cache
def source_of(function: Callable[..., Any]) -> str:
    return textwrap.dedent(inspect.getsource(function))
