import ast
import os
import re
import shlex
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from click.testing import CliRunner

from gent import api
from gent.binding.contracts.sizes import counted_names
from gent.cli import main
from gent.common.errors import GentError

ROOT = Path(__file__).parent.parent
SHOP = (ROOT / "examples/contracts/shop.py").read_text()
HEAD = "from icontract import DBC, ensure, invariant, require, snapshot\n"


def written(project, source, *values, depth="quick"):
    """The suite uses the installed engine, since compiling a copy would take most of the time."""
    project.write("subject.py", HEAD + textwrap.dedent(source))
    job = api.ContractsJob("subject", "test_subject.py", values, depth, root=project.path)
    return api.suites.write(api.suites.draft(job))


def outcome(project, source, *values, depth="quick"):
    written(project, source, *values, depth=depth)
    return project.run("--assert=plain")


def failing(result):
    """The functions and classes that have a failing test."""
    names = (each.partition("[")[0].removeprefix("test_") for each in result.failed)
    return {re.sub("_on_drawn_inputs|_in_histories", "", each) for each in names}


def test_the_examples_in_the_manual(project):
    manual = (ROOT / "docs/contracts.md").read_text(encoding="utf-8")
    project.write("shop.py", SHOP)
    for command in re.findall(r"^gent (contracts shop -o.*)", manual, re.MULTILINE)[::-1]:
        assert CliRunner().invoke(main, shlex.split(command)).exit_code == 0
    text = (project.path / "test_shop.py").read_text(encoding="utf-8")
    for block in re.findall(r"```python\n(.*?)```", manual, re.DOTALL):
        assert block in SHOP or block in text
    assert not re.search(r"(import|from) gent", text)
    project.run("test_shop.py", "--assert=plain", "-k", "not histories").assert_passed()


def test_the_files_are_the_same_whatever_the_hash_seed(project):
    words = """
        import enum
        from decimal import Decimal

        Colour = enum.Enum("Colour", "RED GREEN BLUE")
        COINS = {Decimal("0.5"), Decimal("2"), "none"}

        @invariant(lambda self: len(self.seen) < 100)
        class Words:
            @require(lambda word: word not in {"a", "bc", "def"})
            @require(lambda colour, coin: colour in {Colour.RED, Colour.BLUE} and coin in COINS)
            def add(self, word: str, colour: Colour, coin: Decimal): ...
        """
    project.write("words.py", HEAD + textwrap.dedent(words))
    texts = set()
    for seed in "12":
        command = [sys.executable, "-m", "gent", "contracts", "words", "-o", "t.py"]
        environment = os.environ | {"PYTHONHASHSEED": seed, "PYTHONPATH": str(ROOT)}
        subprocess.run(command, env=environment, check=True, capture_output=True)
        paths = [project.path / "t.py", *project.path.glob("_gent/*_model.py")]
        texts.add(tuple(each.read_bytes() for each in paths))
    assert [len(each) for each in texts] == [2]


def test_narrow_preconditions_are_met_and_an_impossible_one_fails(project):
    made = written(
        project,
        """
        import re
        from dataclasses import dataclass
        from datetime import date
        from decimal import Decimal

        @dataclass
        class Point:
            x: int
            y: int

        def is_far(point):
            return point.x - point.y == 7777

        @require(lambda a, b: a * 3 + b == 100_000 and 10 < b < 14)
        def pair(a: int, b: int): ...

        @require(lambda point, tag: is_far(point) and tag is not None and len(tag) == 300)
        def parts(point: Point, tag: str | None): ...

        @require(lambda rows: len(rows) == 7 and re.match(r"id [A-Z]{3}$", rows[0]))
        @require(lambda rows: all(re.fullmatch(r"[01]{6}", each) for each in rows[1:]))
        def table(rows: list[str]): ...

        @require(lambda a, b, c: a & 0x0F00 == 0x0A00 and b | 3 == 0x1267 and 6 ^ c == 9000)
        def masked(a: int, b: int, c: int): ...

        @require(lambda n: n * n == 1369)
        def square(n: int): ...

        @require(lambda day, price: day > date(2090, 5, 1) and 4000 <= price <= Decimal("4000.5"))
        def sale(day: date, price: Decimal): ...

        @require(lambda x: x > 0 and x < 0)
        def never(x: int): ...

        @require(lambda x: x)
        def bare(x): ...
        """,
    )
    assert 'pytest.param(33329, 13, id="33329,13")' in made.text
    assert "--value 'bare.x=[...]'" in "\n".join(made.summary)
    result = project.run("--assert=plain")
    assert (failing(result), result.skipped) == ({"never"}, {})
    assert "no meaningful input" in result.first_failure


