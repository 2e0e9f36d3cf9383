"""Formulas and their monitors, with no class."""

from itertools import product
from random import Random

import pytest

from gent import api
from gent.analysis.states.drawing import Edge
from gent.analysis.temporal.drawing import monitor_graphs
from gent.analysis.temporal.monitor import BROKEN
from gent.analysis.temporal.properties import read_properties
from gent.common.errors import GentError, Source
from gent.language.spec.checker import load

SPEC = """
specification Door[Key]
  sorts Door
  constructors
    make: --> Door;
    a, b, c: Door -->? Door;
    turn: Door Key -->? Door;
    dial: Door int -->? Door;
  others
    p: Door;
    fits: Door Key;
  properties
    K, L: Key; N: int;
    {};
end specification
"""
EVENTS = list(product("abc", (False, True)))  # An operation, and `p` after it.
TRACES = [trace for length in range(4) for trace in product(EVENTS, repeat=length)]


def spec_of(text):
    return load(Source("door.congu", SPEC.format(text)))


def property_of(text):
    return read_properties(spec_of(text)).properties[0]


def state_after(formula, trace):
    state, atoms = 0, formula.alphabet.events + formula.alphabet.predicates
    for event in trace:
        letter = tuple(atom for atom in atoms if is_true(atom.text, event))
        if (state := formula.monitor.moves[state][letter]) == BROKEN:
            break
    return state


def is_true(atom, event):
    return event[1] if atom == "p" else event[0] == atom


def holds(formula, trace):
    """The logic, read straight from its definition."""
    rests = [trace[at:] for at in range(len(trace))]
    match formula:
        case str():
            return bool(trace) and is_true(formula, trace[0])
        case "not", f:
            return not holds(f, trace)
        case "next", f:
            return len(trace) > 1 and holds(f, trace[1:])
        case "always", f:
            return all(holds(f, rest) for rest in rests)
        case "eventually", f:
            return any(holds(f, rest) for rest in rests)
        case f, "and", g:
            return holds(f, trace) and holds(g, trace)
        case f, "or", g:
            return holds(f, trace) or holds(g, trace)
        case f, "implies", g:
            return not holds(f, trace) or holds(g, trace)
        case f, "until", g:
            return any(
                holds(g, rest) and all(holds(f, earlier) for earlier in rests[:at])
                for at, rest in enumerate(rests)
            )
        case f, "unless", g:
            return holds((f, "until", g), trace) or holds(("always", f), trace)


def matches(expression, trace):
    cuts = [(trace[:at], trace[at:]) for at in range(len(trace) + 1)]
    match expression:
        case str():
            return len(trace) == 1 and (expression == "any" or is_true(expression, trace[0]))
        case "~", e:
            return not matches(e, trace)
        case e, "?":
            return not trace or matches(e, trace)
        case e, "*":
            return not trace or any(matches(e, x) and matches(expression, y) for x, y in cuts[1:])
        case e, "+":
            return matches((e, "", (e, "*")), trace)
        case e, "|", f:
            return matches(e, trace) or matches(f, trace)
        case e, "&", f:
            return matches(e, trace) and matches(f, trace)
        case e, "", f:
            return any(matches(e, x) and matches(f, y) for x, y in cuts)


def random_tree(random, atoms, shapes, depth):
    if not depth or random.random() < 0.15:
        return random.choice(atoms)
    shape = random.choice(shapes)
    return tuple(random_tree(random, atoms, shapes, depth - 1) if e is ... else e for e in shape)


def written(tree):
    return tree if isinstance(tree, str) else f"({' '.join(map(written, tree))})"


def assert_agrees(text, satisfies, random):
    longer = [tuple(random.choices(EVENTS, k=random.randrange(4, 7))) for _ in range(20)]
    try:
        formula = property_of(text)
    except GentError as problem:
        assert "no trace satisfies" in str(problem)
        assert not any(map(satisfies, TRACES + longer)), text
        return
    for trace in TRACES + longer:
        state = state_after(formula, trace)
        assert (state in formula.monitor.satisfied) == satisfies(trace), (text, trace)
    # Every state but BROKEN has a continuation that satisfies the formula.
    hopeful, moves = set(formula.monitor.satisfied), formula.monitor.moves
    for _ in moves:
        hopeful |= {state for state, row in enumerate(moves) if hopeful & set(row.values())}
    assert len(hopeful) == len(moves), text


def test_ltl_monitors_agree_with_the_semantics():
    random = Random(1)
    shapes = [(word, ...) for word in ("not", "next", "always", "eventually")]
    shapes += [(..., word, ...) for word in ("and", "or", "implies", "until", "unless")]
    for _ in range(80):
        tree = random_tree(random, "abp", shapes, 3)
        assert_agrees(written(tree), lambda trace, tree=tree: holds(tree, trace), random)


