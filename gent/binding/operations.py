"""Binding one operation: by the lines that suit the class, or by a guess that is then tried."""

import re
from dataclasses import replace

from gent.binding.arguments import filled_in
from gent.binding.choosing import Chooser
from gent.binding.convention import parameters_of
from gent.binding.guesses import Guesses
from gent.binding.hints import rejects_mocks, unmatched
from gent.binding.lines import Lines, is_from_library, serves_many
from gent.binding.misfits import misfits_of
from gent.binding.model import Spelling
from gent.binding.probing import adapted, fitted, probe
from gent.binding.reader import Reader
from gent.binding.settings import as_attribute
from gent.binding.targets import Target
from gent.binding.trials import Trial
from gent.binding.values import Values
from gent.common.errors import GentError, Problems
from gent.language.spec.model import Operation
from gent.language.syntax import tree


class OperationBinder:
    def __init__(self, reader: Reader, lines: Lines, values: Values) -> None:
        self.reader, self.lines, self.values = reader, lines, values
        self.spec, self.bindings = reader.spec, reader.bindings
        self.chooser, self.guesses = Chooser(reader, lines, values), Guesses(reader, lines)

    def bind(self, operation: Operation) -> None:
        target = self.reader.target(operation.home)
        misfits = self.guesses.misfits.get(operation, {})
        choice = self.chooser.choose(operation, misfits)
        if choice.is_unpromised:
            self.bindings.unbound[operation] = f"the class does not promise `{operation.name}`"
            return
        spellings = [self._read(operation, line, target) for line in choice.lines]
        is_optional = operation in self.lines.optional
        # An optional operation that has lines is tested by one of those, or not at all.
        has_its_own = operation.of_parameter or (is_optional and operation in self.lines.spellings)
        if not (spellings or choice.is_required or has_its_own):
            if guess := self.guesses.spelling(operation):
                spellings = [guess]
        if spellings or operation.of_parameter:
            self.bindings.spellings[operation] = spellings
            if target:
                self._adapt(operation, choice.lines, target)
        elif is_optional or (target is None and operation.home is None and self.spec.main):
            self._leave_out(operation, self._lack(operation, choice.gap))
        else:
            names = [each.name for each in parameters_of(operation)]
            if written := self.lines.spellings.get(operation):
                names = [each.text for each in written[0].parameters]
            raise GentError(unmatched(operation, names, target, choice.gap, misfits))

    def try_guesses(self, problems: Problems) -> None:
        """Bind each operation again whose guessed member turns out to mean something else."""
        target = self.reader.targets.get(self.spec.main) if self.spec.main else None
        if target is None or not target.owners[0]:
            return
        trial = Trial(self.spec, target, self.bindings, self.reader.imports.namespace)
        if rejection := trial.rejection():
            raise rejects_mocks(target, rejection)
        for sort in self.values.from_library():
            if failure := trial.rejection_of_extras(sort):
                extras = self.bindings.pools.pop(sort).code.text
                self._note_refusal(f"{sort.name} also {extras}", "such a value", failure)
        for operation in list(self.bindings.spellings):
            with problems:
                while found := misfits_of(trial, operation):
                    self.guesses.misfits.setdefault(operation, {}).update(found)
                    del self.bindings.spellings[operation]
                    self.bind(operation)
        problems.stop_if_any()
        for operation in [each for each in self.bindings.spellings if each in self.lines.optional]:
            self._drop_what_is_turned_away(operation, trial)

    def _drop_what_is_turned_away(self, operation: Operation, trial: Trial) -> None:
        bindings = self.bindings
        first = bindings.spellings[operation][0].code.text if bindings.spellings[operation] else ""
        for spelling in list(bindings.spellings[operation]):
            if spelling.guessed and (failure := trial.turning_away(spelling)):
                bindings.spellings[operation].remove(spelling)
                self._note_refusal(spelling.code.text, "a call of that form", failure)
        if not bindings.spellings[operation]:
            self._leave_out(operation, f"the class does not take `{first}`")

    def _note_refusal(self, code: str, what: str, failure: Exception) -> None:
        why = f"the class does not take {what} (it raises {type(failure).__name__})"
        self.bindings.notes.append(f"`{code}` is not tested: {why}")

    def _lack(self, operation: Operation, gap: str | None) -> str:
        """Why it is left out, in Python's terms: the user may never have seen its name."""
        if gap is None and (written := self.lines.spellings.get(operation)):
            return f"objects are made in another way than `{written[0].code.text}`"
        lacking = re.sub(r"^an? (method |attribute )?", "", gap or f"`{operation.name}`")
        return f"the class has no {lacking}"

    def _leave_out(self, operation: Operation, reason: str) -> None:
        self.bindings.unbound[operation] = reason
        self.bindings.absent.add(operation)

    def _read(self, operation: Operation, line: tree.Spelling, target: Target | None) -> Spelling:
        spelling = self.reader.spelling(operation, line)
        spelling = replace(spelling, guessed=bool(line.optional))
        if target and is_from_library(line):
            factory, numbers = target.implementations[0].target, [e.text for e in line.parameters]
            spelling = replace(spelling, code=filled_in(spelling.code, factory, numbers))
        if not (target and serves_many(line)):
            return spelling
        code = as_attribute(spelling.code, operation, self.spec, target)
        return fitted(replace(spelling, code=code), target)

    def _adapt(self, operation: Operation, lines: list[tree.Spelling], target: Target) -> None:
        """Learn what a constructor shows of the class, and suit the optional lines to that."""
        spellings = self.bindings.spellings[operation]
        if operation.constructor and not self.bindings.collaborators:
            entry = self.spec.entries.get(operation)
            may_block = entry is not None and any(case.blocks for case in entry.cases)
            may_call = (not lines or serves_many(lines[0])) and not may_block
            probe(target, spellings[0], self.bindings, self.reader.imports.namespace, may_call)
        for at, line in enumerate(lines):
            if line.optional:
                written, spellings[at] = spellings[at], adapted(spellings[at], target)
                if written.returns and not spellings[at].returns and not target.persistent:
                    note = f"`{written.code.text}` gives no result, so none is checked"
                    self.bindings.notes.append(note)
