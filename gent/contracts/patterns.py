"""Strings that are likely to match a regular expression. The precondition has the last word."""

import re
import string
from functools import lru_cache
from random import Random
from re import _parser
from typing import Any

_ALPHABET = string.ascii_letters + string.digits + " _-.,:/@+"
_CATEGORIES = {"DIGIT": string.digits, "SPACE": " \t", "WORD": "abzAZ019_"}
_parsed = lru_cache(maxsize=64)(_parser.parse)


def matching(pattern: str, random: Random) -> str:
    try:
        return _sequence(_parsed(pattern), random)
    except re.error:
        return pattern


def _sequence(items: Any, random: Random) -> str:
    return "".join([_item(str(kind), detail, random) for kind, detail in items])


def _item(kind: str, detail: Any, random: Random) -> str:
    match kind:
        case "LITERAL":
            return chr(detail)
        case "ANY" | "NOT_LITERAL":
            return random.choice(_ALPHABET)
        case "RANGE":
            return chr(random.choice([*detail, random.randint(*detail)]))
        case "CATEGORY":
            return random.choice(_CATEGORIES.get(str(detail).partition("_")[2], _ALPHABET))
        case "IN" if str(detail[0][0]) == "NEGATE":
            return random.choice(_ALPHABET)
        case "IN":
            return _sequence([random.choice(detail)], random)
        case "BRANCH":
            return _sequence(random.choice(detail[1]), random)
        case "SUBPATTERN":
            return _sequence(detail[-1], random)
        case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
            least, most, items = detail
            count = random.randint(least, min(most, least + 4))
            return "".join([_sequence(items, random) for _ in range(count)])
    return ""
