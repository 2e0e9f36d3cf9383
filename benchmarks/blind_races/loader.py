import threading

_MISSING = object()


class Loader:
    """Loads each key once; loads of different keys run side by side."""

    def __init__(self):
        self._lock = threading.Lock()
        self._values = {}
        self._loading = {}

    def get(self, key, load):
        while True:
            with self._lock:
                if key in self._values:
                    return self._values[key]
                done = self._loading.get(key)
                if done is None:
                    done = self._loading[key] = threading.Event()
                    break
            done.wait()
        try:
            value = load()
        except BaseException:
            with self._lock:
                del self._loading[key]
            done.set()
            raise
        with self._lock:
            self._values[key] = value
            del self._loading[key]
        done.set()
        return value

    def peek(self, key):
        with self._lock:
            return self._values.get(key)

    def invalidate(self, key):
        with self._lock:
            return self._values.pop(key, _MISSING) is not _MISSING
