import asyncio


class _Entry:
    def __init__(self):
        self.lock = asyncio.Lock()
        self.users = 0


class KeyedLock:
    """One lock for each key, dropped when its reference count falls to nought."""

    def __init__(self):
        self._entries = {}

    def _unref(self, key, entry):
        entry.users -= 1
        if entry.users == 0:
            del self._entries[key]

    async def acquire(self, key):
        entry = self._entries.get(key)
        if entry is None:
            entry = self._entries[key] = _Entry()
        entry.users += 1
        try:
            await entry.lock.acquire()
        except BaseException:
            self._unref(key, entry)
            raise

    def release(self, key):
        entry = self._entries[key]
        entry.lock.release()
        self._unref(key, entry)

    def locked(self, key):
        entry = self._entries.get(key)
        return entry is not None and entry.lock.locked()