def test_compiling_runs_none_of_the_code(project):
    made = written(
        project,
        """
        import queue
        CALLS = []

        @ensure(lambda x, result: result == helper(x) or helper(3) > 2)
        def outer(x: int):
            return helper(4) if helper(5) > x else 0

        @require(lambda x: CALLS.append(x))
        def helper(x: int):
            return CALLS.append(x)

        @invariant(lambda self: self.size >= 0)
        class Mailbox:
            def __init__(self, room: int):
                CALLS.append(room)

            @property
            def size(self):
                return CALLS.append(self)

            @require(lambda self, other: self.size < other.size)
            def next(self, other: "Mailbox"):
                return self.letters.get()
        """,
        "Mailbox.next.other=[Mailbox(2)]",
    )
    assert sys.modules["subject"].CALLS == []
    assert "Mailbox.next() blocks if `self.letters.get()`" in "\n".join(made.summary)


def test_what_counts_as_a_failure(project):
    result = outcome(
        project,
        '''
        import contextlib, decimal, functools

        @require(lambda xs: xs and xs[0])
        def inverse(xs: list[bool]):
            return 1 / xs[0]

        @require(lambda x: True)
        def careless(x: bool):
            return inverse([])

        @require(lambda x: True)
        def undeclared(x: bool):
            return 1 / x

        @require(lambda x: True)
        def declared(x: bool):
            """Divide.

            Raises:
                ZeroDivisionError: for nothing.
            """
            return 1 / x

        def _validate(x):
            if x:
                raise ValueError(x)

        @require(lambda x: True)
        def deliberate(x: bool, y: bool):
            _validate(x)
            if y:
                raise KeyError(y)

        @require(lambda x: True)
        def passes_it_on(x: bool):
            deliberate(x, False)

        @require(lambda x: True)
        def unfinished(x: bool):
            if x:
                raise NotImplementedError

        @ensure(lambda result: result, error=ValueError)
        def disguised(x: bool):
            """:raises ValueError: sometimes."""
            return x

        @require(lambda x: True)
        def lazy(x: bool):
            yield 1 / x

        @require(lambda x: True)
        @contextlib.contextmanager
        def opened(x: bool):
            yield x

        @ensure(lambda result: result)
        async def waiting(x: bool):
            return x

        @require(lambda x: x or UNDEFINED)
        def misspelled(x: bool): ...

        @ensure(lambda result: True)
        def always_refuses(x: bool):
            """:raises ValueError: if it is bad."""
            return int("bad")

        @ensure(lambda result: True)
        def reserved(result: bool): ...

        @require(lambda x: True)
        @functools.cache
        def unhashable(x: list[bool]): ...

        @require(lambda x: True)
        def forgetful(x: bool) -> int:
            if x:
                return 1

        @require(lambda n: True)
        def huge(n: int) -> float:
            return float(n**40)

        @require(lambda price: True)
        def rounded(price: decimal.Decimal):
            return price.quantize(1)
        ''',
    )
    assert failing(result) == {
        *("careless", "undeclared", "passes_it_on", "unfinished", "disguised", "lazy", "waiting"),
        *("misspelled", "always_refuses", "reserved", "unhashable", "forgetful"),
    }
    texts = {name.removesuffix("_on_drawn_inputs"): text for name, text in result.failed.items()}
    assert texts["test_careless"].startswith("careless(False) broke a precondition of inverse")
    assert "return inverse([])" in texts["test_careless"]
    assert texts["test_unhashable"].startswith("unhashable([]) raised TypeError")
    assert "never returned" in texts["test_always_refuses"]
    assert not re.search("icontract.|not seen to fail", "".join(texts.values()))


