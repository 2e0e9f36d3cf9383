"""Strings that are likely to match a regular expression. The precondition has the last word."""

import re
import string
from functools import lru_cache
from importlib import import_module
from typing import Any

from ..base import Draws

_ALPHABET = string.ascii_letters + string.digits + " _-.,:/@+"
_CATEGORIES = {"DIGIT": string.digits, "SPACE": " \t", "WORD": "abzAZ019_"}
_parsed = lru_cache(maxsize=64)(import_module("re._parser").parse)


def matching(pattern: str, draws: Draws) -> str:
    try:
        return _sequence(_parsed(pattern), draws)
    except re.error:
        return pattern


def _sequence(items: Any, draws: Draws) -> str:
    return "".join([_item(str(kind), detail, draws) for kind, detail in items])


def _item(kind: str, detail: Any, draws: Draws) -> str:
    match kind:
        case "LITERAL":
            return chr(detail)
        case "ANY" | "NOT_LITERAL":
            return draws.pick(_ALPHABET)
        case "RANGE":
            low, high = detail
            return chr(draws.pick([low, high, low + draws.below(high - low + 1)]))
        case "CATEGORY":
            return draws.pick(_CATEGORIES.get(str(detail).partition("_")[2], _ALPHABET))
        case "IN" if str(detail[0][0]) == "NEGATE":
            return draws.pick(_ALPHABET)
        case "IN":
            return _sequence([draws.pick(detail)], draws)
        case "BRANCH":
            return _sequence(draws.pick(detail[1]), draws)
        case "SUBPATTERN":
            return _sequence(detail[-1], draws)
        case "ATOMIC_GROUP":
            return _sequence(detail, draws)
        case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
            least, most, items = detail
            count = min(least, 5000) + draws.below(min(most - least, 4) + 1)
            return "".join([_sequence(items, draws) for _ in range(count)])
    return ""
