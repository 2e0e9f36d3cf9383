"""The messages for mistakes in the state notation, as one golden file."""

from test_diagnostics import assert_golden

from gent.common.errors import GentError, Source
from gent.language.spec.checker import load

STATE = "n: int = 0; xs: list[int] = []; d: dict[str, real] = {}; o: optional[int] = None;"
ENTRIES = """
up() do n = n + 1;
up() do n += 1;
up() do n := 1; xs := [];
up() do n := 1 and xs := [];
up() do self.n := 1;
up() returns self.n;
up(X: int) do xs.append(X);
up(X: int) do xs := xs.append(X);
up() if n == 0 returns 1;
up() if n := 0 returns 1;
up() returns True;
up() returns 1 if n > 0 else 2;
up() returns [1 if X > 0 else 2 for X in xs];
up() if n > 0 returns 1 else returns 2;
up() if n > 0 returns 1 elif n < 0 returns 2;
up() return n;
up() raise KeyError;
up() raises KeyError("no");
up() if o is None returns 1;
up() if xs returns 1;
up() if o returns 1;
up() if 0 < n < 3 returns 1;
up() returns n // 2;
up() returns n, xs;
up() returns f"{n}";
up() returns "open;
up() returns min(xs, lambda X: -X);
up() returns sum(xs, key=lambda X: -X);
up() returns min(xs, key=lambda X: {X});
up() returns max(d, key=d.get);
up() returns n ** 1.5;
up() returns round(n / 3 * 100);
up() returns Pair(n, n);
up(K: str) do d.pop(K, None);
up() do discard xs[0];
up() if n > 0 do n := 0 otherwise pass;
up() if n > 0 let m = n returns m;
up(X: int) let X = 1 returns X;
up() returns max(d, key=n);
up() do n := 1 returns n;
up() returns n if n > 0;
up() if n > 0 requires n < 3;
up returns n;
up(X) returns n;
up(X: int | None) returns n;
up(X: float) returns n;
up(X: list) returns n;
up() -> int returns n;
def up() returns n;
up() returns m;
up() do m := 1;
up() do n := 0.5;
up() do n[0] := 1;
up() do del n;
up() returns d[n];
up() returns "a" + n;
up() returns list(d);
up() returns xs.indx(1);
up() returns [X for X in n];
up() returns [A for (A, B) in d];
up() if n > 0 returns 1 otherwise returns "none";
up() returns 1 otherwise returns 2;
up() blocks do n := 1;
up(X: int = n) returns X;
up(X: int = 1, Y: int) returns X;
up(X: int, X: str) returns X;
up() choose X: list[int] returns X;
up() do now := 3;
let a = b; let b = a + 1;
new make() returns 1;
down() do n := 0; up() returns down();
first() returns 2;
""".strip().splitlines()
WHOLE = [
    "specification A state n: int; end specification",
    "specification A state n = 0; end specification",
    "specification A state n: int := 0; end specification",
    "specification A state n: iterable[int] = []; end specification",
    "specification A state n: int = 0; operation up() do n := 1; end specification",
    "specification A state n: int = 0; operations up returns n; end specification",
    "specification A state n, m: int; operations new make() do n := m, m := n; end specification",
    "specification A state n: int = 0; operations f() returns n // 2\n + 1; end specification",
]


def with_entry(entry):
    return (
        f"specification A state {STATE}\noperations first() returns 1;\n{entry}\nend specification"
    )


def message(text):
    try:
        return "\n".join(map(str, load(Source("spec.congu", text)).warnings))
    except GentError as problems:
        return str(problems)


def test_mistakes_in_entries():
    messages = [message(each) for each in (*map(with_entry, ENTRIES), *WHOLE)]
    assert all(each.startswith("spec.congu:") for each in messages)
    assert_golden("entries", "\n\n".join(messages))


def test_a_remark_is_not_taken_for_a_division():
    entry = "up() if n > 0 // n is the count\n returns n // the count\n do n := 0; // 2\n"
    assert message(with_entry(entry + 'url() returns "a//2";')) == ""


def test_lets_that_double_at_each_step_are_refused_at_once():
    lets = "".join(f"let a{k + 1} = a{k} + a{k};" for k in range(29))
    assert "past the limit" in message(with_entry(f"let a0 = n; {lets}"))
