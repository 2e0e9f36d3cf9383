"""The worked examples of docs/functions.md, on right and wrong modules."""

import re
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parent.parent / "examples" / "functions"
SOURCE = (EXAMPLES / "arithmetic.py").read_text()

BUGS = {
    "interest": [
        ("balance < 0", "balance <= 0"),
        ("balance < 0", "balance < -1"),
        ("balance == 0", "balance <= 1"),
        ("-(-balance // 10)", "balance // 10"),
        ("// 50", "// 51"),
    ],
    "division": [
        ("return size if (a < 0) == (b < 0) else -size", "return a // b"),
        ("a - b * quotient(a, b)", "a % b"),
        ("abs(a) // abs(b)", "int(abs(a) / abs(b))"),
        ("abs(a) // abs(b)", "abs(a) // (abs(b) or 1)"),
    ],
    "search": [
        ("low <= high", "low < high"),
        ("high = middle - 1", "high = middle - 2"),
        ("low = middle + 1", "low = middle + 2"),
        ("len(keys) - 1", "len(keys)"),
        ("return -1", "return low"),
        ("return middle", "return low"),
    ],
}
RIGHT_TOO = "def search(keys, key):\n    return keys.index(key) if key in keys else -1\n"


@pytest.mark.parametrize("spec", BUGS)
def test_right_versions_pass_and_wrong_ones_fail(project, spec):
    project.write("arithmetic.py", SOURCE)
    suite = str(project.compile(EXAMPLES / f"{spec}.congu", "arithmetic").path)
    for source in [SOURCE, SOURCE + RIGHT_TOO][: 1 + (spec == "search")]:
        project.write("arithmetic.py", source)
        project.run(suite).assert_passed()
    missed = []
    for old, new in BUGS[spec]:
        assert SOURCE.count(old) == 1
        project.write("arithmetic.py", SOURCE.replace(old, new))
        missed += [new] * (not project.run(suite, "-x", "--assert=plain").failed)
    assert not missed


def test_the_manual_quotes_the_examples():
    manual = (EXAMPLES.parent.parent / "docs" / "functions.md").read_text()
    specs = "".join((EXAMPLES / f"{name}.congu").read_text() for name in BUGS)
    assert all(block in specs for block in re.findall(r"```congu\n(.*?)```", manual, re.DOTALL))
    assert re.findall(r"gent test (\w+).congu --impl arithmetic\n", manual) == list(BUGS)
