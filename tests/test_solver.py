"""Whatever z3 is told about values is true of the model's."""

from fractions import Fraction

import pytest

from gent.analysis.model.algebra import Algebra
from gent.analysis.model.evaluator import Evaluator, Missing
from gent.analysis.model.samples import Samples
from gent.analysis.solver import laws
from gent.analysis.solver.prover import Prover
from gent.analysis.solver.session import Session
from gent.common.errors import Source
from gent.engine.sorts import NOTHING
from gent.language.spec.checker import load
from gent.language.spec.model import Const, Prim
from gent.language.spec.rules import read_rules
from gent.language.spec.sorts import INT, compound
from gent.language.spec.terms import equal, subterms, variables

VARIABLES = (
    "I, J: int; R: real; S, T: str; B, C: bytes; L, M: list[int]; U, W: set[int]; "
    "D, E: dict[int, int]; P: tuple[int, str]; O: optional[int]; Q: list[tuple[int, int]];"
)
TERMS = r"""
R*2+I; R%2; R/I; floor(R); ceil(R); int(R); round(R); min(I,R); I/J; I%J; I**2; I&J;
L+M; L*I; L[I]; L[I:J]; L[:I]; L[I:]; L[::J]; L<M; I in L; L=M; [I,J,I]; [R]+L; L.copy();
sorted(L); sum(L); min(L); max(U); L.index(I); L.count(I); list(reversed(L)); list(enumerate(L));
U|W; U&W; U^W; U-W; U<=W; U<W; U>=W; U=W; U|{I}; U-{I}; set(L); frozenset(U); {I,J}; set(D);
D[I]; D.get(I); D.get(I,J); D|E; D|{I:J}; D=E; D.items(); D.keys(); sorted(D.values()); dict(Q);
S+T; S*I; S[I]; S[I:J]; S in T; S<T; S>=T; S=T; S.startswith(T); S.endswith(T); S.split(T);
S.rsplit(T); S.find(T); S.rfind(T); S.index(T); S.rindex(T); S.count(T); S.upper(); S.lower();
S.strip(); S.lstrip(); S.rstrip(T); S.removeprefix(T); S.removesuffix(T); S.encode(); str(I);
S.ljust(I); S.rjust(I); S.center(I,T); S.zfill(I); S.isalnum(); S.isalpha(); S.isdigit();
S.isdecimal(); S.isspace(); S.islower(); S.isupper(); S.startswith((T,'a')); (S+T).encode();
B[I]; B[I:]; I in B; B.find(I); B.decode(); B.hex(); bytes(L); bytes(I); B+C; B in C; sum(B);
P[0]; P[-1]; (I,S)=P; I in (1,2); O+1; [O,I]; O=I; range(I); range(I,J); sum((I,J));
[X for X in L if X>I]; [X+1 for X in L]; {X%2 for X in U}; [M[X] for X in L if X!=0];
{K:V+1 for (K,V) in D.items() if V>0}; [X+Y for X in L for Y in M]; [Y for (X,Y) in Q if X=I];
all(X>I for X in U); any(M[X]>0 for X in L); any(M[X]>0 for X in U if L[X]>0); [X for X in S];
all(X<=Y for X in L for Y in M); [X for X in (I,J)]; all(any(X=Y for Y in W) for X in U);
round(R,1); sqrt(R); min(L,key=abs); max(L,key=abs); max(U,key=abs); sorted(U,key=abs)
""".split(";")
UPDATES = "L[I] := J; del L[I]; L[I:J] := M; B[I:J] := C; D[I] := J; del D[I]".split(";")


