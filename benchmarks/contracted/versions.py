"""Reading a version number."""

import re

from icontract import ensure, require

VERSION = re.compile(r"^[0-9]{1,3}\.[0-9]{1,3}(\.[0-9]{1,3})?\Z")


@require(lambda text: VERSION.match(text))
@ensure(lambda result: len(result) == 3)
@ensure(lambda text, result: result[1] == int(text.split(".")[1]))
def parse(text: str) -> list[int]:
    parts = [int(each) for each in text.split(".")]
    return parts + [0] * (3 - len(parts))
