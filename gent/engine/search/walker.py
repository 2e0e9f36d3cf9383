"""One history in the making: it draws calls that the oracle expects to get somewhere."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from ..methods import Method
from ..oracles.base import Expected, Prediction
from ..programs import Call, Compare, CompareTwin, Look, Program, Step, moved, targets
from ..running import Run, Subject
from ..sorts import Draws, Integers, Sort
from .base import Search

Wanted = Callable[[Prediction], bool]
_MOST_REMEMBERED = 60
_CHEAP = 40
_FORBIDDEN, _REFUSAL = Expected.FORBIDDEN, Expected.REFUSAL


class Related(Mapping[Sort, Sequence[Any]]):
    """The values that matter: those of recent calls, and what the oracle says of the state."""

    def __init__(self, walker: "Walker") -> None:
        self.walker = walker
        self.recent: dict[Sort, list[Any]] = {}

    def get(self, sort: Sort, default: Any = None) -> Any:
        walker, recent = self.walker, self.recent.get(sort)
        share = walker.draws.random()
        # Asking the oracle takes work, and of elements it knows little that is not recent.
        if recent and share < (0.25 if isinstance(sort, Integers) else 0.85):
            return recent[-3:] if walker.draws.chance(0.4) else recent
        if walker.current is None:
            return recent or default
        return walker.oracle.relevant(walker.subject.state).get(sort) or recent or default

    def __getitem__(self, sort: Sort) -> Sequence[Any]:
        return self.recent[sort]

    def __iter__(self) -> Iterator[Sort]:
        return iter(self.recent)

    def __len__(self) -> int:
        return len(self.recent)

    def remember(self, sort: Sort, value: Any) -> None:
        recent = self.recent.get(sort) or self.recent.setdefault(sort, [])
        recent.append(value)
        if len(recent) > _MOST_REMEMBERED:
            del recent[self.walker.draws.below(_MOST_REMEMBERED)]
        for inner, part in sort.parts(value):
            self.remember(inner, part)


class Walker:
    def __init__(self, search: Search, run: Run, program: list[Step], draws: Draws) -> None:
        self.search, self.oracle, self.run = search, search.oracle, run
        self.program, self.draws = program, draws
        self.current: int | None = None  # The object that calls are made on.
        self.previous: int | None = None  # The one that it was made from, or that it last made.
        self.largest = 40  # No call may take an object far past this size at once.
        self.large_numbers = False
        self.seam = 0  # If there is one, numbers and lengths are often near it.
        self.fixed: dict[Sort, Callable[[], Any]] = {}  # Where a sort's values come from instead.
        draws.related = self.related = Related(self)
        self._nesting = self._size = 0
        self._measured: Any = None  # The state whose size is known.

    @property
    def subject(self) -> Subject:
        assert self.current is not None
        return self.run.objects[self.current]

    @property
    def size(self) -> int:
        state = self.run.objects[self.current].state  # type: ignore[index]
        if state is not self._measured:
            self._measured, self._size = state, self.oracle.size(state) or 0
        return self._size

    def take(self, step: Step) -> Any:
        self.program.append(step)
        return step.play(self.run)

    def start_from(self, program: Program) -> bool:
        """Play a program, and go on with the last object that it made."""
        for step in program:
            is_banned = self.search.session.bans([step])
            if not is_banned and all(each in self.run.objects for each in step.uses):
                self.take(step)
                if isinstance(step, Call):
                    self._remember(step.method, step.args)
        made = [each for each in targets(program) if each in self.run.objects]
        self.current = made[-1] if made else None
        return bool(made)

    def create(self, sort: Sort | None = None) -> bool:
        """Go on with a new object."""
        creators = self.search.creators(sort)
        self.current = None
        return bool(creators) and self._nesting < 3 and self.attempt(creators, _is_allowed, 12)

    def attempt(
        self, methods: Sequence[Method], wanted: Wanted | None = None, tries: int = 3
    ) -> bool:
        """Make a call of which the oracle expects what is wanted. Say whether one was accepted."""
        draws, oracle, search = self.draws, self.oracle, self.search
        costs, count = search.costs, len(methods)
        for _ in range(tries if count else 0):
            method = methods[int(draws.random() * count)]
            # A call that the oracle finds dear is made less often, so that others get their turn.
            cost = costs.get(method, 0)
            if cost * draws.random() > _CHEAP and count > 1:
                continue
            args = self.arguments(method.sorts, method.receiver, method.constructor)
            if args is not None:
                args = oracle.improved(method, args, self)
            if args is None:
                continue
            effort = oracle.effort
            prediction = self.run.predict(method, args)
            costs[method] = (cost + oracle.effort - effort) // 2
            # A read may walk all that the object holds.
            size = draws.size if draws.size < 200 else 200
            search.overhead += 2 + size // (40 if method.gives_object else 6)
            if prediction.expected is _FORBIDDEN and not prediction.questions:
                continue
            if wanted is not None:
                if not wanted(prediction):
                    continue
            elif prediction.expected is _REFUSAL and not draws.chance(oracle.refusal_share):
                continue
            if prediction.state is None or not self.is_too_large(method, prediction.state):
                return self.call(method, args, prediction)
        return False

    def call(self, method: Method, args: tuple[Any, ...], known: Prediction | None = None) -> bool:
        target = None
        if method.gives_object:
            stays = method.receiver is not None and method.style in ("does", "gives")
            target = args[method.receiver or 0] if stays else self.run.free_number()
        self.program.append(Call(method, args, target))
        accepted = self.run.call(method, args, target, known)
        if target is None:
            return accepted
        self._remember(method, args)
        if accepted and target != self.current:
            self._move_to(target)
        return accepted

    def arguments(
        self, sorts: Sequence[Sort], receiver: int | None = None, kept: bool = False
    ) -> tuple[Any, ...] | None:
        """`kept` says that the operation only keeps its numbers, so that they may be large."""
        draws, fixed, args = self.draws, self.fixed, []
        for at, sort in enumerate(sorts):
            if sort.is_object:
                current = self.current
                is_first = at == receiver or (receiver is None and sort not in sorts[:at])
                if is_first and current is not None and self.run.objects[current].sort is sort:
                    args.append(current)
                elif (operand := self._operand(sort)) is not None:
                    args.append(operand)
                else:
                    return None
            elif sort in fixed:
                args.append(fixed[sort]())
            elif kept and self.large_numbers and isinstance(sort, Integers) and draws.chance(0.4):
                args.append(sort.large(draws))
            else:
                args.append(draws.value(sort))
        if len(sorts) == 2 and sorts[0] is sorts[1] and sorts[0].is_object and draws.chance(0.2):
            args.reverse()  # The other is seldom the larger one, or the more worn.
        return tuple(args)

    def follow(self, seam: int) -> None:
        self.seam, self.largest = seam, max(self.largest, 2 * seam + 10)

    def glance(self, readers: Sequence[Method], reads: int) -> None:
        """A few reads, where a look would make them all."""
        for _ in range(reads):
            self.attempt(readers, tries=2)

    def look(self) -> None:
        """Read all that can be read, of the object and of the one that it came from."""
        assert self.current is not None
        self.take(Look(self.current))
        if self.previous in self.run.objects and self.previous is not None:
            self.take(Look(self.previous))

    def compare(self) -> None:
        """Hold `==` to a twin that is built straight to the same state, or to another object."""
        if self.current is None or not getattr(self.subject.sort, "comparable", False):
            return
        if self.size < 30 and self.draws.chance(0.6):
            other = self._build(self._near_miss()) if self.draws.chance(0.7) else None
            self.take(Compare(self.current, other or self._operand(self.subject.sort)))
        else:
            self.take(CompareTwin(self.current))

    def compare_at_both_ends(self) -> None:
        """With twins that differ in their first or last call alone, for `==` may stop short."""
        if self.current is None or not getattr(self.subject.sort, "comparable", False):
            return
        for at in (1, -1):
            route = self._route()
            if len(route) > 1:
                route[at] = self.with_other_values(route[at])
                if (other := self._build(route)) is not None:
                    self.take(Compare(self.current, other))

    def _move_to(self, target: int) -> None:
        objects = self.run.objects
        if self.current is not None and objects[target] is not objects[self.current]:
            self.previous = self.current
        self.current = target

    def _remember(self, method: Method, args: Sequence[Any]) -> None:
        for at, sort in method.values:
            self.related.remember(sort, args[at])

    def is_too_large(self, method: Method, state: Any) -> bool:
        if self.oracle.is_runaway(state):
            return True
        size = self.oracle.size(state) or 0
        if size <= self.largest or self.current is None:
            return False
        if self.large_numbers and method.constructor and len(method.objects) == 1:
            return False  # The size is one of those numbers, such as a balance.
        return size > self.size + self.largest // 4

    def _operand(self, sort: Sort) -> int | None:
        """A second object: this one, an earlier one, a near miss of this one, or a new one."""
        objects, share = self.run.objects, self.draws.random()
        is_alike = self.current is not None and self.subject.sort is sort
        if is_alike and share < 0.15:
            return self.current
        if share < 0.45 and self.previous is not None and objects[self.previous].sort is sort:
            return self.previous
        earlier = [number for number in list(objects)[-8:] if objects[number].sort is sort]
        if earlier and (share < 0.6 or self._nesting):
            return self.draws.pick(earlier)
        if is_alike and share < 0.75 and self.size < 30:
            if (number := self._build(self._near_miss())) is not None:
                return number
        return self._new_operand(sort)

    def _route(self) -> list[Any]:
        """The calls that lead straight to this state, if they are all on one object."""
        steps = self.oracle.route(self.subject.state) or []
        return [] if any(len(step.uses) > 1 for step in steps) else steps

    def _near_miss(self) -> list[Step]:
        """The way to this state, with one call left out, moved or given other values."""
        steps = self._route()
        at, change = self.draws.below(len(steps)), self.draws.below(4)
        if change == 0 and at:
            del steps[at]
        elif change == 1 and at:
            steps.append(steps.pop(at))
        elif change == 2 and steps:
            steps[at] = self.with_other_values(steps[at])
        return steps

    def with_other_values(self, call: Call) -> Call:
        """One of its values is drawn again."""
        sorts, args = call.method.sorts, list(call.args)
        places = [at for at, sort in enumerate(sorts) if not sort.is_object]
        if places:
            at = self.draws.pick(places)
            others = (self.draws.value(sorts[at]) for _ in range(5))
            args[at] = next((each for each in others if each != args[at]), args[at])
        return call._replace(args=tuple(args))

    def _build(self, route: Program | None) -> int | None:
        if not route:
            return None
        current, program = self.current, moved(route, self.run.free_number())
        self.start_from(program)
        self.current = current
        return made if (made := targets(program)[-1]) in self.run.objects else None

    def _new_operand(self, sort: Sort) -> int | None:
        current, previous, draws = self.current, self.previous, self.draws
        self._nesting += 1
        try:
            if not self.create(sort):
                return None
            growers = self.search.growers(sort) or self.search.changes(sort)
            for _ in range(draws.pick((0, 1, 1, 2, 3, 4, 7, min(draws.size, 20)))):
                self.attempt(growers, _is_allowed)
            return self.current
        finally:
            self.current, self.previous = current, previous
            self._nesting -= 1


def _is_allowed(prediction: Prediction) -> bool:
    return prediction.expected is not _REFUSAL
