"""Calls on two objects of very different sizes, for which a class often has a shortcut."""

from itertools import product

from ..methods import Method
from ..programs import Step
from ..sorts import Draws, Sort
from .base import Search
from .walker import Walker
from .walks import resizing

_SMALL, _LARGE = 2, 17


def mismatch_sizes(search: Search, sort: Sort) -> None:
    """Each spelling of each such call, with the larger object first and with it second."""
    methods = [
        each
        for each in search.methods_of(sort)
        if [each.sorts[at] for at in each.objects] == [sort, sort]
    ]
    methods = Draws(f"{search.seed} operands").shuffled(methods)
    pairs = product(methods, ((_SMALL, _LARGE), (_LARGE, _SMALL)))
    for number, (method, sizes) in enumerate(pairs):
        if not search.has_left(0.5):
            break
        draws, program = Draws(f"{search.seed} operands {number}", 2 * _LARGE), list[Step]()
        with search.trial(program) as run:
            _call_on_two(Walker(search, run, program, draws), sort, method, sizes)


def _call_on_two(walker: Walker, sort: Sort, method: Method, sizes: tuple[int, int]) -> None:
    made = {size: _filled(walker, sort, size) for size in sorted(sizes, reverse=True)}
    if None in made.values() or method in walker.search.session.banned:
        return
    objects = iter([made[size] for size in sizes])
    args = tuple([next(objects) if e.is_object else walker.draws.value(e) for e in method.sorts])
    walker.current = made[sizes[0]]
    prediction = walker.run.predict(method, args)
    if prediction.state is None or not walker.search.oracle.is_runaway(prediction.state):
        if walker.call(method, args, prediction) and method.gives_object:
            walker.look()


def _filled(walker: Walker, sort: Sort, size: int) -> int | None:
    """A small object shares some of its values with the large one that was made before it."""
    if not walker.create(sort):
        return None
    walker.draws.affinity = 0.5 if size == _SMALL else 0
    growers = walker.search.growers(sort) or walker.search.changes(sort)
    growers = [each for each in growers if len(each.objects) == 1]
    for _ in range(size):
        if walker.size >= size or not walker.attempt(growers, resizing(walker, 1), 6):
            break
    return walker.current
