"""Every way to call a class, or a module's functions, found by trying it behind the wall."""

import inspect
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from gent.binding.contracts.annotations import SortReader
from gent.binding.contracts.constants import Constants
from gent.binding.contracts.hints import share_constants
from gent.binding.contracts.sources import mentioned, nodes_of, with_helpers
from gent.binding.inspection import instance_attributes, is_method, member
from gent.binding.like.forms import Form, attribute_form
from gent.binding.like.guessing import Guesser
from gent.binding.like.ids import id_givers, id_takers
from gent.binding.like.trying import Bench, History, Way
from gent.engine.sorts import Objects, Opaque, Sort
from gent.engine.sorts.annotated import ABSENT, BOOL, NONE, Samples, inner_sorts

_READING = re.compile(
    r"_*(get|is|has|len|contains|count|find|index|peek|iter|keys|values|items|tell)"
)
_PLAIN = (int, float, str, bytes, bool, type(None))
_CLOCKS = ("time", "monotonic", "perf_counter", "sleep", "now", "utcnow", "today")
_ASYNCIO_CLOCKS = ("time", "sleep", "call_later", "call_at")


class Survey:
    """Of one class, or with no `owner`, of some functions. `subject` is Python for their home."""

    def __init__(
        self,
        bench: Bench,
        reader: SortReader,
        owner: type | None,
        subject: str,
        given: Callable[[str], Sort | None],
    ) -> None:
        self.bench, self.reader, self.owner, self.subject = bench, reader, owner, subject
        self.sort = Objects(owner.__name__) if owner else None
        self.guesser = Guesser(reader, owner, self.sort, given, self._try, list(bench.namespace))
        self.ways: list[Way] = []
        self.gaps: dict[str, str] = {}  # Why a member has no way.
        self.functions: list[Any] = []  # Whose source says which constants matter.
        self.has_stopped_calls = False
        self.ids: Opaque | None = None  # If some call gives random ids, and some call takes them.
        self._histories: list[History] = []
        self._growth: History = []

    def take(self, forms: Sequence[Form], others: Iterable[Any] = ()) -> None:
        """`others` are more functions whose constants are worth trying."""
        self.functions = with_helpers(*(each.function for each in forms), *others)
        attributes = [v for n, v in vars(self.owner or object).items() if "__" not in n]
        constants = Constants(self.functions, attributes)
        share_constants(constants, list(self.guesser.kinds.scalars.values()))
        creators = [each for each in forms if each.kind == "creator"]
        if self.owner:
            self._find_histories(creators, [each for each in forms if each.kind == "method"])
            if not self._histories:
                self.gaps = {creators[0].name: "gent found no arguments to make one with"}
                return
        self.gaps.clear()
        self.ways = self._ways_of(forms)
        self.gaps = {n: why for n, why in self.gaps.items() if all(e.name != n for e in self.ways)}
        share_constants(
            constants, inner_sorts(*(s for e in self.ways for s in e.parameters.values()))
        )
        if self.owner:
            self._pass_ids_back()

    def plain_attributes(self) -> list[Form]:
        """The public ones that hold a number, some text or the like. Others are seldom promised."""
        assert self.owner is not None
        slots = [n for n in dir(self.owner) if inspect.isdatadescriptor(member(self.owner, n))]
        forms = []
        for name in sorted({*instance_attributes(self.owner), *slots}):
            found = member(self.owner, name)
            if not (name.startswith("_") or is_method(found) or isinstance(found, property)):
                forms.append(attribute_form(name))
        return forms

    @property
    def can_change_objects(self) -> bool:
        return any(self.effect(each) not in ("reads", "creates") for each in self.ways)

    @property
    def reads_the_clock(self) -> bool:
        names = (getattr(node, "attr", "") for each in self.functions for node in nodes_of(each))
        if any(way.awaits for way in self.ways) and any(e in _ASYNCIO_CLOCKS for e in names):
            return True
        return any(
            getattr(each, "__name__", "").removesuffix("_ns") in _CLOCKS
            and not inspect.isfunction(each)
            and not inspect.ismodule(each)
            for function in self.functions
            for each in mentioned(function)
        )

    def effect(self, way: Way) -> str:
        """As `gent.engine.likes.Calls.call` names it. A wrong guess only weakens the search."""
        if way.kind in ("creator", "function"):
            return "creates" if way.kind == "creator" or "makes" in way.effects else "reads"
        if re.match(r"\w+ \S+= ", way.code) and way.name.startswith("__i"):
            return "assigns"
        if "makes" in way.effects:
            return "makes"
        if way.kind in ("attribute", "operator"):
            return "reads"
        is_silent = all(each is None for each in way.results)
        may_hide = "hidden" in way.effects and not _READING.match(way.name)
        return "changes" if "changes" in way.effects or is_silent or may_hide else "reads"

    def _ways_of(self, forms: Iterable[Form]) -> list[Way]:
        ways = []
        for form in forms:
            for way in self.guesser.ways(form, self.subject):
                is_field = form.kind == "attribute" and not isinstance(
                    member(self.owner, form.name), property
                )
                if is_field and not (way.accepted and all(type(e) in _PLAIN for e in way.results)):
                    continue
                if way.stopped:
                    self.has_stopped_calls = True
                    self.gaps[form.name] = f"a call {way.stopped}"
                elif way.fit or (way.parameters and not way.is_guessed and form.function):
                    ways.append(way)
                else:
                    self.gaps.setdefault(form.name, "gent found no arguments that it takes")
        return ways

    def _pass_ids_back(self) -> None:
        ids = Opaque("ids")
        givers = list(id_givers(self.bench, self.ways, self._histories))
        takers = id_takers(self.bench, self.ways, givers, ids)
        if not takers:
            return
        self.ids = ids
        self.ways += takers
        paths = {each.way.code: each.path for each in givers}
        for way in self.ways:
            way.id_path = paths.get(way.code, "")

    def _find_histories(self, creators: Sequence[Form], methods: Sequence[Form]) -> None:
        """A new object, one that has grown, and one that has had each change."""
        made = next((each for each in self._ways_of(creators) if each.accepted), None)
        if made is None:
            return
        start = [(made, made.accepted[min(2, len(made.accepted) - 1)])]
        self._histories = [start]
        found = [each for each in self._ways_of(methods) if each.accepted]
        growers = [each for each in found if "grows" in each.effects]
        simplest = sorted(growers, key=lambda e: not set(e.parameters.values()) <= self._plain)[:1]
        self._growth = [(way, row) for way in simplest for row in way.accepted[:3]]
        changes = [(e, e.accepted[0]) for e in found if e.effects & {"changes", "makes"}]
        changes = [(e, row) for e, row in changes if self._is_well_understood(e)]
        self._histories = [[*start, *self._growth], start, [*start, *changes, *self._growth]]
        held = Counter(s.name for way in simplest for s in list(way.parameters.values())[1:2])
        self.guesser.kinds.element = next((e for e in held if e in ("str", "bytes")), "int")

    def _is_well_understood(self, way: Way) -> bool:
        return not way.is_guessed or set(way.parameters.values()) <= self._plain

    @property
    def _plain(self) -> set[Sort | None]:
        return {self.sort, *self.guesser.kinds.scalars.values()}

    def _try(self, way: Way) -> None:
        for sort in inner_sorts(*way.parameters.values()):
            if isinstance(sort, Samples) and sort not in (NONE, BOOL, ABSENT):
                sort.namespace = self.bench.namespace
        self.bench.try_out(way, self._histories, self.owner, self._growth)
