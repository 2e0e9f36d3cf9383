"""The screen of a terminal emulator: wrapping, a scroll region, scrollback and cached rows."""

from collections import deque

SCROLLBACK = 10


class Terminal:
    def __init__(self, width, height):
        if width < 1 or height < 1:
            raise ValueError("the screen must have at least one cell")
        self._width, self._height = width, height
        self._rows = [self._blank() for _ in range(height)]
        self._text = [None] * height  # Each row as a string, or None if it has changed.
        self._history = deque(maxlen=SCROLLBACK)
        self._x = self._y = 0
        self._wrap = False  # The last column is written, so the next character wraps.
        self._top, self._bottom = 0, height - 1
        self._saved = (0, 0, False)

    def _blank(self):
        return [" "] * self._width

    def _shift(self, remove_at, insert_at):
        del self._rows[remove_at], self._text[remove_at]
        self._rows.insert(insert_at, self._blank())
        self._text.insert(insert_at, None)

    def line(self, y):
        if not 0 <= y < self._height:
            raise IndexError("no such row")
        if self._text[y] is None:
            self._text[y] = "".join(self._rows[y])
        return self._text[y]

    def cursor(self):
        return self._x, self._y

    def scrollback(self):
        return list(self._history)

    def put(self, char):
        if self._wrap:
            self.newline()
        self._rows[self._y][self._x] = char
        self._text[self._y] = None
        if self._x == self._width - 1:
            self._wrap = True
        else:
            self._x += 1

    def newline(self):
        self._x, self._wrap = 0, False
        if self._y == self._bottom:
            if self._top == 0:
                self._history.append(self.line(0))
            self._shift(self._top, self._bottom)
        elif self._y < self._height - 1:
            self._y += 1

    def reverse_index(self):
        self._wrap = False
        if self._y == self._top:
            self._shift(self._bottom, self._top)
        elif self._y > 0:
            self._y -= 1

    def move(self, x, y):
        self._x = min(max(x, 0), self._width - 1)
        self._y = min(max(y, 0), self._height - 1)
        self._wrap = False

    def set_region(self, top, bottom):
        if not 0 <= top < bottom < self._height:
            raise ValueError("bad scroll region")
        self._top, self._bottom = top, bottom
        self.move(0, 0)

    def delete_chars(self, count):
        """Remove characters at the cursor, and pull the rest of the row left."""
        row = self._rows[self._y]
        del row[self._x : self._x + count]
        row += [" "] * (self._width - len(row))
        self._text[self._y] = None
        self._wrap = False

    def save_cursor(self):
        self._saved = (self._x, self._y, self._wrap)

    def restore_cursor(self):
        self._x, self._y, self._wrap = self._saved

    def set_height(self, height):
        """Add or drop rows at the bottom, and reset the scroll region."""
        if height < 1:
            raise ValueError("the screen must have at least one cell")
        extra = height - self._height
        self._rows = self._rows[:height] + [self._blank() for _ in range(extra)]
        self._text = self._text[:height] + [None] * extra
        self._height = height
        self._top, self._bottom = 0, height - 1
        self._y = min(self._y, height - 1)
        x, y, wrap = self._saved
        self._saved = (x, min(y, height - 1), wrap)
