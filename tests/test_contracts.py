import os
import re
import shlex
import subprocess
import sys
import textwrap
from itertools import combinations, product
from pathlib import Path
from random import Random

import pytest
from click.testing import CliRunner

from gent.cli import main
from gent.common.errors import GentError
from gent.contracts.pairwise import pairwise_rows
from gent.contracts.suite import contracts_suite
from gent.emit.emitter import emit

ROOT = Path(__file__).parent.parent
SHOP = (ROOT / "examples/contracts/shop.py").read_text()
HEAD = "from icontract import DBC, ensure, invariant, require, snapshot\n"


def written(project, source, *values):
    project.write("subject.py", HEAD + textwrap.dedent(source))
    result = contracts_suite("subject", project.path, values, "quick")
    project.write("test_subject.py", emit(result.suite))
    return result


def outcome(project, source, *options):
    written(project, source)
    return project.run("--assert=plain", "--tb=line", *options)


def cases(result, name):
    (test,) = (each for each in result.suite.tests if each.name == f"test_{name}")
    return [case.values for case in test.cases]


def failing(result):
    return {name.partition("[")[0] for name in result.failed}


def test_the_examples_in_the_manual(project):
    manual = (ROOT / "docs/contracts.md").read_text(encoding="utf-8")
    assert all(each in SHOP for each in re.findall(r"```python\n(.*?)```", manual, re.DOTALL))
    project.write("shop.py", SHOP)
    texts = []
    for command in re.findall(r"^gent (.*)", manual, re.MULTILINE)[::-1]:
        if command.startswith("contracts shop --run"):
            assert CliRunner().invoke(main, shlex.split(command)).exit_code == 0
        elif command.startswith("contracts shop"):
            assert CliRunner().invoke(main, shlex.split(command)).exit_code == 0
            texts.append((project.path / "test_shop.py").read_text(encoding="utf-8"))
    assert "pytest.param(1002," in texts[0]
    assert "pytest.param(5077," in texts[1]
    assert all(f"pytest.param({cents}," in texts[2] for cents in (5000, 5049, 5050, 5099))
    assert not re.search(r"(import|from) gent|class Model", texts[2])
    project.run("test_shop.py", "--assert=plain").assert_passed()


def test_the_file_is_the_same_on_every_run(project):
    words = """
        @invariant(lambda self: len(self.seen) < 100)
        class Words:
            def __init__(self):
                self.seen = {"x", "y"}

            @require(lambda word: word not in {"a", "bc", "def"})
            def add(self, word: str):
                self.seen.add(word)
        """
    project.write("words.py", HEAD + textwrap.dedent(words))
    texts = set()
    for seed in "12":
        command = [sys.executable, "-m", "gent", "contracts", "words", "--depth", "quick"]
        environment = os.environ | {"PYTHONHASHSEED": seed, "PYTHONPATH": str(ROOT)}
        subprocess.run([*command, "-o", "t.py"], env=environment, check=True, capture_output=True)
        texts.add((project.path / "t.py").read_bytes())
    assert len(texts) == 1


def test_narrow_preconditions_are_met_and_impossible_ones_reported(project):
    result = written(
        project,
        """
        import re
        from dataclasses import dataclass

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

        @require(lambda code: re.fullmatch(r"[A-Z]{2}-\\d{4}", code))
        def coded(code: str): ...

        @require(lambda a, b, c: a & 0x0F00 == 0x0A00 and b | 3 == 0x1267 and 6 ^ c == 9000)
        def masked(a: int, b: int, c: int): ...

        @require(lambda x: x > 0 and x < 0)
        def never(x: int): ...

        @require(lambda x: x)
        def bare(x): ...
        """,
    )
    counts = {each.title: each for each in result.counts}
    assert cases(result, "pair") == [("33329", "13")]
    for title in ("pair", "parts", "coded", "masked"):
        assert counts[title].tally.meaningful > counts[title].pools_alone.meaningful == 0
    summary = "\n".join(result.summary)
    assert "not tested: never: no meaningful input" in summary
    assert "--value 'bare.x=[...]'" in summary


def test_writing_the_suite_calls_no_plain_function(project):
    written(
        project,
        """
        CALLS = []

        @ensure(lambda x, result: result == helper(x) or helper(3) > 2)
        def outer(x: int):
            CALLS.append(x)
            return helper(4) if helper(5) > x else 0

        @require(lambda x: x > 0)
        def helper(x: int):
            return CALLS.append(x)
        """,
    )
    assert sys.modules["subject"].CALLS == []