def test_a_typed_dicts_keys_are_required_as_its_text_says(project):
    project.write(
        "parts.py",
        """
        from __future__ import annotations
        from typing import Annotated, NotRequired as Maybe, Required, TypedDict

        class Named(TypedDict, total=False):
            name: Annotated[Required[bool], "always"]

        class Order(Named):
            gift: Maybe[bool]
        """,
    )
    source = "import parts\nclass Own(parts.Order): pass\n"
    for key in ("name", "gift"):
        source += f"@ensure(lambda result: True)\ndef {key}(order: Own): return order[{key!r}]\n"
    assert failing(outcome(project, source)) == {"gift"}


def test_what_is_not_checked_is_named(project, capsys):
    written(
        project,
        """
        from decimal import Decimal

        @require(lambda price: price in {Decimal(1)})
        @ensure(lambda result: False, enabled=False)
        def charge(price: Decimal): ...

        def charge_twice(price):
            charge(2 * price)

        def factory():
            @ensure(lambda result: result)
            def inner(): ...

        class Words(DBC):
            @require(lambda words: words)
            def __new__(cls, words: list[bool]):
                return words

            def first(self): ...
        """,
    )
    project.run("--assert=plain").assert_passed()
    printed = capsys.readouterr().out
    assert "the precondition of charge raises TypeError on Decimal('sNaN')" in printed
    assert "not tested: a contract of charge: it is disabled" in printed
    assert "not tested: charge_twice: it has no contract, and uses charge" in printed
    assert "not tested: a contract of inner: gent cannot call" in printed
    assert "not tested: Words.first" in printed


def test_right_code_on_every_kind_of_annotation_raises_no_alarm(project):
    made = written(
        project,
        """
        import enum
        from collections import deque
        from collections.abc import Callable, Iterator
        from dataclasses import dataclass
        from datetime import datetime, timedelta
        from fractions import Fraction
        from typing import Generic, Literal, NamedTuple, Optional, TypeVar, Union

        Colour = enum.Enum("Colour", "RED BLUE")
        Json = Union[None, str, list["Json"]]
        T = TypeVar("T")

        class Pair(NamedTuple):
            name: bytes
            weight: float

        @dataclass
        class Tree(Generic[T]):
            label: T
            left: Optional["Tree[T]"]

        @ensure(lambda result: result)
        def typed(a: dict[str, list[int]], b: Colour | Literal["x"], *c: Pair, typed: set[Pair]):
            plain = all(type(each) is Pair for each in (*c, *typed))
            return plain and all(type(v) is list for v in a.values()) and b in (*Colour, "x")

        @ensure(lambda result: result)
        def test_depth(tree: Tree[str], data: Json):
            last = tree.left or tree
            return type(last.label) is str and type(data) in (type(None), str, list)

        @ensure(lambda result: result == [datetime, Fraction, deque, str, bool])
        def others(at: datetime, span: timedelta, part: Fraction, line: deque[int],
                   name: Callable[[int], str], flags: Iterator[bool]):
            return list(map(type, [at + span, part, line, name(0), next(flags, True)]))

        @require(lambda n: 0 <= n <= 10**12)
        @ensure(lambda n, result: result == sum(range(n + 1)))
        def triangular(n: int):
            return n * (n + 1) // 2
        """,
    )
    (note,) = made.summary
    assert "triangular seems to count up to `n`" in note
    result = project.run("--assert=plain")
    result.assert_passed()
    assert not result.skipped


@pytest.mark.skipif(sys.version_info < (3, 12), reason="the syntax is new")
def test_generic_aliases_keep_their_arguments(project):
    source = """
        type Both[T] = tuple[T, T]

        @ensure(lambda result: result == "".join(result))
        def joined[U](pair: Both[str], rest: list[U]):
            return pair[0] + pair[1]
        """
    assert not written(project, source).summary
    project.run("--assert=plain").assert_passed()


@pytest.mark.skipif(sys.version_info < (3, 14), reason="annotations are evaluated at once")
def test_a_deferred_annotation_may_name_what_only_a_type_checker_has(project):
    source = """
        import typing

        @invariant(lambda self: self.size >= 0)
        class Leaf(typing.NamedTuple):
            size: int

        class Node:
            def __init__(self, leaf: Leaf, log: Absent = None): ...

            @require(lambda count: count > 0)
            def grow(self, count: int): ...

            def join(self, other: Node) -> Absent: ...
        """
    outcome(project, source).assert_passed()


