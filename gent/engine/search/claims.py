"""What the search of short histories may say that it covered."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ..sorts import Sort

_NO_HISTORIES = "a sample of the shortest histories; there are too many first calls to try each"
_NO_CALLS = "a sample of the calls on small values"


@dataclass
class Coverage:
    length: int = -1  # The most calls, after the creator, of histories that were all tried.
    is_closed: bool = False  # Whether no call on these values leads anywhere new.
    is_blind: bool = False  # Whether a part of the insides could not be read.
    states: int = 0
    elements: dict[Sort, int] = field(default_factory=dict)  # How many of each were used.
    partly_tried: dict[Sort, None] = field(default_factory=dict)  # Some call missed a value.
    sampled: set[str] = field(default_factory=set)  # Operations that missed some arguments.
    left_out: Sequence[str] = ()

    def describe(self) -> str:
        length = f"of up to {self.length} call{'s' if self.length > 1 else ''}"
        if self.is_closed and not self.is_blind:
            length = "of any length"
        values = [f"{count} {getattr(e, 'noun', e)} values" for e, count in self.elements.items()]
        if few := list(dict.fromkeys(each.name for each in self.partly_tried)):
            values.append(
                "a few int values" if few == ["int"] else f"a few values of {', '.join(few)}"
            )
        text = f"every history {length}" + (f" on {' and '.join(values)}" if values else "")
        if self.is_closed and self.partly_tried:
            text += f", which reach {self.states} state{'s' if self.states > 1 else ''}"
        if self.sampled:
            text += f", with a sample of the arguments for {', '.join(sorted(self.sampled))}"
        if self.left_out:
            text += f", leaving out {', '.join(self.left_out)}"
        if self.is_blind:
            text += (
                " (some of the insides cannot be read, so histories that end alike count as one)"
            )
        return text


def claims(passes: Sequence[Coverage], has_objects: bool) -> str:
    """A line for the first pass, and for each later one that got further with fewer calls."""
    if not has_objects:
        is_whole = passes[0].length == 0 and not passes[0].sampled
        return "every call on small values" if is_whole else _NO_CALLS
    lines, longest = [], 0
    for each in passes:
        # Without the calls that were left out, an object may never leave its first state.
        is_idle = each.left_out and each.states < 2
        if not is_idle and (each.length > longest or each.is_closed):
            lines.append(each.describe())
            longest = each.length
            if each.is_closed:
                break
    return "\n".join(lines) or _NO_HISTORIES