@pytest.fixture(scope="module")
def values():
    """A model and a prover, and a term for each operator that has a law."""
    axioms = "".join(f"({term}) = ({term});" for term in TERMS)
    entries = "".join(
        f"u{at}(I: int, J: int, M: list[int], C: bytes) do {each};"
        for at, each in enumerate(UPDATES)
    )
    text = (
        "specification V state L: list[int]; B: bytes; D: dict[int, int]; operations "
        f"new make(X: list[int], Y: bytes, Z: dict[int, int]) do L := X, B := Y, D := Z; {entries}"
        "end specification"
    )
    machine = load(Source("m.congu", text))
    spec = load(Source("v.congu", f"specification axioms {VARIABLES} {axioms} end specification"))
    terms = [axiom.formula.operands[0] for axiom in spec.axioms]
    free = {each.name: each for each in variables(*terms)}
    for entry in list(machine.entries.values())[1:]:
        ((variable, update),) = entry.cases[0].updates.items()
        terms.append(update._replace(operands=(free[variable.name], *update.operands[1:])))
    return Samples(Evaluator(spec, read_rules(spec), Algebra())), terms


def written(value, sort):
    if sort.kind == "optional":
        held = () if value is NOTHING else (written(value, sort.parts[0]),)
        return Prim("widen" if held else "None", held, sort)
    if sort.kind == "tuple":
        return Prim("(,)", tuple(map(written, value, sort.parts)), sort)
    if sort.kind == "dict":
        pair = compound("tuple", *sort.parts)
        return Prim("{:}", tuple(written(each, pair) for each in value.items()), sort)
    if sort.parts:
        items = tuple(written(each, sort.parts[0]) for each in value)
        return Prim("[,]" if sort.kind == "list" else "{,}", items, sort)
    return Const(Fraction(value) if sort.kind == "real" else value, sort)


def facts(evaluator, term, given):
    """Literals that are true of a term: its value, and what the laws can see of that."""
    value = evaluator.value(term, given)
    if value is Missing.UNDEFINED:
        return [(equal(term, term), False)]
    known = [equal(term, written(value, term.sort))]
    if term.sort.kind in ("list", "set", "dict", "str", "bytes"):
        known.append(equal(Prim("len", (term,), INT), Const(len(value), INT)))
    return [(each, True) for each in known]


def test_every_operator_with_a_law_is_tried(values):
    tried = {part.symbol for term in values[1] for part in subterms(term) if isinstance(part, Prim)}
    stated = {symbol for row in (*laws.OF_OPERATORS, *laws.DOMAINS) for symbol in row[0].split()}
    assert stated <= tried


def test_z3_never_rules_out_what_the_model_computes(values):
    samples, terms = values
    evaluator, prover = samples.evaluator, Prover(samples.spec, Session())
    for term in terms:
        free = variables(term)
        drawn = samples.scattered([each.sort for each in free], str(len(free)))
        for _, instance in zip(range(2), drawn, strict=False):
            given = dict(zip(free, instance, strict=True))
            literals = [(equal(v, written(value, v.sort)), True) for v, value in given.items()]
            literals += facts(evaluator, term, given)
            assert prover.impossible(tuple(literals)) is None, (term, given)


@pytest.mark.parametrize(
    "claim",
    [
        "len(U | {I}) = len(U) + 1 if I not in U",
        "len(L[1:]) = len(L) - 1 if len(L) > 0",
        "(L + [I])[-1] = I",
        "(D | {I: J})[I] = J",
        "U - W <= U",
        "U | W = W | U",
        "len([X for X in L if X != I]) < len(L) if I in L",
        "all(X > 0 for X in U - W) if all(X > 0 for X in U)",
        "len(T) <= len(S) if S.startswith(T)",
        "max(L) >= I if I in L",
        "floor(R) <= R and R <= ceil(R)",
    ],
)
def test_z3_proves_plain_facts_about_values(claim):
    spec = load(Source("v.congu", f"specification axioms {VARIABLES} {claim}; end specification"))
    (axiom,) = spec.axioms
    prover = Prover(load(Source("e.congu", "specification end specification")), Session())
    assert prover.impossible(((axiom.formula, False),)) == ()