RARE = {
    "linear": ("x: int, y: int", "x * 7 == y + 123_456 and y > 99"),
    "product": ("x: int, y: int", "x * y == 1_000_001 * 7 and 1 < y < x"),
    "huge": ("x: int", "int(float(x)) != x"),
    "floats": ("x: float, y: float", "x + y == 10.5 and x > y > 1"),
    "text": ("s: str", "s.startswith('ab:') and len(s) == 11 and s[5] == '@'"),
    "total": ("xs: list[int]", "len(xs) > 2 and xs[1] == 42 and sum(xs) == 1000"),
    "element": ("xs: list[int]", "any(x > 5000 and x % 7 == 3 for x in xs)"),
    "entry": ("table: dict[str, int]", "'admin' in table and table['admin'] > 500"),
    "helper": ("x: int", "x > 5000 and is_odd_one(x - 5000)"),
    "nested": ("maps: list[dict[bool, Spot]]", "'=-inf' in repr(maps)"),
    "newline": ("spots: list[Spot]", "any(each.code[-1].isspace() for each in spots)"),
    "several": ("spots: list[Spot]", "len(set(map(repr, spots))) > 6"),
    "absent": ("options: Options", "len(options) == 1"),
}
RARE_HEAD = """
import dataclasses, re, typing

def is_odd_one(n):
    if n % 1000 == 617:
        return True
    return False

@dataclasses.dataclass
class Spot:
    x: float
    code: str

    def __post_init__(self):
        if not re.match("[A-Z]{2}[0-9]{3}$", self.code):
            raise ValueError

class Options(typing.TypedDict):
    size: int
    name: typing.NotRequired[str]
"""


def test_rare_bugs_are_found(project):
    source = RARE_HEAD
    for name, (parameters, condition) in RARE.items():
        source += f"@ensure(lambda result: not result)\ndef {name}({parameters}):\n"
        source += f"    return {condition}\n"
    assert failing(outcome(project, source)) == set(RARE)


def test_an_inherited_invariant_is_tested_in_later_states(project):
    result = outcome(
        project,
        """
        @invariant(lambda self: self.level >= 0)
        class Tank(DBC):
            @require(lambda level: level == 0)
            def __init__(self, level: int):
                self.level = self.drains = level

            def fill(self):
                self.level += 1

            @require(lambda self: self.level > 0)
            def drain(self):
                self.level -= 1

        class Leaky(Tank):
            def drain(self):
                self.drains += 1
                self.level -= 100 if self.drains == 6 else 1
        """,
    )
    assert failing(result) == {"leaky"}
    assert ".drain() broke an invariant" in result.first_failure


def test_an_argument_comes_in_later_states_at_any_depth(project):
    source = """
        class Pile(DBC):
            def __init__(self):
                self.cards = []

            @require(lambda self, card: card not in self.cards)
            def add(self, card: int):
                self.cards.append(card)

        @require(lambda piles: piles and len(piles[0].cards) > 3)
        @ensure(lambda result: result > 4)
        def depth(piles: list[Pile]):
            return len(piles[0].cards)
        """
    written(project, source)
    failure = project.run("--assert=plain", "-k", "depth").first_failure
    assert failure.partition("\n")[0].count("it.add(") == 4
    assert "To reproduce:\n" in failure


def test_a_constructor_that_only_stores_is_not_blamed_for_its_arguments(project):
    source = """
        from dataclasses import dataclass

        @invariant(lambda self: self.low <= self.high)
        @dataclass
        class Span:
            low: bool
            high: bool

        @invariant(lambda self: self.cents * 3 == 30_003)
        class Price:
            def __init__(self, cents: int):
                self.cents = cents

        @invariant(lambda self: self.count == 0)
        class Wrong:
            def __init__(self):
                self.count = 1
        """
    assert failing(outcome(project, source)) == {"wrong"}


