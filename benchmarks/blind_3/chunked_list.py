"""A list kept in short chunks, so that an edit in the middle moves few items."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator, MutableSequence
from itertools import accumulate, chain
from typing import Any, TypeVar

T = TypeVar("T")

MAX_CHUNK = 16
MIN_CHUNK = 4


class ChunkedList(MutableSequence[T]):
    """A mutable sequence. No chunk is empty, and their offsets are worked out on demand."""

    def __init__(self, items: Iterable[T] = ()) -> None:
        self._chunks: list[list[T]] = []
        self._size = 0
        self._starts: list[int] | None = None
        self.extend(items)

    def _offsets(self) -> list[int]:
        if self._starts is None:
            self._starts = list(accumulate(map(len, self._chunks), initial=0))[:-1]
        return self._starts

    def _locate(self, index: int) -> tuple[int, int]:
        if index < 0:
            index += self._size
        if not 0 <= index < self._size:
            raise IndexError("index out of range")
        starts = self._offsets()
        number = bisect_right(starts, index) - 1
        return number, index - starts[number]

    def _split(self, number: int) -> None:
        chunk = self._chunks[number]
        if len(chunk) > MAX_CHUNK:
            half = len(chunk) // 2
            self._chunks[number : number + 1] = [chunk[:half], chunk[half:]]
            self._starts = None

    def _merge(self, number: int) -> None:
        chunks = self._chunks
        if not chunks[number]:
            del chunks[number]
        elif len(chunks[number]) < MIN_CHUNK and len(chunks) > 1:
            small = chunks.pop(number)
            if number == 0:
                chunks[0][:0] = small
                self._split(0)
            else:
                chunks[number - 1].extend(small)
                self._split(number - 1)

    def _replace(self, items: list[T]) -> None:
        self.clear()
        self.extend(items)

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[T]:
        return chain.from_iterable(self._chunks)

    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return ChunkedList(list(self)[index])
        number, place = self._locate(index)
        return self._chunks[number][place]

    def __setitem__(self, index: int | slice, value: Any) -> None:
        if isinstance(index, slice):
            items = list(self)
            items[index] = value
            self._replace(items)
        else:
            number, place = self._locate(index)
            self._chunks[number][place] = value

    def __delitem__(self, index: int | slice) -> None:
        if isinstance(index, slice):
            self._delete_slice(index)
            return
        number, place = self._locate(index)
        del self._chunks[number][place]
        self._size -= 1
        self._starts = None
        self._merge(number)

    def _delete_slice(self, part: slice) -> None:
        places = range(self._size)[part]
        if len(places) > MAX_CHUNK:
            self._replace([item for i, item in enumerate(self) if i not in places])
        else:
            for place in sorted(places, reverse=True):
                del self[place]

    def insert(self, index: int, value: T) -> None:
        if index < 0:
            index = max(0, index + self._size)
        if index >= self._size:
            self.append(value)
            return
        number, place = self._locate(index)
        self._chunks[number].insert(place, value)
        self._size += 1
        if number < len(self._chunks) - 1:
            self._starts = None
        self._split(number)

    def append(self, value: T) -> None:
        if not self._chunks or len(self._chunks[-1]) >= MAX_CHUNK:
            self._chunks.append([])
            if self._starts is not None:
                self._starts.append(self._size)
        self._chunks[-1].append(value)
        self._size += 1

    def extend(self, values: Iterable[T]) -> None:
        for value in list(values) if values is self else values:
            self.append(value)

    def clear(self) -> None:
        self._chunks, self._size, self._starts = [], 0, None

    def reverse(self) -> None:
        self._chunks = [chunk[::-1] for chunk in reversed(self._chunks)]
        self._starts = None

    def copy(self) -> ChunkedList[T]:
        twin: ChunkedList[T] = ChunkedList()
        twin._chunks = [chunk[:] for chunk in self._chunks]
        twin._size = self._size
        return twin

    __copy__ = copy

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, ChunkedList):
            return NotImplemented
        return self._size == other._size and list(self) == list(other)

    def __repr__(self) -> str:
        return f"ChunkedList({list(self)!r})"