def test_what_counts_as_a_failure(project):
    result = outcome(
        project,
        '''
        @require(lambda x: x != 0)
        def inverse(x: bool):
            return 1 / x

        @require(lambda x: True)
        def careless(x: bool):
            return inverse(x)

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

        @ensure(lambda result: result, error=ValueError)
        def disguised(x: bool):
            """:raises ValueError: sometimes."""
            return x

        @require(lambda x: True)
        def lazy(x: bool):
            yield 1 / x

        @ensure(lambda result: result)
        async def waiting(x: bool):
            return x
        ''',
    )
    names = ["careless", "undeclared", "disguised", "lazy", "waiting"]
    assert failing(result) == {f"test_{name}" for name in names}


def test_right_code_on_every_kind_of_annotation_raises_no_alarm(project):
    result = outcome(
        project,
        """
        import enum
        from dataclasses import dataclass
        from typing import Literal, NamedTuple, Optional

        Colour = enum.Enum("Colour", "RED BLUE")

        class Pair(NamedTuple):
            name: bytes
            weight: float

        @dataclass
        class Tree:
            left: Optional["Tree"]

        @ensure(lambda result: result)
        def typed(a: dict[str, list[int]], b: Colour | Literal["x"], *c: Pair, call: set[Pair]):
            plain = all(type(each) is Pair for each in (*c, *call))
            return plain and all(type(v) is list for v in a.values()) and b in (*Colour, "x")

        @ensure(lambda result: result)
        def test_depth(tree: Tree):
            return tree.left is None or type(tree.left) is Tree

        @require(lambda n: 0 <= n <= 10**12)
        @ensure(lambda n, result: result == sum(range(n + 1)))
        def triangular(n: int):
            return n * (n + 1) // 2
        """,
    )
    result.assert_passed()
    assert not result.skipped


RARE = {
    "linear": ("x: int, y: int", "x * 7 == y + 123_456 and y > 99"),
    "huge": ("x: int", "int(float(x)) != x"),
    "floats": ("x: float, y: float", "x + y == 10.5 and x > y > 1"),
    "text": ("s: str", "s.startswith('ab:') and len(s) == 11 and s[5] == '@'"),
    "total": ("xs: list[int]", "len(xs) > 2 and xs[1] == 42 and sum(xs) == 1000"),
    "element": ("xs: list[int]", "any(x > 5000 and x % 7 == 3 for x in xs)"),
    "entry": ("table: dict[str, int]", "'admin' in table and table['admin'] > 500"),
    "helper": ("x: int", "x > 5000 and is_odd_one(x - 5000)"),
}


def test_rare_bugs_are_found(project):
    source = "def is_odd_one(n):\n    if n % 1000 == 617:\n        return True\n    return False\n"
    for name, (parameters, condition) in RARE.items():
        source += f"@ensure(lambda result: not result)\ndef {name}({parameters}):\n"
        source += f"    return {condition}\n"
    assert failing(outcome(project, source)) == {f"test_{name}" for name in RARE}


def test_an_inherited_invariant_is_tested_in_later_states(project):
    result = written(
        project,
        """
        @invariant(lambda self: self.level >= 0)
        class Tank(DBC):
            def __init__(self):
                self.level = self.drains = 0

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
    (history,) = (each for each in result.suite.tests if "history_to" in each.name)
    assert sum(".drain()" in line for line in history.body) == 6
    failed = failing(project.run("--assert=plain", "--tb=line"))
    assert history.name in failed
    assert all("leaky" in name for name in failed)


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
    result = outcome(project, source)
    assert (len(result.passed), failing(result)) == (4, {"test_wrong"})


def test_a_stale_input_is_skipped(project):
    written(project, "@require(lambda x: True)\ndef f(x: bool): ...")
    project.write("subject.py", f"{HEAD}@require(lambda x: x)\ndef f(x: bool): ...")
    result = project.run("--assert=plain")
    assert (len(result.passed), len(result.skipped), result.failed) == (1, 1, {})


def test_own_values(project):
    source = """
        import pathlib
        LIMIT = 77

        @require(lambda n: n > 0)
        def f(n: int, text, path: pathlib.Path): ...
        """
    values = ["f.n:=[LIMIT, -1]", 'f.text=[\'"""\']', "Path=[pathlib.Path('a')]"]
    result = written(project, source, *values)
    assert cases(result, "f") == [("LIMIT", '\'"""\'', "lambda: pathlib.Path('a')")]
    project.run("--assert=plain").assert_passed()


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
        contracts_suite(module, project.path, [value])


