"""Histories: sequences of calls with every observer read after each one."""

from collections.abc import Iterator
from itertools import product

from gent.analysis.model.evaluator import Missing, State, Value
from gent.analysis.model.samples import pick
from gent.binding.model import Spelling
from gent.common.names import snake_case
from gent.planners.corners import corner_cases
from gent.planners.model import Test
from gent.planners.moves import Moves
from gent.planners.planner import Walk
from gent.planners.steps import SWEEP, History
from gent.planners.writer import Writer

THRESHOLDS = (8, 16, 32, 64, 128, 256)
ROUNDS = {"quick": 1, "normal": 1, "thorough": 6}
MOST_PAIRS = 150

_SMALL_NUMBERS = (2, 1, 3, 0, 4, 5)


def history_test(writer: Writer, name: str, about: str, *histories: History) -> Test:
    body = tuple(writer.call("play", each) for each in histories if each)
    return Test(writer.names.fresh(f"test_{name}"), about, body)


class Histories:
    def __init__(self, moves: Moves, depth: str, seed: int) -> None:
        self.moves, self.writer, self.depth, self.seed = moves, moves.writer, depth, seed
        several = len(self.writer.bindings.objects) > 1
        self.prefix = f"{snake_case(moves.sort.name)}_" if several else ""

    def alpha_omega(self) -> Test:
        moves, walk = self.moves, self._walk("life", 6)
        with moves.guessing():
            walk.create([3])
            waiting = self.moves.firsts(moves.mutators + moves.binary)
            for _ in range(4 * len(waiting) if walk.steps else 0):
                # What only works later, or may end the object's life, waits for its turn.
                ready = (each for each in waiting if walk.attempt([each], held=0.6, tries=6))
                if done := next(ready, None):
                    waiting.remove(done)
                elif not waiting or not (walk.grow() or walk.attempt(moves.mutators)):
                    break
        about = "From creation to clean-up, with every operation called once."
        second = self._walk("second life", 6)
        if second.create([3]) and second.grow():
            second.create([3])  # It must owe nothing to the first.
        return self._test("life_cycle", about, second.steps * bool(moves.growers), walk.steps)

    def pairs(self) -> Test:
        operations = self.moves.firsts(self.moves.mutators)
        walks: list[Walk] = []
        with self.moves.guessing():
            left = list(product(operations, operations, (True, False)))
            walk, count = None, 0
            while left and count < MOST_PAIRS * ROUNDS[self.depth]:
                last = walk.steps[-1] if walk and walk.steps else None
                following = (p for p in left if p[0] is getattr(last, "spelling", None))
                pair = next(following, None) or pick(self._walk(f"pair {count}").random, left)
                left.remove(pair)
                if walk is None or len(walk.steps) > 40 or not self._pair(walk, *pair):
                    walk = self._walk(f"pairs {len(walks)}", 5, largest=7)
                    if not walk.create([4]):
                        break
                    walk.grow()
                    if self._pair(walk, *pair):
                        walks.append(walk)
                    else:
                        walk = None
                count += 1
        if left:
            self.writer.notes.append(f"{len(left)} pairs of modifiers are left to --depth thorough")
        about = "Each modifier after each modifier, with the same arguments and with others."
        return self._test("pairs_of_modifiers", about, *(each.steps for each in walks))

    def longer(self) -> Iterator[Test]:
        for number in range(ROUNDS[self.depth]):
            suffix = f"_round_{number + 1}" * bool(number)
            with self.moves.guessing():
                plans = list(self._plans(number))
            for name, about, histories in plans:
                yield self._test(name + suffix, about, *histories)

    def _plans(self, number: int) -> Iterator[tuple[str, str, list[History]]]:
        moves, quick = self.moves, self.depth == "quick"
        count = 3 if quick else min(12, 5 + len(moves.mutators + moves.binary) // 3)
        small = [self._wander(f"{number} {index}", index) for index in range(count)]
        yield "mixed_calls", "Few elements, so that they meet again; refusals too.", small
        quiet = [self._wander(f"{number} quiet {index}", index, quiet=True) for index in range(3)]
        yield "unobserved_calls", "Runs of calls with no observer read between them.", quiet
        if not moves.growers:
            return
        if not number:
            yield from corner_cases(moves, self._walk, quick)
        if moves.shrinkers:
            churn = [self._churn(f"{number} {size}", size) for size in (3, 6)]
            churn.append(self._turnover(f"{number}"))
            yield "churn", "Elements come and go while the size stays.", churn
        ordered = [self._climb(f"{number} {way}", 18, way)[0] for way in (1, -1)]
        yield "elements_in_order", "Ascending elements, then descending ones.", ordered
        peaks = (8, 32) if quick else (8, 16, 32, 256 if number == 5 else 128)
        passed = 0
        for peak in peaks if moves.shrinkers else peaks[-1:]:
            history, top = self._climb(f"{number} {peak}", peak + 3)
            if (reached := max((each for each in THRESHOLDS if each < top), default=0)) > passed:
                about = f"Up past {reached}, where representations change"
                about += ", and back down." if moves.shrinkers else "."
                yield f"growing_past_{reached}", about, [history]
            passed = max(passed, reached)

    def _walk(self, name: str, elements: int = 400, largest: int = 12) -> Walk:
        return Walk(self.moves, f"{self.seed} {self.moves.sort.name} {name}", elements, largest)

    def _test(self, name: str, about: str, *histories: History) -> Test:
        return history_test(self.writer, self.prefix + name, about, *histories)

    def _pair(self, walk: Walk, first: Spelling, second: Spelling, same: bool) -> bool:
        last = walk.steps[-1]
        if getattr(last, "spelling", None) is not first:
            if not walk.attempt([first]) and not (walk.grow() and walk.attempt([first])):
                return False
            last = walk.steps[-1]
        assert not isinstance(last, str)
        before = dict(zip(first.operation.arguments, last.arguments, strict=True))
        sorts = second.operation.arguments
        shared = [
            sort for sort in sorts if sort in before and sort not in self.writer.bindings.objects
        ]
        if same and not shared:
            return True  # The pair with other arguments is the same pair.
        for _ in range(4):
            values = walk.arguments(second.operation, 0.5)
            if same:
                values = tuple(
                    before[s] if s in shared else v for s, v in zip(sorts, values, strict=True)
                )
            elif any(v == before[s] for s, v in zip(sorts, values, strict=True) if s in shared):
                continue
            if walk.take(second, values, (lambda _: not second.unchecked) if same else None):
                return True
            if same and walk.take(second, values):
                return True
        return same

    def _wander(self, name: str, index: int, quiet: bool = False) -> History:
        moves = self.moves
        walk = self._walk(name, 12 if quiet else (4, 6, 3, 9)[index % 4])
        if not walk.create(_SMALL_NUMBERS[index % 6 :] if not quiet else [9]):
            return []
        walk.large_numbers = index == 1
        everything = moves.mutators + moves.binary
        # Leaving some operations out lets the others go further.
        chosen = [each for each in everything if index < 2 or walk.chance(0.6)] or everything
        for turn in range(24 if everything else 0):
            walk.observed = not quiet or turn % 8 == 7
            share = walk.random.random()
            if share < 0.12 and walk.trespass(everything + moves.creators):
                continue
            if walk.previous is not None and share > 0.85 and not quiet:
                walk.go_back()
            if not (walk.size < 3 and walk.chance(0.5) and walk.grow()):
                walk.attempt(chosen) or walk.attempt(everything) or walk.trespass(everything)
        return walk.steps

    def _churn(self, name: str, size: int) -> History:
        walk = self._walk(f"churn {name}", largest=size + 2)
        if walk.create([size + 1]):
            growers = [pick(walk.random, self.moves.growers)]
            shrinkers = [pick(walk.random, self.moves.shrinkers)]
            for turn in range(5 * size + 12):
                if turn == 3 * size + 6:
                    growers, shrinkers = self.moves.growers, self.moves.shrinkers
                walk.grow(growers) if walk.size <= size - turn % 2 else walk.shrink(shrinkers)
        return walk.steps

    def _turnover(self, name: str) -> History:
        """Many new elements pass through a small object, and leave their traces in it."""
        walk = self._walk(f"turnover {name}", largest=3)
        if walk.create([3]):
            growers = self.moves.growers[:1]
            shrinkers = self.moves.keyed(self.moves.shrinkers)[:1] or self.moves.shrinkers[:1]
            for turn in range(30 if self.depth == "quick" else 90):
                walk.observed = turn % 15 == 14
                walk.grow(growers)
                if walk.size > turn // 45:
                    walk.shrink(shrinkers)
        return walk.steps

    def _climb(self, name: str, peak: int, in_order: int = 0) -> tuple[History, int]:
        """The history, and the size that it reached."""
        moves, walk = self.moves, self._walk(f"climb {name}", largest=peak + 8)
        walk.in_order = in_order
        if not walk.create([peak - 1]):
            return [], 0
        noise = 0 if in_order else 0.2 if peak < 40 else 0.04
        favourite = [pick(walk.random, moves.growers)] if in_order else moves.growers
        passed, model, costly = set(), moves.evaluator.model, 0
        for _ in range(2 * peak):
            if walk.chance(noise) and walk.size > 2:
                walk.shrink()
            effort = model.steps
            if walk.size >= peak or not walk.grow(favourite):
                break
            costly += walk.size > 32 and model.steps - effort > 20 * walk.size
            if costly > 8:
                break  # The model is far from linear, and the suite would be as slow.
            if walk.size - 1 in THRESHOLDS and walk.size not in passed and 3 * walk.size > peak:
                passed.add(walk.size)
                walk.steps.append(SWEEP)
        top = walk.size
        walk.trespass(moves.growers)
        if top < peak and walk.overflow():
            walk.steps.append(SWEEP)
        # Every other operation gets its turn on a large object, if it leaves that large.
        others = self.moves.firsts(moves.mutators + moves.binary) * (peak < 40 and not in_order)
        for spelling in others * (3 if len(others) < 6 else 1):
            walk.attempt(
                self.writer.bindings.spellings[spelling.operation],
                lambda after: after is not Missing.UNDEFINED and self._is_large(after, top),
                held=0.7,
                tries=2,
            )
        for turn in range(2 * peak if moves.shrinkers else 0):
            if walk.chance(noise):
                walk.grow()
            if not walk.shrink():
                break
            if turn in (0, top // 2, top * 3 // 4 + 1) and peak < 40:
                walk.steps.append(SWEEP)
        for _ in range(3):
            walk.grow()
        return walk.steps, top

    def _is_large(self, after: Value, top: int) -> bool:
        unpack, sort = self.writer.evaluator.unpack, self.moves.sort
        is_own = isinstance(after, State) and unpack(after)[0].result == sort
        return not is_own or self.moves.size(after) > top // 2
