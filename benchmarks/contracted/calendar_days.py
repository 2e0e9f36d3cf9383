"""The length of a month."""

import calendar

from icontract import ensure, require


@require(lambda year: 1583 <= year <= 9999)
@require(lambda month: 1 <= month <= 12)
@ensure(
    lambda year, month, result: (
        result == calendar.mdays[month] + (month == 2 and calendar.isleap(year))
    )
)
def days_in(year: int, month: int) -> int:
    if month == 2:
        return 29 if year % 4 == 0 and (year % 100 != 0 or year % 400 == 0) else 28
    return 30 if month in (4, 6, 9, 11) else 31
