"""What z3 is told about the operators on text and containers.

To z3 each such sort and operator is uninterpreted. A law is a fact about Python's own operator, in
SMT-LIB. An operator with no law is opaque, which can only leave a goal undecided.

In a law, `a` to `d` are the operands, and `r` is the result. `x` is an item of the result, `y` an
item of the first operand, `t` a value of that operand's sort, and `i` an integer. A value is seen
through `size`, `has` (an item, or a dict's key), `at` (an index, or a key), `some` (an item, if it
has any), `holds` (a piece of text) and `encodes` (as UTF-8). An operator's laws hold only where it
is defined.
"""


def every(name: str, body: str, *triggers: str) -> str:
    patterns = " ".join(f":pattern ({each})" for each in triggers)
    return f"(forall (({name} <{name}>)) (! {body} {patterns}))"


def exists(name: str, body: str) -> str:
    return f"(exists (({name} <{name}>)) {body})"


def _items(condition: str, *triggers: str) -> str:
    return every("x", f"(= (has r x) {condition})", "(has r x)", *triggers)


def _positions(value: str) -> str:
    return every("i", f"(=> (and (<= 0 i) (< i (size r))) (= (at r i) {value}))", "(at r i)")


def _values(value: str) -> str:
    return every("x", f"(=> (has r x) (= (at r x) {value}))", "(at r x)")


def _bound(name: str, default: str) -> str:
    """Where a slice's optional bound lies in `a`."""
    given = f"(held {name})"
    counted = f"(ite (< {given} 0) (+ {given} (size a)) {given})"
    clamped = f"(let ((n {counted})) (ite (< n 0) 0 (ite (> n (size a)) (size a) n)))"
    return f"(ite (absent {name}) {default} {clamped})"


_START, _STOP = _bound("b", "0"), _bound("c", "(size a)")
_SLICED = f"(ite (< {_STOP} {_START}) 0 (- {_STOP} {_START}))"
_INDEX = "(ite (< b 0) (+ b (size a)) b)"
_IN_RANGE = "(and (<= (- (size a)) b) (< b (size a)))"
_SAME_SIZE, _NO_LARGER = "(= (size r) (size a))", "(<= (size r) (size a))"
_SAME_ITEMS = _items("(has a x)", "(has a x)")
_FEWER_ITEMS = every("x", "(=> (has r x) (has a x))", "(has r x)")
_EITHER = _items("(or (has a x) (has b x))", "(has a x)", "(has b x)")
_UNION = [
    _EITHER,
    "(<= (size a) (size r) (+ (size a) (size b)))",
    "(<= (size b) (size r))",
    "(=> (= (size b) 1) (= (size r) (+ (size a) (ite (has a (some b)) 0 1))))",
]
_DIFFER_AT_A_KEY = "(ite (has a y) (not (and (has b y) (= (at a y) (at b y)))) (has b y))"
_AFFIX = [
    "(=> r (and (holds a b) (<= (size b) (size a))))",
    "(=> (or (= a b) (= (size b) 0)) r)",
]
_SEQUENCES, _TEXT, _ANY = "list str bytes", "str bytes", "list str bytes set dict bag"

# For every value `a` of these kinds.
OF_VALUES = (
    (_ANY, "(>= (size a) 0)", "(size a)"),
    (_ANY, "(= (> (size a) 0) (has a (some a)))", "(size a)"),
    (_ANY, "(= (= (size a) 0) (= a <empty>))", "(size a)"),
    (_ANY, "(=> (has a y) (> (size a) 0))", "(has a y)"),
    ("set dict", "(=> (and (has a y) (= (size a) 1)) (= y (some a)))", "(has a y)"),
    (_SEQUENCES, "(=> (and (<= 0 i) (< i (size a))) (has a (at a i)))", "(at a i)"),
    ("bytes", "(=> (has a y) (<= 0 y 255))", "(has a y)"),
    (_TEXT, "(=> (holds a b) (or (= a b) (< (size b) (size a))))", "(holds a b)"),
    (_TEXT, "(=> (or (= a b) (= (size b) 0)) (holds a b))", "(holds a b)"),
)

