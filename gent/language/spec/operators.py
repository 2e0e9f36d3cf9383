"""The table of built-in operators, functions and methods. Each is defined here and nowhere else.

A row has the symbols, their sorts, and the Python that computes them on the model's values.

In the sorts, `T`, `K` and `V` stand for any sort, `N` for int or real, `O` for a sort whose values
are ordered, and `S` for str or bytes. `each[T]` is anything that can be iterated, and `ordered[T]`
the same with an order. `-->?` marks an operator that is undefined where Python would raise. The
first row that fits applies.

In the Python, `{0}` is the first operand and `{name}` the symbol. The helpers are those of
gent/engine/model/values.py. A list is a tuple there, and a set a frozenset.

The checker has these forms of its own: the connectives, `when`, `=`, `!=`, the displays, a
tuple's index and slice, and comprehensions.
"""

_METHOD = "{0}{name}({rest})"
_PARTIAL_METHOD = "defined({0}{name}, {rest})"
_LISTING_METHOD = "tuple(defined({0}{name}, {rest}))"
_FUNCTION = "{name}({all})"
_PARTIAL_FUNCTION = "defined({name}, {all})"
_INFIX = "{0} {name} {1}"
_BOUNDS = "optional[int], optional[int]"
_TESTS = ".isalnum .isalpha .isascii .isdigit .islower .isspace .istitle .isupper"

