"""Merging intervals that overlap."""

from dataclasses import dataclass

from icontract import ensure, require


@dataclass(frozen=True)
class Interval:
    low: int
    high: int


@require(lambda spans: all(each.low <= each.high for each in spans))
@ensure(lambda result: all(result[i].high < result[i + 1].low for i in range(len(result) - 1)))
@ensure(
    lambda spans, result: all(
        any(r.low <= s.low and s.high <= r.high for r in result) for s in spans
    )
)
def merged(spans: list[Interval]) -> list[Interval]:
    done: list[Interval] = []
    for span in sorted(spans, key=lambda each: each.low):
        if done and span.low <= done[-1].high:
            done[-1] = Interval(done[-1].low, max(done[-1].high, span.high))
        else:
            done.append(span)
    return done
