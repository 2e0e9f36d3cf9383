"""Takes numbered packets in any order, and gives them to asyncio consumers in sequence."""

import asyncio
from collections import deque


class Resequencer:
    def __init__(self):
        self._next = 0
        self._held = {}
        self._closed = False
        self._waiters = deque()

    def _wake_one(self):
        if self._next not in self._held:
            return
        for waiter in self._waiters:
            if not waiter.done():
                waiter.set_result(None)
                return

    def _advance(self):
        self._next += 1
        self._wake_one()

    def offer(self, number, payload):
        if self._closed or number < self._next or number in self._held:
            return False
        self._held[number] = payload
        self._wake_one()
        return True

    def skip(self):
        if self._closed or self._next in self._held:
            return False
        self._advance()
        return True

    async def receive(self):
        while self._next not in self._held:
            if self._closed:
                raise EOFError("closed")
            waiter = asyncio.get_running_loop().create_future()
            self._waiters.append(waiter)
            try:
                await waiter
            except asyncio.CancelledError:
                self._wake_one()
                raise
            finally:
                self._waiters.remove(waiter)
        payload = self._held.pop(self._next)
        self._advance()
        return payload

    def close(self):
        self._closed = True
        for waiter in self._waiters:
            if not waiter.done():
                waiter.set_result(None)

    def expected(self):
        return self._next
