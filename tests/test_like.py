"""A class or a module is held to a reference."""

import random

import pytest
from click.testing import CliRunner

from gent import api
from gent.cli import main
from gent.common.errors import GentError
from gent.engine.snapshots import broken_claim, common, snapshot

CACHE = """
import uuid

class Full(Exception): pass

class Cache:
    def __init__(self, capacity):
        self.capacity, self._cells = capacity, {}
    def put(self, key, value):
        self._cells.pop(key, None)
        if len(self._cells) >= self.capacity: raise Full
        self._cells[key] = value
    def keys(self, reverse=False):
        return iter(list(self._cells)[::-1] if reverse else list(self._cells))
    def about(self):
        return {"id": uuid.uuid4().hex, "size": len(self._cells)}
    def copy(self):
        other = Cache(self.capacity)
        other._cells = dict(self._cells)
        return other
"""

FUNCTIONS = """
from dataclasses import dataclass

@dataclass
class Point:
    x: int

def mirror(point: Point) -> Point: return Point(-point.x)
def slug(text): return "-".join(text.split())
def least(values): return sorted(values)[0]
"""


def compare(project, old, new, name="", only="walks", **options):
    project.write("old.py", old)
    project.write("new.py", new)
    path = project.compile(None, f"new{name}", like=f"old{name}", depth="quick", **options).path
    return project.run(str(path), "-k", only)


def test_a_class_is_like_its_own_copy_though_an_id_is_random(project):
    compare(project, CACHE, CACHE, ".Cache", "walks").assert_passed()


@pytest.mark.parametrize(
    ("right", "wrong", "shown"),
    [
        ("raise Full", "raise KeyError", "raised KeyError(), but old.Cache raised Full()"),
        ("[::-1]", "", "keys(True)"),
        ('"size": len', '"size": 1 + len', """["size"] == 0"""),
        ("dict(self._cells)", "self._cells", "copy()"),
    ],
)
def test_each_kind_of_difference_fails_with_a_script(project, right, wrong, shown):
    failure = compare(project, CACHE, CACHE.replace(right, wrong), ".Cache").first_failure
    assert shown in failure
    assert "not seen to fail" not in failure


def test_a_missing_method_fails_unless_it_is_hidden(project):
    new = CACHE.replace("def about", "def _about")
    assert "about" in next(iter(compare(project, CACHE, new, ".Cache", "missing").failed))
    compare(project, CACHE, new, ".Cache", "missing or every", bind="hidden about").assert_passed()


def test_a_module_s_functions_take_its_own_classes(project):
    compare(project, FUNCTIONS, FUNCTIONS, only="inputs").assert_passed()
    new = FUNCTIONS.replace("-point.x", "point.x").replace("split()", "split(' ')")
    new = new.replace("return sorted(values)[0]", "return values.sort() or values[0]")
    failure = compare(project, FUNCTIONS, new, only="inputs").first_failure
    assert all(each in failure for each in ("new.mirror(", "new.slug(", "new.least("))


def test_lines_give_values_and_a_constructor(project):
    new = CACHE.replace("= value", "= value\n        assert (key, self.capacity) != ('odd', 77)")
    lines = ["make() is Impl(77)", "key in ['a', 'odd']"]
    assert 'put("odd"' in compare(project, CACHE, new, ".Cache", bind=lines).first_failure
    with pytest.raises(GentError, match="no member or parameter called `kee`"):
        compare(project, CACHE, new, ".Cache", bind="kee in [1]")


def test_time_passes_for_a_class_that_reads_the_clock(project):
    old = """
    import time
    class Lease:
        def __init__(self): self._due = time.monotonic() + 45
        def is_valid(self): return time.monotonic() < self._due
    """
    assert "sleep(" in compare(project, old, old.replace("<", "<="), ".Lease").first_failure


def test_each_side_has_its_own_files(project):
    source = """
    class Log:
        def add(self, number: int):
            with open("log", "a") as file: file.write(f"{number},")
        def read(self):
            with open("log") as file: return file.read()
    """
    compare(project, source, source, ".Log", "every").assert_passed()
    assert not (project.path / "log").exists()


def test_coroutines_are_awaited(project):
    old = "class Box:\n    async def double(self, n: int): return 2 * n"
    assert "await" in compare(project, old, old.replace("2 *", "n *"), ".Box").first_failure


def test_threads_find_a_race_that_one_caller_cannot(project):
    source = """
    class Tally:
        def __init__(self): self._count = 0
        def step(self): self._count += 1
        def read(self): return self._count
    """
    outcome = compare(project, source, source, ".Tally", "every or overlap", threads=2)
    assert list(outcome.failed) == ["test_overlapping_calls"]


def test_the_reference_decides_only_what_the_spec_leaves_open(project):
    pile = """
    class Pile(list):
        def pop(self):
            if not self: raise IndexError
            return super().pop()
    """
    project.write("old.py", pile)
    project.write("new.py", pile.replace("IndexError", "ValueError"))
    project.write("broken.py", pile.replace("super().pop()", "super().pop(0)"))

    def run(impl, like):
        return project.run(str(project.compile("stack", impl, like=like, depth="quick").path), "-x")

    assert "but old.Pile raised IndexError" in run("new.Pile", "old.Pile").first_failure
    run("old.Pile", "broken.Pile").assert_passed()