def test_each_broken_method_is_reported_however_it_is_wrapped(project):
    source = """
        import functools

        class Box:
            @functools.cached_property
            @ensure(lambda result: result)
            def width(self):
                return 0

            @functools.cache
            @ensure(lambda result: result)
            def height(self):
                return 0
        """
    text = outcome(project, source).failed["test_box_in_histories"]
    assert "Box().width broke a postcondition" in text
    assert "Box().height() broke a postcondition" in text


def test_a_run_shows_each_broken_method_and_a_search_each_distinct_failure(project):
    source = """
        @ensure(lambda result: result < 50)
        def share(total: int, parts: list[int]):
            return total // len(parts)

        class Tap:
            @require(lambda turns: turns > 0)
            @ensure(lambda result: result)
            def close(self, turns: int): ...

            @ensure(lambda result: result)
            def open(self): ...

        class Door:
            @ensure(lambda result: result)
            def open(self): ...
        """
    project.write("subject.py", HEAD + textwrap.dedent(source))
    command = [sys.executable, "-m", "gent", "contracts", "subject", "--run", "--depth=quick"]
    printed = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    headlines = re.findall(r"^(.*) broke a postcondition of [TD]", printed, re.MULTILINE)
    assert sorted(headlines) == ["Door().open()", "Tap().close(1)", "Tap().open()"]
    assert "suites.py" not in printed
    text = outcome(project, source).failed["test_share_on_drawn_inputs"]
    assert "share(0, []) raised ZeroDivisionError" in text
    assert "share(50, [0]) broke a postcondition" in text


def test_searching_on_finds_failures_of_its_own(project, monkeypatch):
    monkeypatch.setenv("GENT_SEARCH_SECONDS", "0.5")
    written(project, "@ensure(lambda result: result)\ndef f(xs: list[bool]): return xs != [True]")
    assert "def test_f():" in project.run("--assert=plain", "-k", "searching_on").first_failure


def test_a_stale_case_is_skipped(project):
    written(project, "@require(lambda x: x > 4)\ndef f(x: int): ...")
    project.write("subject.py", f"{HEAD}@require(lambda x: x > 5)\ndef f(x: int): ...")
    result = project.run("--assert=plain")
    assert (list(result.skipped), result.failed) == (["test_f[5]"], {})


def test_own_values(project):
    source = """
        import pathlib
        LIMIT, CALLS = 77, set()

        @require(lambda n: n > 0)
        def f(n: int, text, path: pathlib.Path, sizes: list[float]):
            CALLS.update((n, text, path, each == 7.125) for each in sizes)
        """
    values = ["f.n:=[LIMIT, -1]", 'f.text=[\'"""\']', "Path=[pathlib.Path('a')]", "float=[7.125]"]
    outcome(project, source, *values).assert_passed()
    assert {(77, '"""', Path("a"), each) for each in (False, True)} == sys.modules["subject"].CALLS


@pytest.mark.parametrize(
    ("module", "value", "message"),
    [
        ("shop.py", "int=[1]", "not the name of a module"),
        ("absent", "int=[1]", "cannot import"),
        ("json", "int=[1]", "has no contracts"),
        ("small", "int", "cannot read"),
        ("small", "int=[]", "has no values"),
        ("small", "int=[nowhere]", "`nowhere` is not in small"),
        ("small", "int=5", "cannot work out"),
        ("small", "f.cont=[1]", "Did you mean `f.count`"),
    ],
)
def test_bad_requests(project, module, value, message):
    project.write("small.py", f"{HEAD}@require(lambda count: count)\ndef f(count: bool): ...")
    with pytest.raises(GentError, match=message):
        api.render(api.ContractsJob(module, value=value, root=project.path))


def test_icontract_must_be_installed(project, monkeypatch):
    monkeypatch.setitem(sys.modules, "icontract", None)
    with pytest.raises(GentError, match="not installed"):
        api.render(api.ContractsJob("shop", root=project.path))


