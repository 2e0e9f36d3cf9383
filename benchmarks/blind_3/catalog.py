"""A table of products, indexed by id, by code, by price and by tag."""

from __future__ import annotations

from bisect import bisect_left, insort
from collections.abc import Iterable
from dataclasses import dataclass

SWEEP_AT = 12


@dataclass
class _Row:
    code: str
    price: int
    tags: set[str]
    version: int = 0


class Catalog:
    """Codes are unique. Ids count up from 1 and are never used twice."""

    def __init__(self) -> None:
        self._rows: dict[int, _Row] = {}
        self._by_code: dict[str, int] = {}
        self._by_tag: dict[str, set[int]] = {}
        # (price, id, version), in order. Outdated entries stay until the next sweep.
        self._by_price: list[tuple[int, int, int]] = []
        self._dead = 0
        self._last_id = 0

    def __len__(self) -> int:
        return len(self._rows)

    def _is_live(self, entry: tuple[int, int, int]) -> bool:
        row = self._rows.get(entry[1])
        return row is not None and row.version == entry[2]

    def _retire_entry(self) -> None:
        self._dead += 1
        if self._dead >= SWEEP_AT and 2 * self._dead > len(self._by_price):
            self._by_price = [entry for entry in self._by_price if self._is_live(entry)]
            self._dead = 0

    def _unindex_tag(self, row_id: int, tag: str) -> None:
        self._by_tag[tag].discard(row_id)
        if not self._by_tag[tag]:
            del self._by_tag[tag]

    def add(self, code: str, price: int, tags: Iterable[str]) -> int:
        row = _Row(code, price, set(tags))
        if code in self._by_code:
            raise ValueError(f"the code {code!r} is taken")
        self._last_id += 1
        row_id = self._last_id
        self._rows[row_id] = row
        self._by_code[code] = row_id
        insort(self._by_price, (price, row_id, row.version))
        for tag in row.tags:
            self._by_tag.setdefault(tag, set()).add(row_id)
        return row_id

    def update(self, row_id: int, code: str, price: int) -> None:
        row = self._rows[row_id]
        if self._by_code.get(code, row_id) != row_id:
            raise ValueError(f"the code {code!r} is taken")
        del self._by_code[row.code]
        self._by_code[code] = row_id
        row.code = code
        if price != row.price:
            row.price = price
            row.version += 1
            insort(self._by_price, (price, row_id, row.version))
            self._retire_entry()

    def remove(self, row_id: int) -> None:
        row = self._rows.pop(row_id)
        del self._by_code[row.code]
        for tag in row.tags:
            self._unindex_tag(row_id, tag)
        self._retire_entry()

    def tag(self, row_id: int, tag: str) -> None:
        self._rows[row_id].tags.add(tag)
        self._by_tag.setdefault(tag, set()).add(row_id)

    def untag(self, row_id: int, tag: str) -> None:
        row = self._rows[row_id]
        if tag in row.tags:
            row.tags.remove(tag)
            self._unindex_tag(row_id, tag)

    def rename_tag(self, old: str, new: str) -> None:
        """Give every row that has the old tag the new one instead."""
        members = self._by_tag.pop(old, set())
        for row_id in members:
            self._rows[row_id].tags.remove(old)
            self._rows[row_id].tags.add(new)
        if members:
            self._by_tag.setdefault(new, set()).update(members)

    def row(self, row_id: int) -> tuple[str, int, set[str]]:
        row = self._rows[row_id]
        return row.code, row.price, set(row.tags)

    def find(self, code: str) -> int | None:
        return self._by_code.get(code)

    def tagged(self, tags: list[str]) -> list[int]:
        """The ids, in order, of the rows that have all of these tags."""
        if not tags:
            return sorted(self._rows)
        smallest, *others = sorted((self._by_tag.get(tag, set()) for tag in tags), key=len)
        found = set(smallest)
        for members in others:
            found &= members
        return sorted(found)

    def priced(self, low: int, high: int, limit: int | None = None) -> list[int]:
        """The ids with low <= price <= high, by price and then by id."""
        start = bisect_left(self._by_price, (low,))
        stop = bisect_left(self._by_price, (high + 1,))
        ids = [entry[1] for entry in self._by_price[start:stop] if self._is_live(entry)]
        return ids[:limit]
