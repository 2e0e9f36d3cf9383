"""Suites of temporal properties, run against right classes and wrong ones."""

import os
import re
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from benchmarks.temporal import Harness, subjects
from gent.common.errors import GentError

ROOT = Path(__file__).parent.parent

SESSION = """
specification Session[User]
  sorts Session
  constructors
    make: --> Session;
    login, logout, post: Session User -->? Session;
    ping: Session -->? Session;
  properties
    U: User;
    [loginFirst] not post(U) unless login(U);
    [loggedOut] always (logout(U) implies (not post(U) unless login(U)));
end specification
"""
SESSIONS = """
class Right:
    def __init__(self):
        self.users, self.logins = set(), 0
    def login(self, user):
        self.users.add(user)
        self.logins += 1
    def logout(self, user):
        self.users.remove(user)
    def post(self, user):
        if user not in self.users:
            raise PermissionError
    def ping(self):
        pass

class Refusing(Right):
    def ping(self, *user):
        raise PermissionError
    login = logout = post = ping

class NeverPosts(Right):
    def post(self, user):
        raise PermissionError

class NeedsPing(Right):
    pinged = False
    def ping(self):
        self.pinged = True
    def login(self, user):
        assert self.pinged
        super().login(user)

class Worn(Right):
    def logout(self, user):
        if self.logins < 4:
            super().logout(user)

class Revived(Right):
    last = None
    def logout(self, user):
        super().logout(user)
        self.last = user
    def ping(self):
        self.users.add(self.last)

class Exhausted(Right):
    def logout(self, user):
        if self.logins < 100:
            super().logout(user)

class Crowded(Right):
    def post(self, user):
        if len(self.users) < 3:
            super().post(user)

class Nagged(Right):
    def post(self, user):
        try:
            super().post(user)
        finally:
            self.users.add(user)
"""
PLANNED = "not (short_histories or random_walks or loops)"  # The slower searches are left out.


@pytest.fixture
def sessions(project):
    project.write("sessions.py", SESSIONS)

    def run(name, *arguments, spec=SESSION, depth="quick"):
        project.compile(spec, f"sessions.{name}", depth=depth)
        return project.run(*arguments)

    return run


def trace_of(failure):
    return re.findall(
        r"\b([a-zA-Z]+)(?:\([^)]*\))?(?: \(refused\))?(?:,|$)", line(failure, "Trace")
    )


def line(failure, head):
    return re.search(rf"{head}: (.*)", failure)[1]


def copy_example(project, name):
    shutil.copytree(ROOT / "examples" / name, project.path, dirs_exist_ok=True)


def test_a_class_that_refuses_everything_is_not_green(sessions):
    outcome = sessions("Refusing")
    assert not outcome.passed
    assert all("inconclusive: " in reason for reason in outcome.skipped.values())
    assert "`login` was never once accepted" in outcome.first_failure


def test_an_operation_that_is_never_accepted_fails(sessions):
    outcome = sessions("NeverPosts", "-k", "every_operation")
    assert "`post` was never once accepted" in outcome.first_failure


def test_an_operation_that_the_properties_forbid_need_not_be_accepted(sessions):
    spec = SESSION.replace("end specification", "[mute] always not post;\nend specification")
    sessions("NeverPosts", "-k", "every_operation or mute", spec=spec).assert_passed()


def test_other_calls_are_tried_when_a_set_up_is_refused(sessions):
    outcome = sessions("NeedsPing", "-k", "transitions or violations")
    outcome.assert_passed()
    assert not outcome.skipped


@pytest.mark.parametrize(
    ("flaw", "trace"),
    [
        ("Worn", "login login login login logout post"),
        ("Revived", "login logout ping post"),
        ("Nagged", "post post"),
    ],
)
def test_a_flaw_fails_with_the_shortest_trace(sessions, flaw, trace):
    failure = sessions(flaw, "-x", depth="normal").first_failure
    assert trace_of(failure) == trace.split()
    assert line(failure, "Broken").startswith("`not post(U) unless login(U)` for U = U[")
    script = re.search(r"To reproduce:\n((?:(?:E| ) .*\n?)+)", failure)[1]
    script = textwrap.dedent(re.sub("(?m)^E", "", script))
    with pytest.raises(pytest.fail.Exception, match="DID NOT RAISE"):
        exec(script, {})  # noqa: S102


@pytest.mark.parametrize(
    ("flaw", "search"),
    [("Revived", "short_histories"), ("Worn", "random_walks"), ("Exhausted", "loops")],
)
def test_each_search_finds_a_flaw_alone(sessions, flaw, search):
    assert "which breaks loggedOut" in sessions(flaw, "-k", search).first_failure


def test_variables_follow_more_values_than_a_formula_names(sessions):
    failure = sessions("Crowded", "-x", depth="normal").first_failure
    assert trace_of(failure) == ["login", "login", "login", "post"]
    assert len(set(re.findall(r"U\[\d+]", line(failure, "Trace")))) == 4


