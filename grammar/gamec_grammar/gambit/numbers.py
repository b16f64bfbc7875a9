"""The numbers of a Gambit file, read exactly."""

from __future__ import annotations

import re
from decimal import Decimal
from fractions import Fraction

from lark import Token

from gamec_grammar.gambit.records import Number, Numbers
from gamec_grammar.nodes import Span
from gamec_grammar.problems import refusal, shorten

_FORM = re.compile(r"([-+]?\d+)/(\d+)|[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?0*(\d+))?")
_ITEM = re.compile(r"[^\s,]+")


def span_of(token: Token, begin: int = 0, end: int | None = None) -> Span:
    """Of the token, or of a part of it."""
    assert token.line and token.column
    line, column = token.line, token.column
    end = len(token.rstrip()) if end is None else end
    if "\n" not in token:
        return Span(line, column + begin, line, column + end)

    def place(offset: int) -> tuple[int, int]:
        breaks = token.count("\n", 0, offset)
        return line + breaks, offset - token.rfind("\n", 0, offset) if breaks else column + offset

    return Span(*place(begin), *place(end))


def decimal_places(text: str) -> int | None:
    return -int(Decimal(text).as_tuple().exponent) if set(text) & set(".eE") else None


class NumberReader:
    def __init__(self, max_digits: int) -> None:
        self._max_digits = max_digits
        self._known: dict[str, Number] = {}

    def one(self, token: Token) -> Number:
        return self._number(token.value, token)

    def many(self, token: Token) -> Numbers:
        return Numbers([self._number(text, token) for text in _ITEM.findall(token)], span_of(token))

    def whole(self, token: Token, what: str) -> int:
        if not (token.isdigit() and len(token) < 20):
            message = f"{what} is a whole number, not `{shorten(token)}`."
            raise refusal("gambit-number", message, span_of(token), "Check that nothing before it is left out.")
        return int(token)

    def _number(self, text: str, within: Token) -> Number:
        if text not in self._known:
            form = _FORM.fullmatch(text)
            if fault := self._fault(text, form):
                item = next(each for each in _ITEM.finditer(within) if each[0] == text)
                raise refusal("gambit-number", fault[0], span_of(within, *item.span()), fault[1])
            assert form
            # Decimal, because `int` and `Fraction` refuse text of more than 4,300 digits.
            value = Fraction(int(Decimal(form[1])), int(Decimal(form[2]))) if form[1] else Fraction(Decimal(text))
            self._known[text] = value.numerator if value.denominator == 1 else value
        return self._known[text]

    def _fault(self, text: str, form: re.Match[str] | None) -> tuple[str, str] | None:
        if not form:
            return f"`{shorten(text)}` is not a number.", "Write a number as 3, -0.25, 1e-6 or 1/3."
        if form[2] and not form[2].strip("0"):
            return f"`{shorten(text)}` divides by zero.", "Correct the denominator."
        if len(text) // 2 > self._max_digits or Decimal(form[3] or 0) > self._max_digits:
            return f"This number has more than {self._max_digits:,} digits.", "To allow it, raise --max-digits."
        return None
