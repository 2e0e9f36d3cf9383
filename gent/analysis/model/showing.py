"""The model's values of the built-in sorts, as ConGu text."""

from collections.abc import Callable
from typing import Any

from gent.engine.model import NOTHING, order_key
from gent.language.spec.show import show_real, show_text
from gent.language.spec.sorts import Sort


def show_value(value: Any, sort: Sort, show_part: Callable[[Any, Sort], str]) -> str:
    match sort.kind:
        case "bool":
            return str(value).lower()
        case "real":
            return show_real(value)
        case "str" | "bytes":
            return show_text(value)
        case "optional":
            return "None" if value is NOTHING else show_part(value, sort.parts[0])
        case "tuple":
            fields = ", ".join(map(show_part, value, sort.parts))
            return f"({fields},)" if len(value) == 1 else f"({fields})"
        case "dict":
            pairs = sorted(value.items(), key=order_key)
            items = [": ".join(map(show_part, pair, sort.parts)) for pair in pairs]
        case "list":
            return f"[{', '.join(show_part(each, sort.parts[0]) for each in value)}]"
        case "set" | "bag" | "braces":
            items = [show_part(each, sort.parts[0]) for each in sorted(value, key=order_key)]
        case _:
            return str(value)
    return f"{{{', '.join(items)}}}"