ROWS = (
    # Numbers
    ("+ -", "N, N --> N", _INFIX),
    ("*", "int, int --> int", "multiply({all})"),
    ("*", "real, real --> real", "bounded({0} * {1})"),
    ("/", "int, int -->? int", "divide({all})[0]"),
    ("/", "real, real -->? real", "ratio({all})"),
    ("%", "int, int -->? int", "divide({all})[1]"),
    ("%", "real, real -->? real", "remainder({all})"),
    ("divmod", "int, int -->? tuple[int, int]", "divide({all})"),
    ("**", "int, int -->? int", "whole_power({all})"),
    ("**", "real, int -->? real", "power({all})"),
    ("negate", "N --> N", "-{0}"),
    ("abs", "N --> N", _FUNCTION),
    ("floor ceil round int", "N --> int", _FUNCTION),
    ("round", "int, int --> int", "round_to({all})"),
    ("round", "real, int --> real", "round_to({all})"),
    ("sqrt", "real -->? real", "square_root({all})"),
    ("int", "bool --> int", _FUNCTION),
    ("real float", "real --> real", "{0}"),
    ("| & ^", "int, int --> int", _INFIX),
    ("| & ^", "bool, bool --> bool", _INFIX),
    ("<<", "int, int -->? int", "{0} * whole_power(2, {1})"),
    (">>", "int, int -->? int", "{0} // whole_power(2, {1})"),
    (".bit_length", "int --> int", _METHOD),
    # Order
    ("< <= > >=", "O, O --> bool", _INFIX),
    ("< <= > >=", "set[T], set[T] --> bool", _INFIX),
    ("min max", "O, O --> O", _FUNCTION),
    ("min max", "each[O] -->? O", _PARTIAL_FUNCTION),
    ("sorted", "each[O] --> list[O]", "tuple(sorted({0}))"),
    # With `key=`. The items are pairs of a key and an item, and `sorted` is also given `reverse`.
    ("min:key", "ordered[tuple[O, T]] -->? T", "first_by_key(min, {all})"),
    ("max:key", "ordered[tuple[O, T]] -->? T", "first_by_key(max, {all})"),
    ("sorted:key", "ordered[tuple[O, T]], bool --> list[T]", "by_key({all})"),
    ("min:key", "each[tuple[O, T]] -->? T", "only_by_key(min, {all})"),
    ("max:key", "each[tuple[O, T]] -->? T", "only_by_key(max, {all})"),
    ("sorted:key", "each[tuple[O, T]], bool -->? list[T]", "untied_by_key({all})"),
    # Anything that can be iterated
    ("len", "each[T] --> int", _FUNCTION),
    ("in", "S, S --> bool", _INFIX),
    ("in", "int, bytes -->? bool", "defined({1}.count, {0}) > 0"),
    ("in", "T, each[T] --> bool", _INFIX),
    ("sum", "each[N] --> N", _FUNCTION),
    ("sum", "each[bool] --> int", _FUNCTION),
    ("all any", "each[bool] --> bool", _FUNCTION),
    ("list", "ordered[T] --> list[T]", "tuple({0})"),
    ("set frozenset", "each[T] --> set[T]", "frozenset({0})"),
    ("dict", "dict[K, V] --> dict[K, V]", "{0}"),
    ("dict", "ordered[tuple[K, V]] --> dict[K, V]", "FrozenDict({0})"),
    ("dict", "each[tuple[K, V]] -->? dict[K, V]", "unambiguous({0})"),
    ("reversed", "ordered[T] --> list[T]", "tuple(reversed({0}))"),
    ("enumerate", "ordered[T] --> list[tuple[int, T]]", "tuple(enumerate({all}))"),
    ("enumerate", "ordered[T], int --> list[tuple[int, T]]", "tuple(enumerate({all}))"),
    ("zip", "ordered[K], ordered[V] --> list[tuple[K, V]]", "tuple(zip({all}))"),
    ("range", "int --> list[int]", "counting({all})"),
    ("range", "int, int --> list[int]", "counting({all})"),
    ("range", "int, int, int -->? list[int]", "counting({all})"),
    # Lists. `store` and `delete` are the value after `X[K] := T` and `del X[K]`.
    ("+", "list[T], list[T] --> list[T]", "short({0} + {1})"),
    ("*", "list[T], int --> list[T]", "repeated({all})"),
    ("*", "int, list[T] --> list[T]", "repeated({1}, {0})"),
    ("[]", "list[T], int -->? T", "item({all})"),
    ("[:]", f"list[T], {_BOUNDS} --> list[T]", "sliced({all})"),
    ("[:]", f"list[T], {_BOUNDS}, int -->? list[T]", "sliced({all})"),
    (".count", "list[T], T --> int", _METHOD),
    (".index", "list[T], T -->? int", _PARTIAL_METHOD),
    (".index", "list[T], T, int -->? int", _PARTIAL_METHOD),
    (".index", "list[T], T, int, int -->? int", _PARTIAL_METHOD),
    (".copy", "list[T] --> list[T]", "{0}"),
    ("store", "list[T], int, T -->? list[T]", "replaced({all})"),
    ("delete", "list[T], int -->? list[T]", "replaced({all})"),
    ("store[:]", f"list[T], {_BOUNDS}, list[T] --> list[T]", "spliced({all})"),
    ("store[:]", f"bytes, {_BOUNDS}, bytes --> bytes", "spliced({all})"),
    # Sets
    ("| & ^ -", "set[T], set[T] --> set[T]", _INFIX),
    (".union .intersection .difference", "set[T], each[T] --> set[T]", _METHOD),
    (".symmetric_difference", "set[T], each[T] --> set[T]", _METHOD),
    (".issubset .issuperset .isdisjoint", "set[T], each[T] --> bool", _METHOD),
    (".copy", "set[T] --> set[T]", "{0}"),
    # Dicts
    ("[]", "dict[K, V], K -->? V", "item({all})"),
    ("|", "dict[K, V], dict[K, V] --> dict[K, V]", "FrozenDict({0} | {1})"),
    (".get", "dict[K, V], K --> optional[V]", "{0}.get({1}, NOTHING)"),
    (".get", "dict[K, V], K, V --> V", _METHOD),
    (".keys", "dict[K, V] --> set[K]", "frozenset({0})"),
    (".values", "dict[K, V] --> bag[V]", "tuple({0}.values())"),
    (".items", "dict[K, V] --> set[tuple[K, V]]", "frozenset({0}.items())"),
    (".copy", "dict[K, V] --> dict[K, V]", "{0}"),
    ("store", "dict[K, V], K, V --> dict[K, V]", "stored({all})"),
    ("delete", "dict[K, V], K -->? dict[K, V]", "without({all})"),
    # Text
    ("+", "S, S --> S", "short({0} + {1})"),
    ("*", "S, int --> S", "repeated({all})"),
    ("*", "int, S --> S", "repeated({1}, {0})"),
    ("[]", "str, int -->? str", "item({all})"),
    ("[]", "bytes, int -->? int", "item({all})"),
    ("[:]", f"S, {_BOUNDS} --> S", "sliced({all})"),
    ("[:]", f"S, {_BOUNDS}, int -->? S", "sliced({all})"),
    (".startswith .endswith", "S, S --> bool", _METHOD),
    (".startswith .endswith", "S, tuple[S, S] --> bool", _METHOD),
    (".startswith .endswith", "S, S, int --> bool", _METHOD),
    (".find .rfind .count", "S, S --> int", _METHOD),
    (".find .rfind .count", "S, S, int --> int", _METHOD),
    (".find .rfind .count", "S, S, int, int --> int", _METHOD),
    (".index .rindex", "S, S -->? int", _PARTIAL_METHOD),
    (".index .rindex", "S, S, int -->? int", _PARTIAL_METHOD),
    (".index .rindex", "S, S, int, int -->? int", _PARTIAL_METHOD),
    (".find .rfind .count .index .rindex", "bytes, int -->? int", _PARTIAL_METHOD),
    (".find .rfind .count .index .rindex", "bytes, int, int -->? int", _PARTIAL_METHOD),
    (".lower .upper .title .capitalize .swapcase .strip .lstrip .rstrip", "S --> S", _METHOD),
    (".casefold", "str --> str", _METHOD),
    (".strip .lstrip .rstrip .removeprefix .removesuffix", "S, S --> S", _METHOD),
    (".replace", "S, S, S --> S", f"short({_METHOD})"),
    (".replace", "S, S, S, int --> S", f"short({_METHOD})"),
    (".ljust .rjust .center .zfill", "S, int --> S", "{0}{name}(length({1}))"),
    (".ljust .rjust .center", "S, int, S -->? S", "defined({0}{name}, length({1}), {2})"),
    (".split .rsplit .splitlines", "S --> list[S]", f"tuple({_METHOD})"),
    (".splitlines", "S, bool --> list[S]", f"tuple({_METHOD})"),
    (".split .rsplit", "S, S -->? list[S]", _LISTING_METHOD),
    (".split .rsplit", "S, S, int -->? list[S]", _LISTING_METHOD),
    (".partition .rpartition", "S, S -->? tuple[S, S, S]", _PARTIAL_METHOD),
    (".join", "S, ordered[S] --> S", f"short({_METHOD})"),
    (_TESTS, "S --> bool", _METHOD),
    (".isdecimal .isidentifier .isnumeric .isprintable", "str --> bool", _METHOD),
    (".encode", "str -->? bytes", _PARTIAL_METHOD),
    (".encode", "str, str -->? bytes", _PARTIAL_METHOD),
    (".decode", "bytes -->? str", _PARTIAL_METHOD),
    (".decode", "bytes, str -->? str", _PARTIAL_METHOD),
    (".hex", "bytes --> str", _METHOD),
    ("ord", "S -->? int", _PARTIAL_FUNCTION),
    ("chr", "int -->? str", _PARTIAL_FUNCTION),
    ("int", "S -->? int", _PARTIAL_FUNCTION),
    ("int", "S, int -->? int", _PARTIAL_FUNCTION),
    ("str", "int --> str", _FUNCTION),
    ("str", "str --> str", "{0}"),
    ("bytes", "int -->? bytes", "defined(bytes, length({0}))"),
    ("bytes", "ordered[int] -->? bytes", _PARTIAL_FUNCTION),
)
