"""Goals, proofs, errors and charts for specs with values and for state specs."""

import os
import subprocess
import sys
from fractions import Fraction
from functools import cache
from pathlib import Path

import pytest

from gent.analysis.analyse import analyse
from gent.analysis.listing import list_goals
from gent.analysis.model.histories import replay, steps
from gent.analysis.review import review
from gent.analysis.states.chart import charts
from gent.analysis.states.describe import Description
from gent.common.errors import GentError, Source
from gent.language.spec.checker import load

FOLDER = Path(__file__).parent / "state_specs"
NAMES = sorted(each.stem for each in FOLDER.glob("*.congu"))


@cache
def example(name):
    return analyse(load(FOLDER / f"{name}.congu"))


def analysed(body, name="S"):
    return analyse(load(Source("spec.congu", f"specification {name} {body} end specification")))


def goals(analysis):
    return {goal.formula: goal for goal in list_goals(analysis)}


def failure(body):
    with pytest.raises(GentError) as raised:
        analysed(body)
    (problem,) = raised.value.problems
    return f"{problem.message}\n{problem.hint}"


@pytest.mark.parametrize("name", NAMES)
def test_every_goal_of_a_natural_spec_is_decided(name):
    listed = list_goals(example(name))
    assert [each.formula for each in listed if each.status == "undecided"] == []
    assert review(example(name)) == []


@pytest.mark.parametrize("name", [each for each in NAMES if each != "codec"])
def test_a_witness_is_calls_that_reach_its_case_with_waits_in_ticks(name):
    analysis = example(name)
    evaluator = analysis.evaluator
    for family in (each for each in analysis.families if each.kind == "entry"):
        for goal in family.goals:
            if (witness := analysis.verdicts[goal].witness) is None:
                continue
            entry, arguments = family.source, list(witness.values())
            outcomes = evaluator.outcomes(entry, *arguments)
            assert (outcomes[0].case if outcomes else len(entry.cases)) in goal.cases
            if not entry.operation.new:
                history = steps(evaluator, arguments[0])
                assert replay(evaluator, history) == arguments[0]
                waits = [each.arguments[0] for each in history if each.entry.operation.hidden]
                assert all(each % Fraction(1, 64) == 0 for each in waits)


@pytest.mark.parametrize("name", [each for each in NAMES if each != "codec"])
def test_no_call_that_walks_make_meets_a_goal_that_was_proved_impossible(name):
    analysis = example(name)
    (machine,) = analysis.spec.machines.values()
    walks = analysis.samples.walks(machine)
    for family, classifier in analysis.classifiers.items():
        ruled_out = [each for each in family.goals if analysis.verdicts[each].witness is None]
        if family.kind == "entry":
            calls = walks.calls(family.source, walks.states, 5)
            assert classifier.search(ruled_out, calls, 500) == {}


def test_witnesses_do_not_depend_on_the_hash_seed():
    code = (
        "import sys; from gent import api\n"
        "for path in sys.argv[1:]: print([(e.id, e.witness) for e in api.goals(path)])"
    )
    command = [sys.executable, "-c", code, FOLDER / "trie.congu", FOLDER / "breaker.congu"]
    outputs = {
        subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": seed}) for seed in "12"
    }
    assert len(outputs) == 1


def test_goals_are_the_minterms_of_each_case_and_of_the_refusal():
    analysis = analysed(
        "state on: bool = false; operations flip() do on := not on; "
        "f(B: bool) if on and B returns 1 otherwise if on returns 2;"
    )
    assert [each.formula for each in analysis.families[1].goals] == [
        "case 1: on and B",
        "case 2: on and not B",
        "no case: not on and B",
        "no case: not on and not B",
    ]


def test_an_instant_is_tried_at_its_boundary_and_a_tick_before():
    found = goals(example("breaker"))
    on = found["case 2: mode = open() and now = opened + timeout"]
    assert on.witness == {"this": "wait(fail(make(1, 1.0)), 1.0)"}
    before = "now < opened + timeout and now >= opened + timeout - 0.015625"
    assert found[f"case 1: mode = open() and {before}"].status == "witnessed"