def test_an_objective_puts_its_calls_first(project):
    project.write("sessions.py", SESSIONS)
    objective = "objectives [noisy] ping ping post(U) ping any*;\nend specification"
    project.compile(SESSION.replace("end specification", objective), "sessions.Right")
    outcome = project.run("-k", "noisy")
    assert outcome.passed == ["test_properties_after_noisy[make ping ping post(u0) ping]"]


def test_a_predicate_is_read_after_each_event(project):
    spec = """
    specification Lamp
      sorts Lamp, Colour
      constructors
        make: --> Lamp;
        red, green: --> Colour;
        light: Lamp Colour --> Lamp;
        off: Lamp --> Lamp;
      others
        shows: Lamp Colour;
      properties
        C: Colour;
        [lit] always (light(C) implies shows(C));
        [dark] always (off implies (not shows(red) unless light(red)));
    end specification
    refinement Lamp
      red() is "red"; green() is "green";
    end refinement
    """
    source = """
    class Lamp:
        def __init__(self): self.colour = None
        def light(self, colour): self.colour = colour
        def off(self): self.colour = None
        def shows(self, colour): return self.colour == colour
    class Stuck(Lamp):
        def off(self): pass
    """
    project.write("lamps.py", source)
    project.compile(spec, "lamps.Lamp", depth="quick")
    outcome = project.run("-k", "lit or dark or properties and not loops")
    outcome.assert_passed()
    assert not outcome.skipped
    failure = project.test(spec, "lamps.Stuck", depth="quick").first_failure
    assert line(failure, "Trace") == "light(red), off"
    assert 'assert not x.shows("red")' in failure


def test_a_debt_that_is_never_paid_is_inconclusive(project):
    spec = """
    specification Job
      sorts Job
      constructors
        make: --> Job;
        start, work: Job --> Job;
      others
        isDone: Job;
      properties
        [ends] always (start implies eventually isDone);
    end specification
    refinement Job
      start(j) does None; work(j) does None; isDone(j) is False;
    end refinement
    """
    project.compile(spec, "builtins.object", depth="quick")
    outcome = project.run("-k", PLANNED)
    assert not outcome.failed
    assert any("ends still owes something" in each for each in outcome.skipped.values())


def test_domains_choose_the_calls_and_unchecked_ones_are_kept_to(project):
    spec = """
    specification Purse
      sorts Purse
      constructors
        make: --> Purse;
        earn: Purse --> Purse;
      observers
        coins: Purse --> int;
        buy: Purse -->? Purse;
        refund: Purse -->? Purse;
      others
        isRich: Purse;
      domains
        P: Purse;
        buy(P) if isRich(P);
      axioms
        coins(make()) = 0;
        coins(earn(P)) = coins(P) + 1;
        coins(buy(P)) = coins(P) - 3;
        coins(refund(P)) = coins(P);
        isRich(P) iff coins(P) >= 3;
      properties
        [bought] not refund unless buy;
        [spent] always (refund and not isRich implies not next buy);
    end specification
    refinement Purse
      buy(p) does p.buy() unchecked;
      refund(p) does p.refund() refuses False;
      hidden isRich;
    end refinement
    """
    source = """
    class Purse:
        def __init__(self): self.coins, self.bought = 0, False
        def earn(self): self.coins += 1
        def refund(self): return self.bought
        def buy(self):
            if self.coins < 3: raise SystemExit
            self.coins, self.bought = self.coins - 3, True
    """
    project.write("purses.py", source)
    project.compile(spec, "purses.Purse", depth="quick")
    outcome = project.run("-k", "bought or spent or properties")
    outcome.assert_passed()
    assert not outcome.skipped


def test_immutable_objects_with_coroutines_and_collaborators(project):
    spec = """
    specification Gate
      sorts Gate
      constructors
        make: --> Gate;
        pay, enter: Gate -->? Gate;
      properties
        matches (pay+ enter)* pay*;
    end specification
    refinement Gate
      import gates;
      with log = [];
      make() is 0;
      pay(g) is await gates.pay(g, log);
      enter(g) is await gates.enter(g) raises ValueError;
      make() is int();
    end refinement
    """
    source = """
    async def pay(credit, log): return credit + 1
    async def enter(credit):
        if not credit: raise ValueError
        return credit - 1
    """
    project.write("gates.py", source)
    failure = project.test(spec, depth="quick").first_failure
    assert trace_of(failure) == ["pay", "pay", "enter", "enter"]
    assert "asyncio.run(main())" in failure


