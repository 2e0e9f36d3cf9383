"""Terms on values mean what Python's do."""

import math
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gent.analysis.model.algebra import Algebra
from gent.analysis.model.evaluator import Evaluator, Missing
from gent.common.errors import GentError, Source
from gent.engine.model import NOTHING, FrozenDict, ratio, real, round_to, square_root
from gent.engine.sorts.rounding import every_way
from gent.language.spec.checker import load
from gent.language.spec.model import Var
from gent.language.spec.rules import read_rules
from gent.language.spec.show import show
from gent.language.spec.sorts import INT
from gent.language.spec.terms import free_subterms, substitute, variables

VARIABLES = (
    "I, J: int; R: real; S, T: str; B: bytes; L, M: list[int]; U, W: set[int]; "
    "D: dict[str, int]; P: tuple[int, str]; O: optional[int];"
)
# Each reads the same in both languages. A pair has ConGu's spelling, then Python's.
SHORT = r"""
I+J*2-1; -I%3; I%J; I**2; -I**2; 2**abs(I); I&J|1^2; I<<2; I>>J; divmod(I,J);
R*2+I; R%2; abs(R); floor(R); ceil(R); round(R); int(R); min(I,R,2); R**2;
L+M; L*I; L[I]; L[I:J]; L[:I]; L[I:]; L[::J]; L[::-1]; L<M; I in L; len(L);
sorted(L); sum(L); min(L); max(U); L.index(I); L.count(I); list(reversed(L));
U|W; U&W; U^W; U-W; U<=W; not U<W; U.union(L); U.isdisjoint(W); set(L); {I,J};
D[S]; D.get(S); D.get(S,0); D|{S:I}; sorted(D.items()); sum(D.values()); S in D;
S+T; S*I; S[I]; S in T; S.startswith(T); S.split(T); S.find(T); S.upper();
S.join([T,T]); S.partition(T); S.encode(); int(S); str(I); ord(S); S.strip();
B[I]; B[I:J]; I in B; B.decode(); bytes(L); B.ljust(I,b'\0'); B+b'\n';
P[0]; P[-1]; (I,S)<P; I in (1,2); O+1; [O,I]; 'a//b'; I not in U
"""
TERMS = [
    *map(str.strip, SHORT.split(";")),
    "list(range(I,J))",
    "list(enumerate(S))",
    "list(zip(L,S))",
    "[X+Y for X in L if X>0 for Y in M if Y!=X]",
    "[I for I in range(I)]",
    "{K:V+1 for (K,V) in D.items() if V>0}",
    "{X%2 for X in U}",
    "{K:{} for K in D}|{S:{I:I}}",
    "dict(zip(S,L))",
    "all(X>I for X in U)",
    "any(M[X]>0 for X in L)",
    "sum(X>0 for X in L)",
    "min(L,default=None)",
    ("sorted(U,reverse=true)", "sorted(U,reverse=True)"),
    "round(R,I)",
    "round(I*15,-1)",
    "max(L,key=abs)",
    "min(I,J,-1,key=lambda X:X%2)",
    "min(L,key=lambda X:X%2,default=I)",
    "sorted(L,key=lambda X:X%2,reverse=(I>0))",
    "sorted(D,key=lambda K:(-D[K],K))",
    ("sqrt(R*R)", "abs(R)"),
    ("math.floor((I*I)**0.5)", "abs(I)"),
    ("I/J", "I//J"),
    ("R/I", "R/I"),
    ("R+I/2", "R+I//2"),
    ("O=I", "O==I"),
    ("L=[]", "L==[]"),
    ("D={}", "D=={}"),
    ("I when I>J else None", "I if I>J else None"),
    ("I>0 and J=1 when I>1 else 2", "I>0 and J==(1 if I>1 else 2)"),
]
SPELLINGS = [each if isinstance(each, tuple) else (each, each) for each in TERMS]


def checked(*terms):
    axioms = "".join(f"({term}) = ({term});" for term in terms)
    spec = load(Source("v.congu", f"specification axioms {VARIABLES} {axioms} end specification"))
    return spec, [axiom.formula.operands[0] for axiom in spec.axioms]