def test_tables_and_reports_need_no_spec(project):
    project.write("old.py", FUNCTIONS)
    project.write("new.py", FUNCTIONS)
    project.write("pyproject.toml", '[[tool.gent.suites]]\nimpl = "new"\nlike = "old"\n')
    assert [each.path.name for each in api.build(project.path).results] == ["test_new_like.py"]
    options = ["report", "--impl", "new", "--like", "old", "--depth", "quick", "--", "-k", "every"]
    assert CliRunner().invoke(main, options).exit_code == 0
    assert "against old" in (project.path / "new_like.html").read_text()


@pytest.mark.parametrize(
    ("job", "message"),
    [
        (api.Job(like="dict"), "needs one class or module"),
        (api.Job(impl="dict", like="dict"), "both the code under test and its reference"),
        (api.Job(impl="dict", like="json"), "two classes, or two modules"),
        (api.Job(impl="dict"), "name a spec"),
    ],
)
def test_a_job_that_cannot_be_compared_says_why(job, message):
    with pytest.raises(GentError, match=message):
        api.render(job)


def random_value(draw, depth=0):
    kind = draw.choice([list, tuple, dict, None] if depth < 3 else [None])
    if kind is None:
        return draw.choice([0, 1, 2.5, "", "a", None, frozenset({1, 2})])
    parts = [random_value(draw, depth + 1) for _ in range(draw.randrange(3))]
    return dict(enumerate(parts)) if kind is dict else kind(parts)


def test_snapshots_agree_with_equality_and_their_claims_tell_values_apart():
    draw = random.Random(0)
    for _ in range(2000):
        given, wanted = random_value(draw), random_value(draw)
        claim = broken_claim(snapshot(given), snapshot(wanted))
        assert (claim is None) == (given == wanted)
        assert claim is None or eval(claim, {"result": wanted})
        shared = common(snapshot(given), snapshot(wanted))
        assert not any(broken_claim(snapshot(each), shared) for each in (given, wanted))


def test_a_number_beyond_floats_is_not_made_an_integer(project):
    old = """
import numbers

class Huge(numbers.Number):
    def __float__(self): return float("inf")
    def __int__(self): return 1
"""
    compare(project, old, old.replace("return 1", "return 2"), ".Huge").assert_passed()
    old = old.replace('"inf"', "1")
    assert compare(project, old, old.replace("return 1", "return 2"), ".Huge").failed


BAG = """
class Bag:
    def __init__(self, items=None): self._items = list(items or ())
    def reset(self, items: list[int]): self._items = list(items)
    def items(self): return list(self._items)
"""


@pytest.mark.parametrize("copy", ["list(items or ())", "list(items)"])
def test_a_class_that_keeps_the_callers_list_is_unlike_one_that_copies_it(project, copy):
    keeping = BAG.replace(copy, f"items if type(items) is list else {copy}")
    assert "argument.clear()" in compare(project, BAG, keeping, ".Bag", "short").first_failure
    compare(project, keeping, BAG, ".Bag", "short").assert_passed()


def test_it_is_an_error_if_the_wall_stops_the_only_call_that_changes_the_reference(project):
    log = project.path / "log"
    source = f"class Log:\n def add(self): open({str(log)!r}, 'w')\n def size(self): return 0"
    with pytest.raises(GentError, match="(?s)no call that changes a `Log`.*GENT_ALLOW="):
        compare(project, source, source, ".Log")
    assert not log.exists()


SLUGS = """
import uuid

class Slugs:
    def __init__(self): self._urls = {}
    def shorten(self, url):
        slug = uuid.uuid4().hex
        self._urls[slug] = [url, 0]
        return slug
    def follow(self, slug):
        self._urls[slug][1] += 1
        return self._urls[slug][0]
    def clicks(self, slug): return self._urls.get(slug, [0, 0])[1]
    def remove(self, slug): return self._urls.pop(slug, None) is not None
    def slugs(self): return sorted(self._urls)
"""


def test_each_side_gets_its_own_random_ids_back(project):
    compare(project, SLUGS, SLUGS.replace(".hex", ".urn"), ".Slugs").assert_passed()
    for right, wrong in [("+= 1", "= 1"), ("_urls.pop(", "_urls.get(")]:
        failure = compare(project, SLUGS, SLUGS.replace(right, wrong), ".Slugs").first_failure
        assert "ids[0] = s.shorten(" in failure
        assert "not seen to fail" not in failure


def test_an_item_that_is_drawn_at_random_is_no_id(project):
    source = """
        import random
        class Hat:
            def __init__(self): self._names = [f"person {n}" for n in range(5)]
            def draw(self):
                random.shuffle(self._names)
                return self._names[0]
            def remove(self, name): self._names.remove(name)
            def __len__(self): return len(self._names)
    """
    project.write("old.py", source)
    project.write("new.py", source)
    project.compile(None, "new.Hat", like="old.Hat")
    assert "pass_back" not in next(project.path.glob("_gent/*_model.py")).read_text()


TICKETS = """
import dataclasses, uuid

@dataclasses.dataclass
class Ticket:
    id: uuid.UUID

class Desk:
    def __init__(self): self._is_open, self._blockers = False, {}
    def begin(self): self._is_open = True
    def open(self):
        if not self._is_open: raise RuntimeError
        self._blockers[key := uuid.uuid4()] = set()
        return Ticket(key)
    def block(self, one, other):
        if one in self._blockers[other]: raise ValueError
        self._blockers[one].add(other)
"""


def test_ids_are_found_in_fields_after_other_calls_and_go_back_in_pairs(project):
    compare(project, TICKETS, TICKETS, ".Desk").assert_passed()
    new = TICKETS.replace("if one in", "if other in")
    failure = compare(project, TICKETS, new, ".Desk").first_failure
    assert "d.block(ids[" in failure
    assert "not seen to fail" not in failure