def test_properties_over_entries_and_text(project):
    spec = """
    specification Store
      state
        data: dict[str, int] = {};
      operations
        let has(K: str) = K in data;
        put(K: str, V: int) requires V >= 0 do data[K] := V;
        get(K: str) if has(K) returns data[K] otherwise raises KeyError;
        drop(K: str) if has(K) do del data[K];
      properties
        K: str;
        [held] always (get(K) implies has(K));
        [putFirst] not drop(K) unless put(K, _);
    end specification
    """
    source = """
    class Store:
        def __init__(self): self.data = {}
        def get(self, key): return self.data[key]
        def drop(self, key): del self.data[key]
        def put(self, key, value):
            if value < 0: raise SystemExit
            self.data[key] = value
    class Lenient(Store):
        def get(self, key): return self.data.get(key, 0) if self.data else self.data[key]
    """
    project.write("stores.py", source)
    project.compile(spec, "stores.Store", depth="quick")
    outcome = project.run("-k", "held or put_first or properties")
    outcome.assert_passed()
    assert not outcome.skipped
    project.compile(spec, "stores.Lenient", depth="quick")
    failure = project.run("-k", "guided").first_failure
    assert trace_of(failure) == ["put", "get"]
    assert line(failure, "Broken").startswith("`has(K)` for K = ")


def test_each_goal_is_tested_or_else_named(project):
    project.write("sessions.py", SESSIONS)
    result = project.compile(SESSION, "sessions.Right", bind=["hidden ping"])
    witnessed = {each.id for each in result.goals if each.status == "witnessed"}
    assert set(result.not_run) == {each for each in witnessed if ".ping." in each} != set()
    assert set(result.tested_by) == witnessed - set(result.not_run)
    assert all(f"def {name}(" in result.text for name in result.tested_by.values())


def test_a_property_that_nothing_can_judge_gives_no_suite(project):
    spec = """
    specification Job
      sorts Job
      constructors make: --> Job; start: Job --> Job;
      others isBusy: Job;
      properties always (start implies isBusy);
    end specification
    """
    with pytest.raises(GentError, match="there are no tests to run"):
        project.compile(spec, "builtins.object", bind=["start(j) does None", "hidden isBusy"])


def test_the_travel_agency(project, monkeypatch):
    copy_example(project, "travel")
    project.compile(project.path / "travel.congu", depth="quick")
    outcome = project.run("-k", PLANNED)
    outcome.assert_passed()
    assert not outcome.skipped
    failures = {}
    for flaw in ("StaleSession", "SharedSession", "ForgottenAuthor"):
        monkeypatch.setenv("TRAVEL_FLAW", flaw)
        failures[flaw] = project.run("-x").first_failure
    assert trace_of(failures["StaleSession"]) == ["connect", "disconnect", "createMission"]
    assert trace_of(failures["SharedSession"]) == ["connect", "createMission"]
    assert all(user in line(failures["SharedSession"], "Trace") for user in ("ann", "bob"))
    assert len(trace_of(failures["ForgottenAuthor"])) == 5
    assert "which breaks fourEyes" in failures["ForgottenAuthor"]


@pytest.mark.parametrize("name", ["smtp", "sqlite"])
def test_properties_hold_on_the_standard_library(project, name):
    copy_example(project, "protocols")
    project.compile(project.path / f"{name}.congu", depth="quick")
    outcome = project.run("-k", PLANNED if name == "smtp" else "test")
    outcome.assert_passed()
    assert not outcome.skipped


def test_the_file_is_the_same_under_any_hash_seed(project):
    copy_example(project, "travel")
    texts = []
    for seed in "12":
        command = [
            sys.executable,
            "-m",
            "gent",
            "compile",
            "travel.congu",
            "-o",
            f"{seed}/test_t.py",
        ]
        environment = os.environ | {"PYTHONHASHSEED": seed, "PYTHONPATH": str(ROOT)}
        subprocess.run(command, env=environment, check=True, capture_output=True)
        paths = [project.path / seed / each for each in ("test_t.py", "_gent/t_model.py")]
        texts.append([each.read_bytes() for each in paths])
    assert texts[0] == texts[1]


def test_the_manual(project):
    manual = (ROOT / "docs" / "temporal.md").read_text(encoding="utf-8")
    *first, (_, checker) = re.findall(r"```(\w+)\n(.*?)```", manual, re.DOTALL)
    blocks = dict(first)
    project.write("vault.py", blocks["python"])
    failure = project.test(blocks["congu"], "vault.Vault", depth="quick").first_failure
    assert all(each in failure for each in blocks["text"].splitlines()), failure
    assert checker in (project.path / "test_suite.py").read_text(encoding="utf-8")
    project.write("vault.py", blocks["python"].replace("if not self", "if user not in self"))
    project.run("-k", PLANNED).assert_passed()


def test_the_benchmark_counts_the_calls_of_both_sides(project):
    copy_example(project, "travel")
    suite = Harness(project.path)
    right, seeded, mutated = subjects()
    assert len(seeded) == 3 and len(mutated) > 20
    assert suite.calls_to_fail(right, suite.random_tests(0, 20), limit=100) is None
    for tests in (suite.emitted_tests(), suite.random_tests(0, 20)):
        assert suite.calls_to_fail(seeded["SharedSession"], tests) >= 3
