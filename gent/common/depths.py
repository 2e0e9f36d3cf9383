"""How much work each `--depth` stands for."""

from typing import NamedTuple


class Depth(NamedTuple):
    effort: float  # What the budget of each search is multiplied by.
    points: int  # How many solutions z3 looks for, for each routine with contracts.
    openings: int  # How many traces meet each temporal objective.


BY_NAME = {"quick": Depth(0.25, 30, 1), "normal": Depth(1, 100, 4), "thorough": Depth(8, 400, 20)}
DEPTHS = tuple(BY_NAME)
