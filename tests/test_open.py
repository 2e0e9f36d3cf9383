"""Specs that leave choices: every right choice passes, and a wrong one fails."""

import pytest

from specs import changed

JOBS = """
specification Ranked sorts Job others priority: Job --> int; end specification

specification Jobs[Ranked] sorts Jobs
  constructors make: --> Jobs; add: Jobs Job --> Jobs;
  observers
    count: Jobs Job --> int; size: Jobs --> int;
    best: Jobs -->? Job; take: Jobs -->? Jobs; without: Jobs Job --> Jobs;
  domains Q: Jobs; best(Q) if size(Q) > 0; take(Q) if size(Q) > 0;
  axioms Q: Jobs; J, K: Job;
    size(make()) = 0; size(add(Q, J)) = size(Q) + 1;
    count(make(), K) = 0; count(add(Q, J), K) = count(Q, K) + 1 when J = K else count(Q, K);
    without(make(), K) = make();
    without(add(Q, J), K) = Q when J = K else add(without(Q, K), J);
    [held] count(Q, best(Q)) > 0;
    [unbeaten] priority(best(Q)) >= priority(J) if count(Q, J) > 0;
    take(Q) = without(Q, best(Q));
end specification

refinement Jobs
  priority(job) is job.priority;
  take(q) does q.take() returns best(q);
  hidden without;
end refinement
"""

JOBS_CLASS = """
import random

class Jobs:
    def __init__(self):
        self.jobs, self.next = [], None

    def add(self, job):
        self.jobs.append(job)
        self.next = None

    def best(self):
        if self.next is None:
            self.next = [max(TIES, key=lambda job: job.priority)]
        return self.next[0]

    def take(self):
        job, self.next = self.best(), None
        self.jobs.remove(job)
        return job

    def count(self, job):
        return self.jobs.count(job)

    def __len__(self):
        return len(self.jobs)
"""


def test_ties_may_go_any_way(project):
    project.write("jobs.py", JOBS_CLASS.replace("TIES", "self.jobs"))
    project.compile(JOBS, "jobs.Jobs")
    for ties in ("self.jobs", "self.jobs[::-1]", "random.sample(self.jobs, len(self))"):
        project.write("jobs.py", JOBS_CLASS.replace("TIES", ties))
        outcome = project.run()
        outcome.assert_passed()
        assert not outcome.skipped
    project.write("jobs.py", JOBS_CLASS.replace("TIES", "self.jobs[:3]"))
    assert "[unbeaten]" in project.run("-x").first_failure
    project.write(
        "jobs.py", changed(JOBS_CLASS, "remove(job)", "pop()").replace("TIES", "self.jobs")
    )
    assert project.run("-x").failed


STEADY = """
specification Pool[Element] sorts Pool
  constructors make: --> Pool; add: Pool Element --> Pool;
  observers has: Pool Element; isEmpty: Pool; leader: Pool -->? Element; shake: Pool --> Pool;
  domains P: Pool; leader(P) if not isEmpty(P);
  axioms P: Pool; E, F: Element;
    isEmpty(make()); not isEmpty(add(P, E)); isEmpty(shake(P)) iff isEmpty(P);
    not has(make(), E); has(add(P, E), F) iff E = F or has(P, F); has(shake(P), E) iff has(P, E);
    has(P, leader(P));
    [steady] leader(add(P, E)) = leader(P) if not isEmpty(P);
end specification
"""

POOL = """
import random

class Pool(list):
    __eq__ = object.__eq__
    add = list.append
    def shake(self):
        random.shuffle(self)
    def leader(self):
        return self[0]
"""


def test_an_open_value_is_read_once_and_followed(project):
    project.write("pool.py", POOL)
    project.test(STEADY, "pool.Pool", bind=["equality unused"]).assert_passed()
    wrong = "def add(self, item):\n        self.insert(0 if len(self) > 2 else 9, item)"
    project.write("pool.py", changed(POOL, "add = list.append", wrong))
    assert "[steady]" in project.run("-x").first_failure


@pytest.mark.parametrize(("body", "passes"), [("math.isqrt(n)", True), ("round(n**0.5)", False)])
def test_a_function_known_only_by_its_properties(project, body, passes):
    spec = """specification Roots
      others root: int -->? int;
      domains N: int; root(N) if N >= 0;
      axioms N: int; root(N) * root(N) <= N and (root(N) + 1) * (root(N) + 1) > N;
    end specification"""
    project.write("roots.py", f"import math\ndef root(n):\n    math.sqrt(n)\n    return {body}")
    outcome = project.test(spec, "roots")
    assert (not outcome.failed) == passes
    assert outcome.passed or not passes
