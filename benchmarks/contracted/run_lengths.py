"""Run-length coding of text."""

from icontract import ensure


@ensure(lambda text, result: "".join(letter * count for letter, count in result) == text)
@ensure(lambda result: all(0 < count <= 9 for _, count in result))
def encode(text: str) -> list[tuple[str, int]]:
    runs: list[tuple[str, int]] = []
    for letter in text:
        if runs and runs[-1][0] == letter and runs[-1][1] < 9:
            runs[-1] = (letter, runs[-1][1] + 1)
        else:
            runs.append((letter, 1))
    return runs
