"""Plain functions for the specs beside this file."""


def interest(balance: int) -> int:
    if balance < 0:
        return -(-balance // 10) - 5
    if balance == 0:
        return 0
    return balance // 50 + 1


def quotient(a: int, b: int) -> int:
    size = abs(a) // abs(b)
    return size if (a < 0) == (b < 0) else -size


def remainder(a: int, b: int) -> int:
    return a - b * quotient(a, b)


def search(keys: list[int], key: int) -> int:
    low, high = 0, len(keys) - 1
    while low <= high:
        middle = (low + high) // 2
        if keys[middle] == key:
            return middle
        if keys[middle] < key:
            low = middle + 1
        else:
            high = middle - 1
    return -1
