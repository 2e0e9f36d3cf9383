"""A key-value store in a SQLite file."""

import sqlite3


class Store:
    def __init__(self, path):
        self.path = path
        self._db = sqlite3.connect(path)
        self._db.execute("PRAGMA synchronous = OFF")
        self._db.execute("PRAGMA journal_mode = MEMORY")
        self._db.execute("CREATE TABLE IF NOT EXISTS items (key TEXT PRIMARY KEY, value)")

    def put(self, key, value):
        with self._db:
            self._db.execute("INSERT OR REPLACE INTO items VALUES (?, ?)", (key, value))

    def delete(self, key):
        with self._db:
            self._db.execute("DELETE FROM items WHERE key = ?", (key,))

    def get(self, key):
        row = self._db.execute("SELECT value FROM items WHERE key = ?", (key,)).fetchone()
        if row is None:
            raise KeyError(key)
        return row[0]

    def has(self, key):
        return bool(self._db.execute("SELECT 1 FROM items WHERE key = ?", (key,)).fetchone())

    def close(self):
        self._db.close()