def test_calls_stay_inside_the_wall(project, capsys):
    notes = project.write("notes.txt", "mine")
    result = outcome(
        project,
        """
        import pathlib

        @require(lambda folder: "/" not in folder and "." not in folder)
        def tidy(folder: str):
            for each in pathlib.Path(folder).glob("notes.txt"):
                each.unlink()

        @ensure(lambda result: result == "mine")
        def read(erases: bool):
            if erases:
                pathlib.Path("notes.txt").unlink()
            return pathlib.Path("notes.txt").read_text()
        """,
    )
    result.assert_passed()
    assert notes.read_text() == "mine"
    assert re.search(r"not tested: `read\(erases\)` would .*GENT_ALLOW=", capsys.readouterr().out)


def test_a_slow_function_has_one_budget_and_a_tiny_input_must_finish(project, monkeypatch, capsys):
    monkeypatch.setenv("GENT_CALL_SECONDS", "0.3")
    result = outcome(
        project,
        """
        @require(lambda xs: True)
        def slow(xs: list[bool]):
            while xs[6:]: pass

        @require(lambda x: True)
        def stuck(x: bool):
            while x: pass
        """,
    )
    assert failing(result) == {"stuck"}
    assert result.first_failure.startswith("stuck(True) did not return within 0.3 s")
    assert "skipped: slow ran out of time" in capsys.readouterr().out


@pytest.mark.parametrize("change", ["self.n *= self.n + 2", "self.rows = self.rows * (k % 90 + 2)"])
def test_an_object_that_grows_without_bound_raises_no_alarm(project, change):
    source = f"""
        @invariant(lambda self: self.n > 0 and self.rows)
        class Growing(DBC):
            def __init__(self):
                self.n, self.rows = 1, [0]

            def grow(self, k: int) -> None:
                {change}
    """
    outcome(project, source).assert_passed()


def test_a_narrow_precondition_gets_many_inputs_and_a_short_range_each_value(project):
    source = """
        STARTS, MONTHS = set(), set()

        @require(lambda start, end: 540 <= start < end <= 1080 and start % 15 == end % 15 == 0)
        def book(start: int, end: int):
            STARTS.add(start)

        @require(lambda year, month: 1583 <= year and 1 <= month <= 12)
        def days(year: int, month: int):
            MONTHS.add(month)
        """
    outcome(project, source, depth="normal").assert_passed()
    assert len(sys.modules["subject"].STARTS) > 5
    assert set(range(1, 13)) == sys.modules["subject"].MONTHS


def test_what_only_histories_show(project):
    result = outcome(
        project,
        """
        class Account(DBC):
            def __init__(self):
                self.cents = 5

            @snapshot(lambda self, other: self.cents + other.cents, name="total")
            @ensure(lambda self, other, OLD: self.cents + other.cents == OLD.total)
            def give_one(self, other: "Account") -> None:
                self.cents, other.cents = self.cents - 1, other.cents + 1

        @invariant(lambda self: self.number <= 31)
        class Sender(DBC):
            def __init__(self):
                self.number = self.waiting = 0

            @require(lambda self: self.waiting < 2)
            def send(self) -> None:
                self.number, self.waiting = (self.number + 1) % 33, self.waiting + 1

            def acknowledge(self) -> None:
                self.waiting = 0

        @invariant(lambda self: self.used < 45)
        class Arena(DBC):
            def __init__(self):
                self.space, self.used = bytearray(65_536), 0

            def take(self) -> None:
                self.used += 1

        @invariant(lambda self: self.paid < 3)
        class Bill(DBC):
            def __init__(self):
                self.paid = 0

            @require(lambda self, cents: cents == 977 * self.paid + 12_345)
            def pay(self, cents: int) -> "Bill":
                other = Bill()
                other.paid = self.paid + 1
                return other
        """,
    )
    assert failing(result) == {"account", "sender", "arena", "bill"}
    assert "a.give_one(a)" in result.failed["test_account_in_histories"]


@pytest.mark.parametrize(
    ("count", "is_counted"),
    [
        ("max(0, min(len(xs), n - sum(xs)))", False),
        ("min(n, 64)", False),
        ("n % len(xs)", False),
        ("min(n, 10**9)", True),
        ("min(n, m)", True),
        ("max(len(xs), n)", True),
    ],
)
def test_a_count_under_a_small_bound_leaves_large_integers_in(count, is_counted):
    function = ast.parse(f"def f(xs, n, m): return list(range({count}))").body[0]
    assert ("n" in counted_names([function])) is is_counted
