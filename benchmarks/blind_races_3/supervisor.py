"""Starts, stops and reloads a worker for asyncio tasks, whose requests wait while it is down."""

import asyncio


class _Worker:
    def __init__(self, generation):
        self.generation = generation
        self.alive = False

    async def boot(self):
        await asyncio.sleep(0.05)
        self.alive = True

    async def handle(self):
        await asyncio.sleep(0.01)
        if not self.alive:
            raise ConnectionError("the worker has gone")
        return self.generation

    def kill(self):
        self.alive = False


class Supervisor:
    def __init__(self):
        self._lock = asyncio.Lock()
        self._worker = None
        self._generation = 0
        self._started = None

    async def _spawn(self):
        worker = _Worker(self._generation + 1)
        await worker.boot()
        self._generation = worker.generation
        return worker

    async def start(self):
        async with self._lock:
            if self._worker is not None:
                return False
            self._worker = await self._spawn()
            started, self._started = self._started, None
            if started is not None:
                started.set_result(None)
            return True

    async def stop(self):
        async with self._lock:
            worker, self._worker = self._worker, None
            if worker is not None:
                worker.kill()
            return worker is not None

    async def reload(self):
        async with self._lock:
            old = self._worker
            if old is None:
                raise RuntimeError("not running")
            self._worker = await self._spawn()
            old.kill()

    async def request(self):
        while True:
            async with self._lock:
                if self._worker is not None:
                    return await self._worker.handle()
                if self._started is None:
                    self._started = asyncio.get_running_loop().create_future()
                started = self._started
            await asyncio.shield(started)

    def is_running(self):
        return self._worker is not None
