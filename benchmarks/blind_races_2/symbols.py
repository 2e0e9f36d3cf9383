"""A table that gives each name a small number, and whose readers take no lock."""

import threading


class SymbolTable:
    """Numbers count up from zero. A name is in the table once `_numbers` has it."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._names: list[str] = []
        self._lock = threading.Lock()

    def intern(self, name: str) -> int:
        """The name's number, which is the next free one if the name is new."""
        number = self._numbers.get(name)
        if number is not None:
            return number
        with self._lock:
            if name in self._numbers:
                return self._numbers[name]
            number = len(self._names)
            self._names.append(name)
            self._numbers[name] = number
            return number

    def find(self, name: str) -> int | None:
        """The name's number, if it has one."""
        return self._numbers.get(name)

    def name_of(self, number: int) -> str:
        if not 0 <= number < len(self._numbers):
            raise LookupError(f"no symbol has the number {number}")
        return self._names[number]

    def snapshot(self) -> list[str]:
        """Every name, in order of number."""
        return self._names[: len(self._numbers)]

    def __contains__(self, name: str) -> bool:
        return name in self._numbers

    def __len__(self) -> int:
        return len(self._numbers)
