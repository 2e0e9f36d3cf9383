"""Every short history on a few values, breadth first.

A node is a pair: the oracle's state and the object's insides. A bug lives where the object holds
something that the model does not, so two objects in one state are both worth going on from if
their insides differ. Objects are built by replaying calls, and never copied.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import inf, prod
from typing import Any, NamedTuple

from ..methods import Method
from ..observing import spread
from ..oracles.base import Expected
from ..programs import Call, Compare, Look, Step, moved, targets
from ..running import Run
from ..sorts import Draws, Elements, Sort
from .base import Search
from .claims import Coverage, claims
from .insides import Insides, insides
from .walker import Walker

_ARGUMENTS = 40  # For one method in one state. Past this they are a sample.
_INSIDES = 12  # For one state. Past this, insides that differ only in numbers count as one.
_OPERANDS = 5
_LARGEST_SCOPE = 8
_LONGEST = 40


class Node(NamedTuple):
    program: tuple[Step, ...] = ()
    number: int | None = None  # The object that the next call is on.
    sibling: int | None = None  # Another that shares a part with it.
    fingerprint: Any = None
    used: frozenset[tuple[Sort, int]] = frozenset()  # The elements so far.
    latest: Any = None  # The last call, which stands in for insides that cannot be seen.


def explore_small_scope(search: Search) -> str:
    """Says what was covered in full."""
    every = search.system.methods
    firsts = [each[0] for each in search.system.spellings.values()]
    # With many operations, all histories of two calls are too many. So a few go deeper.
    core = [e for e in firsts if len(e.objects) < 2 and (len(e.sorts) < 4 or e.constructor)]
    is_wide = sum(e.gives_object for e in every) > 1.3 * sum(e.gives_object for e in core)
    passes = [_widest(search, every, 0.5 if is_wide else 1.0)]
    if is_wide:
        passes.append(_widest(search, core, 1.0))
        passes[-1].left_out = [e.operation for e in firsts if e not in core and e.gives_object]
        if len(firsts) < len(every):
            passes[-1].left_out = ["each operation's other spellings", *passes[-1].left_out]
    return claims(passes, has_objects=bool(search.sorts))


def _widest(search: Search, methods: Sequence[Method], share: float) -> Coverage:
    """While every history can be tried, it tries them again on more values."""
    widest = None
    for scope in range(3, _LARGEST_SCOPE + 1):
        exploration = _Exploration(search, methods, scope, share)
        coverage = exploration.explore()
        if widest is None or coverage.is_closed:
            widest = coverage
        if not coverage.is_closed or not exploration.has_more_values:
            break
    assert widest is not None
    return widest


class _Exploration:
    def __init__(self, search: Search, methods: Sequence[Method], scope: int, share: float) -> None:
        self.search, self.oracle, self.scope, self.share = search, search.oracle, scope, share
        self.moves: dict[Sort | None, list[Method]] = {}
        for method in methods:
            if self.oracle.is_move(method) or len(method.objects) != 1:
                self.moves.setdefault(method.owner, []).append(method)
        self.can_change = any(each.style != "is" for each in methods)
        self.seen: set[Any] = set()
        self.per_state: Counter[Any] = Counter()
        self.operands: dict[Sort, list[list[Step]]] = {}
        self.next_level: list[Node] = []
        self.coverage = Coverage()
        self.has_more_values = False
        self.is_complete = True

    def explore(self) -> Coverage:
        coverage, level = self.coverage, [Node()]
        for depth in range(_LONGEST):
            if not all(map(self._expand, level)):
                break
            self.is_complete = self.is_complete and not self.search.findings
            if self.is_complete:
                coverage.length = depth
            level, self.next_level = self.next_level, []
            if not level:
                coverage.is_closed = self.is_complete
                break
        coverage.states = len(self.per_state)
        moved = [s for each in self.moves.values() for method in each for s in method.sorts]
        coverage.elements = {e: self._count(e) for e in moved if isinstance(e, Elements)}
        for method in (e for sort in self.search.sorts for e in self.search.reads(sort)):
            for _, sort in method.values:  # A look gives a read only some arguments.
                if not sort.count and not isinstance(sort, Elements):
                    coverage.partly_tried[sort] = None
        return coverage

    def _expand(self, node: Node) -> bool:
        """Try each call from the node. False if the budget ran out."""
        moves: Iterator[tuple[Step, ...]] | None = None
        while self.search.has_left(self.share):
            program, is_done = list(node.program), True
            with self.search.trial(program) as run:
                run.play(node.program)
                if node.number is not None and node.number not in run.objects:
                    return True  # The class has refused what it accepted before.
                moves = moves or iter(list(self._moves(node, run)))
                is_done = False
                # The object serves again for as long as calls leave it as it was.
                while (move := next(moves, None)) and self._try(node, move, run, program):
                    pass
                is_done = move is None
            if is_done:
                return True
        return False

    def _try(self, node: Node, move: tuple[Step, ...], run: Run, program: list[Step]) -> bool:
        """Make one move, and say whether the object is still as it was."""
        call: Any = move[-1]
        if call.method in self.search.session.banned:
            return True
        program += move
        run.play(move[:-1])
        if any(each not in run.objects for each in call.uses):
            return False
        before = None if node.number is None else run.objects[node.number].state
        accepted = call.play(run)
        used = node.used | {pair for step in move for pair in _elements(step)}
        after = Node(tuple(program), node.number, node.sibling, None, used, call)
        numbers = [each for each in (node.number, node.sibling) if each is not None]
        if accepted and call.target is not None:
            numbers = [call.target, *numbers]
        numbers += call.uses
        found = {id(run.objects[n]): n for n in reversed(numbers)}
        seen = {number: self._insides(run, number) for number in reversed(found.values())}
        unchanged = True
        for number, inner in seen.items():
            subject = run.objects[number]
            is_own = node.number is not None and subject is run.objects[node.number]
            if is_own and (subject.state != before or inner.fingerprint != node.fingerprint):
                unchanged = False
            sibling = None
            if call.method.style != "does" and self.can_change and node.sibling is None:
                sharing = (n for n, e in seen.items() if n != number and e.mutable & inner.mutable)
                sibling = next(sharing, None)
            visited = after._replace(number=number, sibling=sibling, fingerprint=inner.fingerprint)
            if self._visit(visited, node, inner, run, program) or not inner.is_whole:
                unchanged = False
        return unchanged and node.number is not None and len(program) < len(node.program) + 40

    def _insides(self, run: Run, number: int) -> Insides:
        subject = run.objects[number]
        found = insides(subject.real, *subject.helpers.values())
        self.search.overhead += 6 + len(found.fingerprint) // 4
        return found

    def _is_new(self, node: Node, parent: Node, inner: Insides, run: Run) -> bool:
        assert node.number is not None
        state = self.oracle.same_as(run.objects[node.number].state)
        key: Any = (state, inner.fingerprint, node.sibling is None)
        if not inner.is_whole:
            self.coverage.is_blind = True
            key = (key, node.latest, parent.latest and parent.latest.method)
        elif self.per_state[state] >= _INSIDES and key not in self.seen:
            self.is_complete = self.is_complete and state is None
            key = (state, inner.outline(), node.sibling is None) if state is not None else key
        if key in self.seen:
            return False
        self.seen.add(key)
        self.per_state[state] += 1
        return True

    def _visit(
        self, node: Node, parent: Node, inner: Insides, run: Run, program: list[Step]
    ) -> bool:
        """Look at a node if it is new, and go on from it later. Says whether it was new."""
        assert node.number is not None
        if not self._is_new(node, parent, inner, run):
            return False
        number = node.number
        clean = self._without_detours(node, parent)
        if not self.oracle.is_runaway(run.objects[number].state):
            self.next_level.append(clean)
        program.append(Look(number))
        run.look(number)
        looked = self._insides(run, number)
        if looked.fingerprint != inner.fingerprint or not inner.is_whole:
            # Looking has changed it, so go on from there too, and let each read be the first.
            observed = clean._replace(program=(*clean.program, Look(number)), latest=None)
            if self._is_new(observed, node, looked, run):
                self.next_level.append(observed._replace(fingerprint=looked.fingerprint))
            self._read_one_at_a_time(clean)
        self._compare(run, program, number)
        return True

    def _without_detours(self, node: Node, parent: Node) -> Node:
        """The node without the moves that were tried on the way, and changed nothing."""
        own = node.program[len(parent.program) :]
        needed, kept = set(own[-1].uses) - {parent.number}, [own[-1]]
        for step in reversed(own[:-1]):
            if isinstance(step, Call) and step.target in needed:
                kept.append(step)
                needed = (needed - {step.target}) | set(step.uses)
        return node._replace(program=(*parent.program, *reversed(kept)))

    def _read_one_at_a_time(self, node: Node) -> None:
        assert node.number is not None
        done: set[str] = set()
        more = not self.search.session.wall  # A run inside a run would empty its folder.
        while more and self.search.has_left(self.share):
            program, more = list(node.program), False
            with self.search.trial(program) as run:
                run.play(node.program)
                subject = run.objects.get(node.number)
                reads = self.search.session.observations.reads(subject) if subject else []
                # The first was first in the look.
                left = [
                    e for e in reads if e.method.operation not in {reads[0].method.operation, *done}
                ]
                for read in [e for e in left if e.method is left[0].method][:3]:
                    program.append(Call(read.method, (*read.before, node.number, *read.after)))
                    done.add(read.method.operation)
                    program[-1].play(run)
                    more = True

    def _compare(self, run: Run, program: list[Step], number: int) -> None:
        if len(self.seen) < 60 or len(self.seen) % 8 == 0:
            walker = Walker(self.search, run, program, Draws(f"compare {len(self.seen)}", 3))
            walker.current = number
            walker.compare()
            if len(self.seen) < 4:
                walker.take(Compare(number))

    def _moves(self, node: Node, run: Run) -> Iterator[tuple[Step, ...]]:
        """Each call, after the steps that build its other objects."""
        subject = None if node.number is None else run.objects[node.number]
        relevant = self.oracle.relevant(subject.state) if subject else {}
        free = run.free_number()
        methods = self.moves.get(subject.sort if subject else None, [])
        if subject is None:  # Some sorts are made only from others.
            methods = [*methods, *(e for e in self.search.creators() if len(e.objects) > 1)]
        for method in methods:
            pools: list[Sequence[Any]] = []
            for at, sort in enumerate(method.sorts):
                if at == method.receiver and subject:
                    pools.append([node.number])
                elif sort.is_object:
                    own = [node.number] if subject and subject.sort is sort else []
                    pools.append([*own, *self._operands(sort)])
                else:
                    pools.append(self._values(sort, node, relevant.get(sort, ()), method))
            most = _ARGUMENTS if subject else 3 * _ARGUMENTS
            if len(method.sorts) > 2 and len(methods) > 12:
                most //= 3
            if prod(map(len, pools)) > most:
                self.coverage.sampled.add(method.operation)
            for args in spread(pools, most, len(self.seen)):
                if move := self._move(method, args, free, run):
                    yield move

    def _move(self, method: Method, args: Sequence[Any], free: int, run: Run) -> tuple[Step, ...]:
        steps, values = list[Step](), list(args)
        for at in method.objects:
            if type(args[at]) is list:
                steps += moved(args[at], free + 1 + len(steps))
                values[at] = targets(steps)[-1]
        if not steps and run.predict(method, values).expected is Expected.FORBIDDEN:
            if not run.predict(method, values).questions:
                return ()
        target = None
        if method.gives_object:
            stays = method.receiver is not None and method.style in ("does", "gives")
            target = values[method.receiver or 0] if stays else free
        return (*steps, Call(method, tuple(values), target))

    def _count(self, sort: Elements) -> int:
        """The first sort of elements is usually the keys. Of the others, fewer will do."""
        first = next(s for m in self.search.system.methods for s in m.sorts if type(s) is Elements)
        wanted = self.scope if sort is first else 2
        if sort.mock and not sort.symmetric and sort is first:
            wanted += 1
        self.has_more_values |= sort is first and wanted < (sort.count or wanted + 1)
        return min(wanted, sort.count or wanted)

    def _values(self, sort: Sort, node: Node, relevant: Sequence[Any], method: Method) -> Any:
        if isinstance(sort, Elements):
            count = self._count(sort)
            if sort.symmetric:  # Elements that have not appeared yet are all alike.
                count = min(count, method.sorts.count(sort) + sum(s is sort for s, _ in node.used))
            return range(count)
        values = [*sort.small(self.scope + 2), *sort.constants[:6]]
        if node.number is not None:
            values = [*sort.small(self.scope - 1), *relevant[: 3 * self.scope], *sort.constants[:3]]
        values = list(dict.fromkeys(values))
        if len(values) < (sort.count or inf):
            self.has_more_values = True
            self.coverage.partly_tried[sort] = None
        return values

    def _operands(self, sort: Sort) -> list[list[Step]]:
        """Programs for a few small objects in different states."""
        if sort not in self.operands:
            found: dict[Any, list[Step]] = {}
            self.operands[sort] = []
            for number in range(4 * _OPERANDS):
                program: list[Step] = []
                with self.search.trial(program) as run:
                    walker = Walker(self.search, run, program, Draws(f"operand {number}", 3))
                    if walker.create(sort):
                        for _ in range(number % 4):
                            walker.attempt(self.search.growers(sort))
                        key = self.oracle.same_as(walker.subject.state) or number
                        found.setdefault(key, [each for each in program if _made(each, run)])
                if len(found) == _OPERANDS:
                    break
            self.operands[sort] = list(found.values())
        return self.operands[sort]


def _made(step: Step, run: Run) -> bool:
    return isinstance(step, Call) and step.target in run.objects


def _elements(step: Step) -> Iterator[tuple[Sort, int]]:
    if isinstance(step, Call) and step.method.conversions:
        for sort, value in zip(step.method.sorts, step.args, strict=True):
            if sort.symmetric:
                yield sort, value
