"""The cases of a routine's checker: the least arguments at each of z3's points."""

import re

from ..printing import python
from ..sorts import Sort
from ..sorts.annotated import Constructed, Given, inner_sorts
from .inputs import Row, fitted
from .routines import Routine


def least_rows(routine: Routine) -> list[Row]:
    return list(dict.fromkeys(fitted(routine, each) for each in routine.points))


def spelled(routine: Routine, row: Row) -> list[str]:
    return [python(sort.to_ast(each)) for sort, each in zip(routine.sorts, row, strict=True)]


def case_id(routine: Routine, row: Row) -> str:
    text = ",".join(spelled(routine, row)).replace('"', "'")
    return re.sub(r"[^A-Za-z0-9_.,'(){}\[\]=*+-]", "", text)


def is_built_late(sort: Sort) -> bool:
    """Whether making a value runs the user's code, so that a case gives a function for it."""
    return any(isinstance(each, Constructed | Given) for each in inner_sorts(sort))
