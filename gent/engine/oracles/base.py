"""What every oracle does. The runner, the search and the monitor know an oracle by this alone.

An oracle keeps a state for each object. The state is immutable and hashable, and stands for
all that is still possible. A call is given as a method and `values`: its arguments in the
model's form, with each object's state in the object's place.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import Enum
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple

from ..methods import Method
from ..programs import Check
from ..sorts import Sort

if TYPE_CHECKING:
    from ..programs import Step
    from ..search.walker import Walker


class Violation(AssertionError):
    """The class did what the oracle does not allow.

    `check` is what a script should assert of the call; with none, the call itself raises.
    `because` quotes the parts of the spec that say so.
    """

    culprit = ""  # The operation to blame, if the oracle knows.
    origin: Any = None  # What tells it from other failures of the same call, if the oracle knows.

    def __init__(self, happened: str, check: Check | None = None, because: Iterable[str] = ()):
        super().__init__(happened)
        self.happened, self.check, self.because = happened, check, tuple(because)

    def reasons(self, trace: "Sequence[Step]") -> Sequence[str]:
        """The lines that explain it, given the calls that led to it."""
        return self.because


class Refusal(NamedTuple):
    """The call gave nothing, as it may. `state` is the receiver's, if that has changed even so."""

    state: Any = None
    check: Check | None = None  # Given where the call is inside its domain, and raises as it must.


REFUSED = Refusal()


class Expected(Enum):
    ACCEPTANCE = "the call must succeed"
    REFUSAL = "the call must be refused"
    EITHER = "the class may accept it or refuse it"
    FORBIDDEN = "no test may make this call"


class Question(NamedTuple):
    """A read whose result the oracle would like to know."""

    operation: str
    values: tuple[Any, ...]


class Prediction:
    """What an oracle expects of one call. It is kept and used again, so judging leaves it as is.

    Both ways of judging raise a Violation, or give one of: the state of the object that the call
    gives; for a call that gives no object, the receiver's new state, or None; or a Refusal.
    """

    expected = Expected.ACCEPTANCE
    state: Any = None  # The likeliest state of the object that the call gives, to plan with.
    questions: Sequence[Question] = ()  # To be read first, if the class can be asked.
    shown: Any = None  # What the caller will see, to tell two states apart by.
    is_reusable = True  # Whether it holds for any object whose state is `same_as` this one's.
    is_open = False  # Whether the oracle does not know what the call will give.
    receiver_state: Any = None  # The receiver's new state, where the call gives another object.
    rules: Sequence[Any] = ()  # Keys for the rules that forbid the call, or else that it exercises.
    is_planned = False  # Whether `state` will do to plan with, even though the call is open.
    case: int | None = None  # Which of its entry's cases the call meets.
    has_case = False  # Whether a REFUSAL is an entry's own `raises`, and so inside its domain.
    blocks = False  # Whether the call waits here. It is then FORBIDDEN, unless calls overlap.

    def returned(self, result: Any) -> Any:
        raise NotImplementedError

    def raised(self, error: Exception) -> Any:
        raise Violation(f"raised {describe(error)}")


class Oracle:
    effort = 0  # A count of the work done so far, which the search takes from its budget.
    asks_afterwards = False  # Whether `questions_after` may have any.
    # Where there is a reference: what makes each run's calls on that too. See oracles/reference.py.
    shadow: Callable[[Any], Any] | None = None
    refusal_share = 0.12  # How often a walk makes a call that must be refused.

    def predict(self, method: Method, values: tuple[Any, ...]) -> Prediction:
        raise NotImplementedError

    def step(
        self, method: Method, values: tuple[Any, ...], result: Any, error: Exception | None = None
    ) -> Any:
        """What is still possible after a call with this outcome. Raises a Violation."""
        prediction = self.predict(method, values)
        return prediction.returned(result) if error is None else prediction.raised(error)

    def questions_after(self, state: Any) -> Sequence[tuple[Method, tuple[Any, ...]]]:
        """Reads that must follow at once, each with `state` in the object's place."""
        return ()

    def reset(self) -> None:
        """Forget what was worked out, so that a search repeats exactly whatever ran before it."""

    def waited(self, state: Any, seconds: Fraction) -> Any:
        """The state after time has passed that no call on the object stood for."""
        return state

    def take_notes(self) -> list[str]:
        """What it has had to leave unchecked since it was last asked."""
        return []

    def quotes(self, method: Method, case: int | None = None) -> Sequence[str]:
        """What the oracle goes by for this operation or one of its cases, in the user's words."""
        return ()

    # The rest guides the search, and has no say in a verdict.

    def is_move(self, method: Method) -> bool:
        """Whether a call of it can lead to another state."""
        return method.gives_object

    def same_as(self, state: Any) -> Any:
        """A key that two states share only if no calls can tell them apart."""
        return state

    def size(self, state: Any) -> int | None:
        """How much the object holds, by what its observers say. None if the oracle cannot tell."""
        return None

    def is_runaway(self, state: Any) -> bool:
        """Whether its numbers are so long that a right class would soon seem to hang."""
        return False

    def result_of(self, method: Method) -> Sort | None:
        """The sort of what a call gives."""
        return method.result

    def relevant(self, state: Any) -> Mapping[Sort, Sequence[Any]]:
        """The arguments that matter in this state: what it holds, and where conditions turn."""
        return {}

    def equal(self, left: Any, right: Any) -> bool | None:
        """What `==` must give for objects in these states. None if it may go either way."""
        return None

    def route(self, state: Any) -> "list[Step] | None":
        """A program that builds an object number 0 straight to this state."""
        return None

    def improved(
        self, method: Method, args: tuple[Any, ...], walker: "Walker"
    ) -> tuple[Any, ...] | None:
        """Arguments in place of those that a walk has drawn, or None if no call is worth making."""
        return args

    def extra_steps(self, walker: "Walker") -> "Iterable[Step]":
        """Checks of the oracle's own that a walk may take now, each played before the next."""
        return ()


def describe(value: Any) -> str:
    """A value of the user's for a message, whatever its `repr` does."""
    try:
        text = repr(value)
    except Exception:
        if isinstance(value, int):
            return f"an integer of {value.bit_length()} bits"
        return f"a {type(value).__name__}"
    return text if len(text) <= 300 else f"{text[:300]}..."
