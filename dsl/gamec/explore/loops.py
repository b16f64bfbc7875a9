"""The items that a `for` has still to come, as one number. Equal remainders get the same number."""

from __future__ import annotations

from gamec.values.kinds import Value, fingerprint
from gamec.values.work import PER_CALL, spend

DONE = 0


class Remainders:
    def __init__(self) -> None:
        self.first: list[Value] = [None]
        self.rest = [DONE]
        self._numbers: dict[tuple[Value, int], int] = {}

    def number(self, items: tuple[Value, ...]) -> int:
        spend(PER_CALL * len(items))
        rest = DONE
        for item in reversed(items):
            number = self._numbers.setdefault((fingerprint(item), rest), len(self.rest))
            if number == len(self.rest):
                self.first.append(item)
                self.rest.append(rest)
            rest = number
        return rest