# A row has the symbols, the kinds of the first operand, the number of operands, and the laws.
OF_OPERATORS: tuple[tuple[str, str, int, list[str]], ...] = (
    ("=", _ANY, 2, ["(= r (= a b))", "(>= (+ (size a) (size b)) 0)"]),  # Wakes the laws of sizes.
    ("=", "set", 2, [f"(or r {exists('y', '(distinct (has a y) (has b y))')})"]),
    ("=", "dict", 2, [f"(or r {exists('y', _DIFFER_AT_A_KEY)})"]),
    ("=", _SEQUENCES, 2, [
        "(or r (distinct (size a) (size b)) "
        f"{exists('i', '(and (<= 0 i) (< i (size a)) (distinct (at a i) (at b i)))')})"
    ]),
    ("widen", _ANY, 1, [_SAME_SIZE]),
    # Anything that can be iterated
    ("list sorted reversed .keys .copy", _ANY, 1, [_SAME_SIZE, _SAME_ITEMS]),
    ("set frozenset", _ANY, 1, [_NO_LARGER, _SAME_ITEMS]),
    ("set frozenset", "set dict", 1, [_SAME_SIZE]),
    ("enumerate", _ANY, 1, [_SAME_SIZE]),
    ("min max", _ANY, 1, ["(has a r)"]),
    ("range", "int", 1, ["(= (size r) (ite (< a 0) 0 a))", _items("(and (<= 0 x) (< x a))")]),
    ("range", "int", 2, ["(= (size r) (ite (< b a) 0 (- b a)))", _items("(and (<= a x) (< x b))")]),
    # Lists and text
    ("+", _SEQUENCES, 2, [
        "(= (size r) (+ (size a) (size b)))",
        _EITHER,
        _positions("(ite (< i (size a)) (at a i) (at b (- i (size a))))"),
    ]),
    ("+", _TEXT, 2, [
        "(and (holds r a) (holds r b))",
        every("t", "(=> (or (holds a t) (holds b t)) (holds r t))", "(holds a t)", "(holds b t)"),
    ]),
    ("+", "str", 2, ["(= (encodes r) (and (encodes a) (encodes b)))"]),
    ("*", _SEQUENCES, 2, ["(= (size r) (ite (< b 0) 0 (* b (size a))))", _FEWER_ITEMS]),
    ("[]", _SEQUENCES, 2, [f"(= r (at a {_INDEX}))"]),
    ("[:]", _SEQUENCES, 3, [
        f"(= (size r) {_SLICED})",
        "(=> (= (size r) (size a)) (= r a))",
        _FEWER_ITEMS,
        _positions(f"(at a (+ i {_START}))"),
    ]),
    ("[:]", _SEQUENCES, 4, [_NO_LARGER, _FEWER_ITEMS]),
    ("store", "list", 3, [
        _SAME_SIZE,
        every("x", "(=> (has r x) (or (has a x) (= x c)))", "(has r x)"),
        _positions(f"(ite (= i {_INDEX}) c (at a i))"),
    ]),
    ("delete", "list", 2, [
        "(= (size r) (- (size a) 1))",
        _FEWER_ITEMS,
        _positions(f"(at a (ite (< i {_INDEX}) i (+ i 1)))"),
    ]),
    ("store[:]", _SEQUENCES, 4, [f"(= (size r) (+ (size a) (size d) (- {_SLICED})))"]),
    (".count", "list", 2, ["(<= 0 r (size a))", "(= (> r 0) (has a b))"]),
    (".index", "list", 2, ["(<= 0 r)", "(< r (size a))", "(= (at a r) b)"]),
    (".startswith .endswith", _TEXT, 2, _AFFIX),
    (".find .rfind .index .rindex", _TEXT, 2, [
        "(ite (holds a b) (<= 0 r (- (size a) (size b))) (= r (- 1)))"
    ]),
    (".count", _TEXT, 2, ["(>= r 0)", "(= (> r 0) (holds a b))"]),
    (".ljust .rjust .center .zfill", _TEXT, 2, ["(= (size r) (ite (< b (size a)) (size a) b))"]),
    (".ljust .rjust .center", _TEXT, 3, ["(= (size r) (ite (< b (size a)) (size a) b))"]),
    (".strip .lstrip .rstrip", _TEXT, 1, ["(holds a r)"]),
    (".strip .lstrip .rstrip .removeprefix .removesuffix", _TEXT, 2, ["(holds a r)"]),
    (".lower .upper", _TEXT, 1, ["(>= (size r) (size a))", "(=> (= (size a) 0) (= r a))"]),
    (".isalnum .isalpha .isdigit .isdecimal .isspace .islower .isupper", _TEXT, 1, [
        "(=> r (> (size a) 0))"
    ]),
    (".split .rsplit", _TEXT, 2, ["(>= (size r) 1)", "(= (> (size r) 1) (holds a b))"]),
    (".encode", "str", 1, ["(<= (size a) (size r) (* 4 (size a)))"]),
    (".decode", "bytes", 1, ["(<= (size r) (size a) (* 4 (size r)))"]),
    (".hex", "bytes", 1, ["(= (size r) (* 2 (size a)))"]),
    ("str", "int", 1, ["(encodes r)", "(>= (size r) 1)", "(= (= (size r) 1) (<= 0 a 9))"]),
    ("bytes", "int", 1, ["(= (size r) a)"]),
    ("bytes", "list", 1, [_SAME_SIZE]),
    # Sets
    ("|", "set dict", 2, _UNION),
    ("&", "set", 2, [
        _items("(and (has a x) (has b x))", "(has a x)"),
        _NO_LARGER,
        "(<= (size r) (size b))",
    ]),
    ("^", "set", 2, [_items("(xor (has a x) (has b x))", "(has a x)", "(has b x)")]),
    ("-", "set", 2, [
        _items("(and (has a x) (not (has b x)))", "(has a x)"),
        "(<= (- (size a) (size b)) (size r) (size a))",
        "(=> (= (size b) 1) (= (size r) (- (size a) (ite (has a (some b)) 1 0))))",
    ]),
    ("<=", "set", 2, [
        f"(=> r {every('y', '(=> (has a y) (has b y))', '(has a y)')})",
        "(=> r (or (= a b) (< (size a) (size b))))",
        f"(or r {exists('y', '(and (has a y) (not (has b y)))')})",
    ]),
    # Dicts
    ("[]", "dict", 2, ["(= r (at a b))"]),
    (".get", "dict", 2, ["(= r (ite (has a b) (holding (at a b)) <none>))"]),
    (".get", "dict", 3, ["(= r (ite (has a b) (at a b) c))"]),
    ("|", "dict", 2, [_values("(ite (has b x) (at b x) (at a x))")]),
    ("store", "dict", 3, [
        "(= (size r) (+ (size a) (ite (has a b) 0 1)))",
        "(and (has r b) (= (at r b) c))",
        _items("(or (= x b) (has a x))", "(has a x)"),
        _values("(ite (= x b) c (at a x))"),
    ]),
    ("delete", "dict", 2, [
        "(= (size r) (- (size a) 1))",
        _items("(and (distinct x b) (has a x))", "(has a x)"),
        _values("(at a x)"),
    ]),
    (".values", "dict", 1, [
        _SAME_SIZE,
        every("y", "(=> (has a y) (has r (at a y)))", "(has a y)"),
        every("x", f"(=> (has r x) {exists('y', '(and (has a y) (= (at a y) x))')})", "(has r x)"),
    ]),
    (".items", "dict", 1, [
        _SAME_SIZE,
        _items("(and (has a (field0 x)) (= (at a (field0 x)) (field1 x)))"),
        every("y", "(=> (has a y) (has r (<x>tuple y (at a y))))", "(has a y)"),
    ]),
    ("dict", "list set bag", 1, [
        _NO_LARGER,
        every("x", "(=> (has r x) (has a (<y>tuple x (at r x))))", "(has r x)"),
        every("y", "(=> (has a y) (has r (field0 y)))", "(has a y)"),
    ]),
)  # fmt: skip

