"""A text editor with bounded undo, redo and a saved mark."""

from collections import deque

UNDO_LIMIT = 10


class Editor:
    """Keeps edits as deltas. Each edit makes a revision with its own number."""

    def __init__(self):
        self._chars, self._text = [], ""
        self._undo, self._redo = deque(maxlen=UNDO_LIMIT), []
        self._revision = self._latest = self._saved = 0

    def _splice(self, at, old, new):
        self._chars[at : at + len(old)] = new
        self._text = None

    def _edit(self, start, stop, new):
        if not 0 <= start <= stop <= len(self._chars):
            raise IndexError("outside the text")
        old = "".join(self._chars[start:stop])
        if old == new:
            return
        self._redo.clear()
        self._latest += 1
        self._undo.append((start, old, new, self._revision, self._latest))
        self._revision = self._latest
        self._splice(start, old, new)

    def insert(self, at, text):
        self._edit(at, at, text)

    def replace(self, start, stop, text):
        """Replace a span. An edit that changes nothing is not recorded."""
        self._edit(start, stop, text)

    def undo(self):
        if not self._undo:
            return False
        at, old, new, self._revision, _ = step = self._undo.pop()
        self._splice(at, new, old)
        self._redo.append(step)
        return True

    def redo(self):
        if not self._redo:
            return False
        at, old, new, _, self._revision = step = self._redo.pop()
        self._splice(at, old, new)
        self._undo.append(step)
        return True

    def save(self):
        self._saved = self._revision

    def modified(self):
        """Whether this is another revision than the saved one."""
        return self._revision != self._saved

    def text(self):
        if self._text is None:
            self._text = "".join(self._chars)
        return self._text
