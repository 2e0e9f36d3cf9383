"""One page of a list, with an optional limit."""

from icontract import ensure, require


@require(lambda start: start >= 0)
@require(lambda limit: limit is None or limit >= 0)
@ensure(lambda rows, start, limit, result: result == rows[start:][:limit])
def page(rows: list[str], start: int, limit: int | None) -> list[str]:
    if limit is None:
        return rows[start:]
    return rows[start : start + limit]
