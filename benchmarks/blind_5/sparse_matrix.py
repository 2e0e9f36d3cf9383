"""A sparse integer matrix in compressed rows, with recent writes held in an overlay."""

from bisect import bisect_left

MAX_OVERLAY = 8


class SparseMatrix:
    def __init__(self, rows, columns):
        if rows < 1 or columns < 1:
            raise ValueError("a matrix needs at least one row and one column")
        self._shape = (rows, columns)
        self._load({})

    def _load(self, cells):
        self._starts = [0] * (self._shape[0] + 1)
        self._columns, self._values = [], []
        for (row, column), value in sorted(cells.items()):
            if value:
                self._starts[row + 1] += 1
                self._columns.append(column)
                self._values.append(value)
        for row in range(self._shape[0]):
            self._starts[row + 1] += self._starts[row]
        self._overlay = {}  # A zero here hides a stored value.
        self._sums = {}
        self._count = len(self._values)

    def _cells(self):
        cells = {}
        for row in range(self._shape[0]):
            for at in range(self._starts[row], self._starts[row + 1]):
                cells[row, self._columns[at]] = self._values[at]
        cells.update(self._overlay)
        return cells

    def _stored(self, row, column):
        end = self._starts[row + 1]
        at = bisect_left(self._columns, column, self._starts[row], end)
        return self._values[at] if at < end and self._columns[at] == column else 0

    def _check(self, row, column=0):
        if not (0 <= row < self._shape[0] and 0 <= column < self._shape[1]):
            raise IndexError("no such cell")

    def shape(self):
        return self._shape

    def nonzeros(self):
        return self._count

    def get(self, row, column):
        self._check(row, column)
        if (row, column) in self._overlay:
            return self._overlay[row, column]
        return self._stored(row, column)

    def put(self, row, column, value):
        old = self.get(row, column)
        if value == old:
            return
        self._count += bool(value) - bool(old)
        self._sums.pop(row, None)
        self._overlay[row, column] = value
        if len(self._overlay) > MAX_OVERLAY:
            self._load(self._cells())

    def row_sum(self, row):
        self._check(row)
        if row not in self._sums:
            total = sum(self._values[self._starts[row] : self._starts[row + 1]])
            for (r, column), value in self._overlay.items():
                if r == row:
                    total += value - self._stored(row, column)
            self._sums[row] = total
        return self._sums[row]

    def scale_row(self, row, factor):
        self._check(row)
        if factor == 0:
            self._load({at: v for at, v in self._cells().items() if at[0] != row})
            return
        for at in range(self._starts[row], self._starts[row + 1]):
            self._values[at] *= factor
        for place in self._overlay:
            if place[0] == row:
                self._overlay[place] *= factor
        if row in self._sums:
            self._sums[row] *= factor

    def add_row(self, target, source):
        """Add the source row to the target row."""
        self._check(target)
        self._check(source)
        terms = [(c, v) for (r, c), v in self._cells().items() if r == source]
        for column, value in terms:
            self.put(target, column, self.get(target, column) + value)

    def transpose(self):
        cells = {(column, row): value for (row, column), value in self._cells().items()}
        self._shape = self._shape[::-1]
        self._load(cells)

    def resize(self, rows, columns):
        if rows < 1 or columns < 1:
            raise ValueError("a matrix needs at least one row and one column")
        if rows >= self._shape[0] and columns >= self._shape[1]:
            self._starts += [self._starts[-1]] * (rows - self._shape[0])
            self._shape = (rows, columns)
            return
        kept = {(r, c): v for (r, c), v in self._cells().items() if r < rows and c < columns}
        self._shape = (rows, columns)
        self._load(kept)

    def to_dict(self):
        return {place: value for place, value in self._cells().items() if value}
