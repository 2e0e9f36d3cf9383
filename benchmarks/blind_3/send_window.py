"""The sending half of a reliable datagram protocol with short sequence numbers."""

from __future__ import annotations

import heapq
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

P = TypeVar("P")

SEQUENCE_SPACE = 32
FIRST_TIMEOUT = 1.0
MAX_TIMEOUT = 8.0
DUPLICATE_ACKS = 3


@dataclass
class _Packet(Generic[P]):
    payload: P
    timeout: float
    due: float | None  # None once it is selectively acknowledged.


class SendWindow(Generic[P]):
    """A packet is sent again when it is due, and its timeout then doubles, up to a limit."""

    def __init__(self, size: int, clock: Callable[[], float]) -> None:
        if not 0 < size <= SEQUENCE_SPACE // 2:
            raise ValueError("the window must fit in half of the sequence space")
        self._size, self._clock = size, clock
        self._base = 0  # Counts on without wrapping.
        self._flight: deque[_Packet[P]] = deque()
        self._timers: list[tuple[float, int]] = []  # A heap, with cancelled timers left in.
        self._duplicates = 0

    def in_flight(self) -> int:
        return len(self._flight)

    def _arm(self, number: int, delay: float) -> None:
        due = self._clock() + delay
        self._flight[number - self._base].due = due
        heapq.heappush(self._timers, (due, number))

    def _is_armed(self, due: float, number: int) -> bool:
        return number >= self._base and self._flight[number - self._base].due == due

    def send(self, payload: P) -> int:
        """Give the packet's sequence number."""
        if len(self._flight) >= self._size:
            raise BufferError("the window is full")
        number = self._base + len(self._flight)
        self._flight.append(_Packet(payload, FIRST_TIMEOUT, None))
        self._arm(number, FIRST_TIMEOUT)
        return number % SEQUENCE_SPACE

    def ack(self, expected: int) -> int:
        """The peer has all before `expected`. Give the number of packets that this frees.

        The third duplicate in a row makes the oldest packet due at once.
        """
        count = (expected - self._base) % SEQUENCE_SPACE
        if count > len(self._flight):
            return 0
        if count:
            for _ in range(count):
                self._flight.popleft()
            self._base += count
            self._duplicates = 0
        elif self._flight:
            self._duplicates += 1
            if self._duplicates == DUPLICATE_ACKS:
                self._arm(self._base, 0)
        return count

    def sack(self, sequence: int) -> None:
        """The peer has this packet, though not all before it: stop its timer."""
        place = (sequence - self._base) % SEQUENCE_SPACE
        if 0 < place < len(self._flight):
            self._flight[place].due = None

    def poll(self) -> list[tuple[int, P]]:
        """The packets to send again now, oldest first."""
        now = self._clock()
        numbers = set()
        while self._timers and self._timers[0][0] <= now:
            due, number = heapq.heappop(self._timers)
            if self._is_armed(due, number):
                numbers.add(number)
        again = []
        for number in sorted(numbers):
            packet = self._flight[number - self._base]
            packet.timeout = min(2 * packet.timeout, MAX_TIMEOUT)
            self._arm(number, packet.timeout)
            again.append((number % SEQUENCE_SPACE, packet.payload))
        return again

    def next_timeout(self) -> float | None:
        """The seconds until `poll` has something to give."""
        while self._timers and not self._is_armed(*self._timers[0]):
            heapq.heappop(self._timers)
        if not self._timers:
            return None
        return max(0.0, self._timers[0][0] - self._clock())
