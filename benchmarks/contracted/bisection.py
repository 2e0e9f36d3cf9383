"""The leftmost place at which a key can go in a sorted list."""

from icontract import ensure, require


@require(lambda keys: all(keys[i] <= keys[i + 1] for i in range(len(keys) - 1)))
@ensure(lambda keys, key, result: all(each < key for each in keys[:result]))
@ensure(lambda keys, key, result: all(each >= key for each in keys[result:]))
def place(keys: list[int], key: int) -> int:
    low, high = 0, len(keys)
    while low < high:
        middle = (low + high) // 2
        if keys[middle] < key:
            low = middle + 1
        else:
            high = middle
    return low