def test_icontract_must_be_installed(project, monkeypatch):
    monkeypatch.setitem(sys.modules, "icontract", None)
    with pytest.raises(GentError, match="not installed"):
        contracts_suite("shop", project.path)


def test_pairwise_rows_hold_every_pair():
    pools = ["abc", "def", "ghi", "jk"]
    rows = list(pairwise_rows(pools, lambda _: True, Random(0)))
    assert len(rows) < 20
    for i, j in combinations(range(4), 2):
        assert {(row[i], row[j]) for row in rows} == set(product(pools[i], pools[j]))


@pytest.mark.parametrize("change", ["self.n *= self.n + 2", "self.rows = self.rows * (k % 90 + 2)"])
@pytest.mark.parametrize("seed", [0, 1])
def test_an_object_that_grows_without_bound_raises_no_alarm(project, change, seed):
    source = f"""
        @invariant(lambda self: self.n > 0 and self.rows)
        class Growing(DBC):
            def __init__(self):
                self.n, self.rows = 1, [0]

            def grow(self, k: int) -> None:
                {change}
    """
    project.write("subject.py", HEAD + textwrap.dedent(source))
    result = contracts_suite("subject", project.path, (), "quick", seed)
    assert "history" not in "".join(result.summary)
    project.write("test_subject.py", emit(result.suite))
    project.run("--assert=plain").assert_passed()


def test_a_narrow_precondition_gets_many_inputs_and_a_short_range_each_value(project):
    result = written(
        project,
        """
        @require(lambda start, end: 540 <= start < end <= 1080 and start % 15 == end % 15 == 0)
        def book(start: int, end: int): ...

        @require(lambda year, month: 1583 <= year and 1 <= month <= 12)
        def days(year: int, month: int): ...
        """,
    )
    assert len({start for start, _ in cases(result, "book")}) > 5
    assert {int(month) for _, month in cases(result, "days")} == set(range(1, 13))


def test_histories_alias_the_receiver_and_work_round_a_full_window(project):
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

        @invariant(lambda self: self.number <= 127)
        class Sender(DBC):
            def __init__(self):
                self.number = self.waiting = 0

            @require(lambda self: self.waiting < 2)
            def send(self) -> None:
                self.number, self.waiting = (self.number + 1) % 129, self.waiting + 1

            def acknowledge(self) -> None:
                self.waiting = 0
        """,
    )
    assert failing(result) == {"test_account_history_to_give_one", "test_sender_history_to_send"}


def test_only_what_is_counted_up_to_is_kept_small_and_a_note_says_so(project):
    result = written(
        project,
        """
        import math

        @require(lambda n: n >= 0)
        def isqrt(n: int):
            return bytes([math.isqrt(n) % 256]), round(n, 1)

        @require(lambda n: n >= 0)
        def total(n: int):
            return sum(range(n))
        """,
    )
    assert max(int(n) for (n,) in cases(result, "isqrt")) > 2**53
    assert max(int(n) for (n,) in cases(result, "total")) <= 10_000
    notes = [line for line in result.summary if "count up to `n`" in line]
    assert len(notes) == 1 and "total" in notes[0]


def test_an_object_that_starts_large_still_gets_long_histories(project):
    result = outcome(
        project,
        """
        @invariant(lambda self: self.used < 30)
        class Arena(DBC):
            def __init__(self):
                self.space, self.used = bytearray(65_536), 0

            def take(self) -> None:
                self.used += 1
        """,
    )
    assert failing(result) == {"test_arena_history_to_take"}


@pytest.mark.parametrize("seed", range(3))
def test_an_object_is_its_own_argument_only_in_histories(project, seed):
    source = """
        @invariant(lambda self: self.count >= 0)
        class Tally(DBC):
            def __init__(self):
                self.count = 1

            def absorb(self, other: "Tally") -> None:
                self.count += other.count
    """
    project.write("subject.py", HEAD + textwrap.dedent(source))
    text = emit(contracts_suite("subject", project.path, (), "normal", seed).suite)
    assert "tally.absorb(tally)" in text
    project.write("test_subject.py", text)
    project.run("--assert=plain").assert_passed()
