"""Splitting bytes, with a contracted helper further down."""

from icontract import ensure, require


@require(lambda data, start, size: 0 <= start < len(data) and size > 0)
def _piece(data: bytes, start: int, size: int) -> bytes:
    return data[start : start + size]


@require(lambda size: size > 0)
@ensure(lambda data, result: b"".join(result) == data)
def split(data: bytes, size: int) -> list[bytes]:
    return [_piece(data, start, size) for start in range(0, len(data), size)]