def frozen(value):
    if isinstance(value, dict):
        return FrozenDict({key: frozen(each) for key, each in value.items()})
    if isinstance(value, list | tuple):
        return tuple(map(frozen, value))
    return NOTHING if value is None else frozenset(value) if isinstance(value, set) else value


@pytest.fixture(scope="module")
def evaluated():
    spec, terms = checked(*(congu for congu, _ in SPELLINGS))
    return Evaluator(spec, read_rules(spec), Algebra()), terms


numbers, texts = st.integers(-3, 4), st.text("ab1 é", max_size=3)
values = st.fixed_dictionaries(
    {"R": st.fractions(-3, 3, max_denominator=4), "B": st.binary(max_size=3)}
    | {"D": st.dictionaries(texts, numbers, max_size=3), "P": st.tuples(numbers, texts)}
    | {"O": st.none() | numbers}
    | dict.fromkeys("IJ", numbers)
    | dict.fromkeys("ST", texts)
    | dict.fromkeys("LM", st.lists(numbers, max_size=4))
    | dict.fromkeys("UW", st.sets(numbers, max_size=4))
)


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(values)
def test_a_term_has_pythons_value_or_is_undefined_where_python_raises(evaluated, values):
    evaluator, terms = evaluated
    for term, (_, python) in zip(terms, SPELLINGS, strict=True):
        try:
            expected = frozen(eval(python, {"floor": math.floor, "ceil": math.ceil, **values}))
        except (ArithmeticError, LookupError, TypeError, ValueError):
            expected = Missing.UNDEFINED
        given = {each: frozen(values[each.name]) for each in variables(term)}
        assert evaluator.value(term, given) == expected, python


def test_a_printed_term_reads_back_as_itself(evaluated):
    _, terms = evaluated
    assert checked(*map(show, terms))[1] == terms


@pytest.mark.parametrize("term", ["list(U)", "[X for X in D]", "D.values()", "S.join(D)", "U[0]"])
def test_no_list_is_made_from_what_has_no_order(term):
    with pytest.raises(GentError, match="have no order"):
        checked(term)


def test_a_bound_variable_is_not_free_and_captures_nothing():
    _, (term, other) = checked("[J + I for J in L]", "J")
    assert [each.name for each in variables(term)] == ["L", "I"]
    assert [show(each) for each in free_subterms(term)] == [show(term), "L", "true", "I"]
    replaced = substitute(term, {Var("I", INT): other})
    assert [each.name for each in variables(replaced)] == ["L", "J"]


def test_a_comparison_that_rounding_could_turn_goes_both_ways():
    assert set(every_way(lambda: real(1, 10) * 10 >= 1)) == {True, False}
    assert every_way(lambda: real(1, 10) * 11 >= 1) == [True]
    assert every_way(lambda: Fraction(1, 4) * 4 >= 1) == [True]


def test_only_a_tie_that_floats_could_miss_is_rounded_both_ways():
    assert set(every_way(lambda: round(ratio(23, 40) * 100))) == {57, 58}
    assert set(every_way(lambda: round_to(real(2675, 1000), 2) * 100)) == {267, 268}
    assert every_way(lambda: round(ratio(1, 8) * 100)) == [12]
    assert every_way(lambda: round(ratio(2, 3) * 100)) == [67]
    assert every_way(lambda: math.floor(ratio(0, 3) * 100)) == [0]
    assert every_way(lambda: math.floor(square_root(9))) == [3]


@pytest.mark.parametrize(
    ("term", "value"),
    [
        ("round(real(23) / 40 * 100)", Missing.OPEN),
        ("floor(real(29) / 100 * 100)", Missing.OPEN),
        ("1.0 % 0.1", Missing.OPEN),
        ("round(real(15) / 6)", 2),
        ("max({1, -1}, key=abs)", Missing.UNDEFINED),
        ("sorted({1, -1, 2}, key=abs)", Missing.UNDEFINED),
        ("max({1, -1, 2}, key=abs)", 2),
        ("sqrt(-1)", Missing.UNDEFINED),
    ],
)
def test_an_axiom_demands_no_value_that_rounding_or_a_sets_order_could_turn(term, value):
    spec, (checked_term,) = checked(term)
    assert Evaluator(spec, read_rules(spec), Algebra()).value(checked_term, {}) == value