def test_a_boundary_that_no_instant_lies_on_is_tried_from_both_sides():
    analysis = analysed("operations late() if now >= 0.1 returns 1 otherwise returns 0;")
    witnesses = [each.witness["this"] for each in list_goals(analysis) if each.kind == "boundary"]
    assert witnesses == ["wait(make(), 0.09375)", "wait(make(), 0.109375)"]


def test_z3_chooses_numbers_that_no_draw_would():
    analysis = analysed(
        "state sums: dict[str, int] = {}; operations put(K: str, N: int) do sums[K] := 7 * N; "
        "big(K: str) if K in sums and sums[K] + 3 = 8641 returns true;"
    )
    witness = goals(analysis)["case 1: K in sums and sums[K] + 3 = 8641"].witness
    assert "1234)" in witness["this"]


def test_an_argument_is_made_as_long_as_a_boundary_needs():
    analysis = analysed("operations f(B: bytes) if 2 * 3 + len(B) <= 100 returns 1;")
    assert len(goals(analysis)["case 1: 2 * 3 + len(B) = 100"].witness["B"]) >= 94


def test_a_proof_names_the_invariants_that_it_used():
    analysis = analysed(
        "state a, b: set[int] = {}; operations add(N: int) do a := a | {N}, b := b | {N}; "
        "drop(N: int) do a := a - {N}; both(N: int) if N in a and N in b returns 1;"
    )
    assert goals(analysis)["no case: N in a and N not in b"].proof == [
        "I not in a or I in b  (by induction)"
    ]


def test_an_invariant_is_proved_with_the_help_of_guessed_ones():
    proofs = [each.proof for each in example("token_bucket").invariants.values()]
    assert "rate > 0  (by induction)" in proofs[0] + proofs[1]


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        (
            "state a, b: int = 0; operations up(N: int) requires N > 0 do a := a + N; "
            "move() do b := 3 * a; invariants b != 7413;",
            "false after move(up(make(), 2471))",
        ),
        (
            "state a: list[int] = []; operations add() do a := a + [0]; invariants len(a) < 200;",
            "false after add(add(<199 calls>))",
        ),
        (
            "state a: list[int] = []; operations add() do a := a + [0]; invariants a[0] = 0;",
            "undefined after make()",
        ),
        (
            "state n: int = 0; operations pick() choose N: int if N > n do n := N; "
            "invariants n < 2;",
            "calls can break this invariant",
        ),
    ],
)
def test_a_false_invariant_is_an_error_shown_by_calls(body, shown):
    assert shown in failure(body)


def test_what_z3_cannot_read_leaves_an_invariant_undecided():
    analysis = analysed(
        'state n: int = 1; operations up() do n := n * 3; invariants str(n)[-1] != "0";'
    )
    assert [each.message for each in review(analysis)] == ["this invariant is undecided"]


def test_what_z3_cannot_read_is_no_ground_for_impossible():
    analysis = analysed('operations f(S: str) if S.swapcase() = "Qx" + "zW" returns 1;')
    assert goals(analysis)['case 1: S.swapcase() = "Qx" + "zW"'].status == "undecided"


@pytest.mark.parametrize(
    ("entry", "role"),
    [
        ("if share > 0 returns 1", "condition"),
        ("returns share", "result"),
        ("do n := share", "update of `n`"),
        ("requires share > 0 returns 1", "`requires`"),
    ],
)
def test_a_reachable_undefined_term_is_an_error_shown_by_calls(entry, role):
    text = failure(
        f"state n: int = 0; operations up() do n := n + 1; let share = 1 / (n - 2); f() {entry};"
    )
    assert f"the {role} of `f` can be undefined" in text
    assert "In f(up(up(make()))), `1 / (n - 2)` has no value" in text


def test_an_axiom_that_the_entries_contradict_is_an_error_shown_by_calls():
    text = failure(
        "state n: int = 0; operations up() do n := min(n + 1, 2); get() returns n; "
        "axioms X: S; get(up(X)) = get(X) + 1;"
    )
    assert "the entries contradict this axiom\nIt fails for X = up(up(make()))" in text


