import pytest
from build_planner import BuildPlanner, CycleError
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
)

NAMES = list("abcde")
names = st.sampled_from(NAMES)


class Machine(RuleBasedStateMachine):
    @initialize(jobs=st.integers(1, 3))
    def make(self, jobs):
        self.real, self.jobs = BuildPlanner(jobs), jobs
        self.inputs, self.built, self.running = {}, {}, {}
        self.versions = dict.fromkeys(NAMES, 0)

    def stamps(self, name):
        return {d: self.versions[d] for d in self.inputs[name]}

    def needs(self, name, other):
        return name == other or any(self.needs(d, other) for d in self.inputs.get(name, ()))

    def stale(self, name):
        return name in self.inputs and (
            self.built.get(name) != self.stamps(name) or any(map(self.stale, self.inputs[name]))
        )

    def ready(self):
        waiting = [n for n in NAMES if self.stale(n) and n not in self.running]
        return [n for n in waiting if not any(map(self.stale, self.inputs[n]))]

    @rule(name=names, inputs=st.lists(names, max_size=3))
    def define(self, name, inputs):
        if any(self.needs(d, name) for d in inputs):
            with pytest.raises(CycleError):
                self.real.define(name, inputs)
        else:
            self.real.define(name, inputs)
            self.inputs[name] = set(inputs)

    @rule(name=names)
    def undefine(self, name):
        if name in self.inputs:
            self.real.undefine(name)
            for table in (self.inputs, self.built, self.running):
                table.pop(name, None)
        else:
            with pytest.raises(KeyError):
                self.real.undefine(name)

    @rule(name=names)
    def touch(self, name):
        self.real.touch(name)
        self.versions[name] += 1

    @rule()
    def start(self):
        ready = self.ready()
        name = ready[0] if ready and len(self.running) < self.jobs else None
        assert self.real.start() == name
        if name is not None:
            self.running[name] = self.stamps(name)

    @precondition(lambda self: self.running)
    @rule(data=st.data(), changed=st.booleans())
    def finish(self, data, changed):
        name = data.draw(st.sampled_from(sorted(self.running)))
        self.real.finish(name, changed)
        self.built[name] = self.running.pop(name)
        self.versions[name] += changed

    @precondition(lambda self: self.running)
    @rule(data=st.data())
    def fail(self, data):
        name = data.draw(st.sampled_from(sorted(self.running)))
        self.real.fail(name)
        del self.running[name]
        self.built.pop(name, None)

    @rule(name=names, method=st.sampled_from(["finish", "fail"]))
    def end_no_job(self, name, method):
        if name not in self.running:
            with pytest.raises(KeyError):
                getattr(self.real, method)(name)

    @invariant()
    def agrees(self):
        assert self.real.ready() == self.ready()
        assert list(map(self.real.is_stale, NAMES)) == list(map(self.stale, NAMES))
