"""The worked examples pass, and a seeded bug of each kind fails."""

import pytest
from conftest import ROOT

from gent.analysis.analyse import analyse
from gent.analysis.states.chart import charts
from gent.analysis.states.describe import Description
from gent.analysis.states.matrices import response_matrix
from gent.analysis.states.modality import modality
from gent.common.errors import Source
from gent.language.spec.checker import load
from specs import changed

EXAMPLES = ROOT / "examples"
RELEASED = ROOT / "tests" / "released"

BUGS = {
    ("limiter/limiter.congu", "limiter.RateLimiter"): [
        ("self._started += windows * WINDOW", "self._started = self._clock()"),
        ("self._started) // WINDOW", "self._started) // (WINDOW + 1e-9)"),
        ("return False", "return True"),
        ("limit < 1", "limit < 0"),
    ],
    ("store/store.congu", "store.Store"): [
        ('with self._db:\n            self._db.execute("DELETE', 'self._db.execute("DELETE'),
        ("if row is None:", "if row is None or row[0] is None:"),
    ],
    ("patterns/time_of_day.congu", "classes.TimeOfDay"): [
        ("hour < 24", "hour <= 24"),  # A boundary is off by one.
        (" % 1440", ""),  # A wrong action.
    ],
    ("patterns/traffic_light.congu", "classes.TrafficLight"): [
        ("require(self.colour is Colour.AMBER)", "require(False)"),  # A missing transition.
        ("self.colour = Colour.AMBER", "self.colour = Colour.RED"),  # A wrong resulting state.
        ("self.colour = Colour.AMBER", "self.colour = None"),  # A corrupt state.
        ("self.colour is Colour.RED)", "self.colour is not Colour.GREEN)"),  # A sneak path.
    ],
    ("patterns/unique_list.congu", "classes.UniqueList"): [
        ("if self.is_full():", "if len(self) > 1000:"),
        ("raise OverflowError", "raise ValueError"),
        ("return item in self._items", "return self._items.pop(item, 1) is None"),  # A side effect.
    ],
    ("patterns/account.congu", "classes.Account"): [
        ("5000))", "4999))"),
        ("self.status is Status.LOCKED)", "self.status is not Status.ACTIVE)"),
        (
            "def close(self):",
            "def close(self):\n        self._balance *= self.status is Status.ACTIVE",
        ),
    ],
}


@pytest.mark.parametrize(("spec", "impl"), BUGS)
def test_right_classes_pass_and_seeded_bugs_fail(project, spec, impl):
    name = f"{impl.partition('.')[0]}.py"
    source = (EXAMPLES / spec).with_name(name).read_text()
    project.write(name, source)
    outcome = project.test(EXAMPLES / spec, impl)
    outcome.assert_passed()
    assert not outcome.skipped
    for right, wrong in BUGS[spec, impl]:
        project.write(name, changed(source, right, wrong))
        assert project.run("-x").failed, wrong


def test_the_web_service(project):
    for module in (EXAMPLES / "orders").glob("*.py"):
        project.write(module.name, module.read_text())
    project.compile(EXAMPLES / "orders/orders.congu", "order_service.create_app", depth="quick")
    project.run("-k", "create or pay or cancel or show or transitions").assert_passed()
    source = (EXAMPLES / "orders/order_service.py").read_text()
    project.write(
        "order_service.py", changed(source, 'if find(order_id)["paid"]', "if not find(order_id)")
    )
    assert "gave 204 outside its domain, expected 409" in project.run("-x").first_failure


@pytest.mark.parametrize(
    ("spec", "impl"), [("limiter", "limiter.RateLimiter"), ("account", "classes.Account")]
)
def test_specs_as_they_were_released_still_compile(project, spec, impl):
    for module in (RELEASED / "limiter.py", EXAMPLES / "patterns/classes.py"):
        project.write(module.name, module.read_text())
    path = project.compile(RELEASED / f"{spec}.congu", impl).path
    project.run(str(path), "-k", "life_cycle or after").assert_passed()


def test_finally_runs_on_every_object_when_a_test_fails(project):
    source = (EXAMPLES / "store/store.py").read_text()
    source = changed(
        source, "self.path = path", "path.with_suffix('.open').touch(); self.path = path"
    )
    source = changed(source, "self._db.close()", "self.path.with_suffix('.open').unlink(True)")
    project.write("store.py", changed(source, "return row[0]", "return 0"))
    project.compile(EXAMPLES / "store/store.congu", "store.Store", depth="quick")
    assert project.run("-x", "--basetemp=scratch").failed
    assert list(project.path.rglob("*.db"))
    assert not list(project.path.rglob("*.open"))


def described(spec):
    analysis = analyse(load(spec))
    return Description(analysis, charts(analysis)[0])


@pytest.mark.parametrize(
    ("name", "kind", "states"),
    [
        ("time_of_day", "nonmodal", "Any"),
        ("traffic_light", "unimodal", "Red Green Amber"),
        ("unique_list", "quasi-modal", "Empty Loaded Full"),
        (
            "account",
            "modal",
            "ActiveZeroBalance ActiveNonzeroBalance LockedZeroBalance LockedNonzeroBalance Closed",
        ),
    ],
)
def test_charts(name, kind, states):
    description = described(EXAMPLES / f"patterns/{name}.congu")
    assert modality(description.chart) == kind
    assert set(description.names.values()) == set(states.split())


def test_the_response_matrix():
    assert response_matrix(described(EXAMPLES / "patterns/unique_list.congu")).rows == [
        ("add", "Loaded", "Loaded / Full / refused", "refused"),
        ("remove", "refused", "Empty / Loaded / refused", "Loaded / refused"),
    ]


def test_twelve_independent_predicates_say_what_is_left_out(project):
    flags = range(12)
    rules = [f"not on{i}(make());" for i in flags]
    rules += [f"on{i}(flip{j}(P)) iff {'not' * (i == j)} on{i}(P);" for i in flags for j in flags]
    spec = f"""specification Panel sorts Panel
      constructors make: --> Panel; {", ".join(f"flip{i}" for i in flags)}: Panel --> Panel;
      observers {", ".join(f"on{i}" for i in flags)}: Panel;
      axioms P: Panel; {" ".join(rules)} end specification"""
    methods = (f"  on{i} = False\n  def flip{i}(self): self.on{i} ^= True\n" for i in flags)
    project.write("panel.py", "class Panel:\n" + "".join(methods))
    assert any("left out" in note for note in project.compile(spec, "panel.Panel").notes)
    assert len(described(Source("panel.congu", spec)).names) == 24


def test_a_chart_of_very_many_modifiers_keeps_its_state(project):
    entries = "".join(f"set{n}() do v := {n % 2};" for n in range(240))
    spec = f"specification Wide state v: int = 0; operations {entries} end specification"
    (chart,) = charts(analyse(load(project.write("wide.congu", spec))))
    assert [len(each) for each in chart.examples.values()] == [1]
    assert len(chart.transitions) == 241