def test_check_warns_of_a_case_that_can_never_apply():
    analysis = analysed(
        "state n: int = 0; operations up() do n := n + 1; f() if n < 0 returns 1 "
        "otherwise returns 2;"
    )
    (warning,) = review(analysis)
    assert warning.message == "this case can never apply"
    assert "n >= 0  (by induction)" in warning.hint


def test_check_warns_of_a_partial_operation_with_no_domain():
    body = "sorts S constructors make: --> S; add: S int -->? S;"
    assert [each.message for each in review(analysed(body))] == [
        "`add` is partial, but has no domain"
    ]


def test_a_parameter_may_have_operations_that_give_values():
    text = (
        "specification Item sorts Item others name: Item --> str; end specification "
        "specification S[Item] state names: set[str] = {}; operations "
        "add(I: Item) if name(I) not in names do names := names | {name(I)}; end specification"
    )
    assert {each.status for each in list_goals(analyse(load(Source("s.congu", text))))} == {
        "witnessed"
    }


def test_a_sort_may_hold_a_list_of_itself():
    analysis = analysed(
        "sorts S constructors node: list[S] --> S; observers size: S --> int; big: S; axioms "
        "L: list[S]; R: S; size(node(L)) = 1 + sum(size(X) for X in L); big(R) iff size(R) > 2;"
    )
    assert goals(analysis)["big(R) and size(R) > 2"].status == "witnessed"


def test_no_depth_of_sorts_is_out_of_reach():
    text = "".join(
        f"specification S{at} sorts S{at} constructors box{at}: {inner} --> S{at}; "
        f"observers get{at}: S{at} --> {inner}; axioms E: {inner}; get{at}(box{at}(E)) = E; "
        "end specification "
        for at, inner in enumerate(["int", *(f"S{each}" for each in range(19))])
    )
    verdicts = analyse(load(Source("s.congu", text))).verdicts.values()
    assert {each.status for each in verdicts} == {"witnessed", "impossible"}


def test_a_chart_has_a_state_specs_conditions_and_the_passing_of_time():
    analysis = analysed(
        "state until: real = 0; operations let shut = now < until; "
        "trip() if not shut do until := now + 5;"
    )
    (chart,) = charts(analysis)
    names = Description(analysis, chart).names
    moves = {(names.get(s), op.name, names.get(t)) for s, op, t in chart.transitions}
    assert moves == {
        (None, "make", "NotShut"),
        ("NotShut", "trip", "Shut"),
        ("NotShut", "wait", "NotShut"),
        ("Shut", "trip", None),
        ("Shut", "wait", "Shut"),
        ("Shut", "wait", "NotShut"),
    }


def undecided(body):
    return [each.formula for each in list_goals(analysed(body)) if each.status == "undecided"]


def test_a_climb_gathers_the_items_that_a_goal_counts():
    assert not undecided(
        """state spans: set[tuple[int, int]] = {};
        operations
          add(A, B: int) if A + 1 < B do spans := spans | {(A, B)};
          isCrowded() returns len(spans) > 30;"""
    )


def test_walks_follow_a_long_chain_of_entries_that_wait_for_one_another():
    flags = "".join(f"done{n}: bool = false;" for n in range(31))
    stages = "".join(f"stage{n}() if done{n - 1} do done{n} := true;" for n in range(1, 31))
    assert not undecided(f"state {flags} operations start() do done0 := true; {stages}")


def test_walks_draw_a_number_that_is_written_as_arithmetic():
    assert not undecided(
        """state balance: int;
        operations
          new make(N: int) requires N > 10 ** 9 do balance := N;
          isEven() returns balance % 2 = 0;"""
    )


def test_a_choice_among_listed_values_is_never_refused():
    analysis = analysed("state n: int = 0; operations step() choose N in [1, 2] do n := N;")
    assert [goal.id for goal in analysis.verdicts] == ["step.case1.T", "make.case1.T"]