# For `[a]` and `{a}`. Longer displays are joined from these.
OF_A_SINGLE_ITEM = {
    "set": ["(= (size r) 1)", "(has r a)", _items("(= x a)")],
    "list": ["(= (size r) 1)", "(= (at r 0) a)", _items("(= x a)")],
}

# More laws, for where the items are numbers.
OF_NUMBERS = {
    "min": [every("y", "(=> (has a y) (<= r y))", "(has a y)")],
    "max": [every("y", "(=> (has a y) (>= r y))", "(has a y)")],
    "sum": [
        f"(=> (< r 0) {exists('y', '(and (has a y) (< y 0))')})",
        f"(=> (> r 0) {exists('y', '(and (has a y) (> y 0))')})",
    ],
}

# Exactly where a partial operator is defined. Nothing is known of that for the others.
DOMAINS = (
    ("[] delete", _SEQUENCES, 2, _IN_RANGE),
    ("store", "list", 3, _IN_RANGE),
    ("[] delete", "dict", 2, "(has a b)"),
    ("min max", _ANY, 1, "(> (size a) 0)"),
    ("min:key max:key", "list", 1, "(> (size a) 0)"),
    (".index", "list", 2, "(has a b)"),
    (".index .rindex", _TEXT, 2, "(holds a b)"),
    (".split .rsplit", _TEXT, 2, "(> (size b) 0)"),
    (".encode", "str", 1, "(encodes a)"),
)