def test_regex_monitors_agree_with_the_semantics():
    random = Random(2)
    shapes = [("~", ...), *((..., each) for each in "*+?")]
    shapes += [(..., each, ...) for each in ("|", "&", "", "")]
    for _ in range(60):
        tree = random_tree(random, ["a", "a", "b", "b", "p", "any"], shapes, 3)
        words = set(written(tree).replace("(", " ").replace(")", " ").split())
        seen = "abc" if words & {"any", "~"} else words & {"a", "b"} or "abc"

        def satisfies(trace, tree=tree, seen=seen):
            return matches(tree, tuple(event for event in trace if event[0] in seen))

        assert_agrees(f"matches {written(tree)}", satisfies, random)


@pytest.mark.parametrize(
    ("bare", "bracketed"),
    [
        ("not a unless b", "(not a) unless b"),
        ("p implies a implies next b", "p implies (a implies (next b))"),
        ("a until b until c", "a until (b until c)"),
        ("a or b and p until c", "a or (b and (p until c))"),
        ("always a or b", "(always a) or b"),
        ("matches a b | b c & b any", "matches (a b) | ((b c) & (b any))"),
        ("matches ~a* b", "matches (~(a*)) b"),
        ("matches a (b) /* ; */ c()", "matches a b c"),
        ("always (a implies true) and not false", "true"),
    ],
)
def test_precedence(bare, bracketed):
    one, other = property_of(bare), property_of(bracketed)
    for trace in TRACES:
        assert state_after(one, trace) == state_after(other, trace)


@pytest.mark.parametrize(
    ("text", "culprit", "words"),
    [
        ("not turm unless a", "turm", "Did you mean `turn`?"),
        ("alwys a", "a", "Did you mean `always`?"),
        ("alwys (a implies b)", "implies", "Did you mean `always`?"),
        ("a untill b", "untill", "Did you mean `until`?"),
        ("a => b", "=>", "Write `implies`"),
        ("a b*", "b", "starts with `matches`"),
        ("matches a until b", "until", "has no meaning here"),
        ("always (a", "", "Expected `)`"),
        ("not a unless make", "make", "is a creator"),
        ("always turn(M)", "M", "Declare it: `M: Key;`"),
        ("always turn(N)", "N", "has the sort `int`, not `Key`"),
        ("always turn(3)", "3", "this is a number"),
        ("always turn(K, L)", "turn(K, L)", "has 1 argument besides the object"),
        ("always fits", "fits", "needs its arguments"),
        ("a and b", "a and b", "no trace satisfies"),
        ("[x] a; [x] b", "b", "already names the property"),
        ("not " * 200 + "a", None, "nested more than"),
        ("matches any* a" + " any" * 12, None, "more than 300 states"),
        ("matches any* (a" + " any" * 40 + ")", None, "more than 300 states"),
        ("matches " + "a | " * 600 + "a", None, "more than 500 parts"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_mistake_is_located_and_explained(text, culprit, words):
    with pytest.raises(GentError) as caught:
        property_of(text)
    assert words in str(caught.value)
    assert str(caught.value).startswith("door.congu:14:")
    assert culprit in (None, caught.value.problems[0].span.text)


def test_blame_falls_on_the_part_that_breaks():
    monitor = property_of("always (a implies not p and next (b or c)) and not b").monitor
    assert set(monitor.blame.values()) >= {"`not p`", "`b or c`", "`not b`"}


def test_two_variables_may_be_equal_or_differ():
    labels = {edge.label for edge in monitor_graphs(spec_of("turn(K) or not turn(L)"))[0].edges}
    assert any("turn(K) & turn(L)" in label for label in labels)
    assert "turn(L)" in labels


def test_a_monitor_is_drawn():
    (graph,) = monitor_graphs(spec_of("[first] not a unless b"))
    assert graph.nodes == ["s0", "s1", "fail"]
    assert {Edge(None, "", "s0"), Edge("s0", "a", "fail"), Edge("s0", "b", "s1")} < set(graph.edges)


def test_each_transition_is_a_goal(tmp_path):
    path = tmp_path / "door.congu"
    path.write_text(SPEC.format("[first] not a unless b; [never] always not c"))
    listed = [goal for goal in api.goals(path) if goal.kind == "temporal"]
    goals = {goal.id: goal for goal in listed}
    assert len(goals) == len(listed) == 15
    assert goals["first.s0.a.fail"].formula == "s0 --a--> fail"
    assert goals["first.s1.a.s1"].witness == {"trace": "b a"}
    assert goals["first.s0.c.s0"].status == "impossible"
    assert "[never]" in str(goals["first.s0.c.s0"].proof)
