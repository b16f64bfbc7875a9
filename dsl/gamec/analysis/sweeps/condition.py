"""Judge a condition on a value that is known only to lie between two bounds."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from gamec import program
from gamec.check.expressions import Place
from gamec.check.given import expressions_in
from gamec.diagnostics import UsageError, usage_error
from gamec.evaluate.columns import Const, to_values
from gamec.limits import Limits
from gamec.values.faults import Fault
from gamec.values.kinds import Exact, Value
from gamec.values.operators import RING
from gamec_grammar import ParseError, parse_list

VALUE = "value"
_HINT = 'Write a condition on `value` and the parameters, as in "value >= 0.95".'


class Interval(NamedTuple):
    """Of a condition: (0, 0) for false, (1, 1) for true, and (0, 1) for either."""

    low: Exact
    high: Exact


class _Unknown(Exception):
    """No bounds can be given for a part of the condition."""


class Condition:
    def __init__(self, text: str, checked: program.Program, limits: Limits) -> None:
        self._text = text
        if VALUE in checked.constants:
            raise self._wrong("The game has a constant called `value`, which could be meant.", "Rename the constant.")
        expressions = expressions_in(checked, limits)
        self._evaluator = expressions.builder.evaluator
        try:
            parts = parse_list(text)
        except ParseError as failure:
            raise self._wrong(failure.problems[0].message, failure.problems[0].hint) from None
        if len(parts) > 1:
            raise self._wrong("A comma makes it a list.", "Join conditions with `and` or `or`. Write decimals as 0.95.")
        with expressions.findings.part(parts[0].span):
            self._expr = expressions.check(parts[0], Place(local=frozenset([VALUE])))
        if errors := expressions.findings.errors:
            raise self._wrong(errors[0].message, None if errors[0].code == "unknown-name" else errors[0].hint)
        self._check_kind()

    def _check_kind(self) -> None:
        """A trial with any value shows what would be wrong with all."""
        try:
            result = self._at(self._expr, Fraction(3, 7))
        except Fault as fault:
            if fault.code in ("wrong-kind", "float-misuse"):
                raise self._wrong(fault.message, fault.hint) from None
        else:
            if not isinstance(result, bool):
                raise self._wrong("It is not true or false.")

    def _wrong(self, cause: str, hint: str | None = None) -> UsageError:
        return usage_error("bad-condition", f"Cannot use the condition `{self._text}`. {cause}", hint or _HINT)

    def holds(self, bounds: tuple[float, float], exact: Fraction | None) -> bool | None:
        """None unless the answer is the same for every value between the bounds."""
        try:
            if exact is not None or not self._expr.reads:
                return bool(self._at(self._expr, exact or 0))
            if not math.isfinite(bounds[1] - bounds[0]):
                return None
            low, high = _truth(self._over(self._expr, Interval(*map(Fraction, bounds))))
        except _Unknown:
            return None
        except Fault as fault:
            raise self._wrong(fault.message, fault.hint) from None
        return bool(low) if low == high else None

    def _at(self, expr: program.Expr, value: Exact) -> Value:
        return to_values(self._evaluator.column(expr, {VALUE: Const(value)}, 1), 1)[0]

    def _over(self, expr: program.Expr, value: Interval) -> Interval:
        if not expr.reads or value.low == value.high:
            if not isinstance(number := self._at(expr, value.low), Exact):
                raise _Unknown
            return Interval(number, number)
        match expr:
            case program.Variable():
                return value
            case program.Arithmetic():
                result = self._over(expr.operands[0], value)
                for symbol, operand in zip(expr.operators, expr.operands[1:], strict=True):
                    result = self._arithmetic(symbol, result, self._over(operand, value))
                return result
            case program.Comparison():
                return _compared(expr.operator, self._over(expr.left, value), self._over(expr.right, value))
            case program.Logic():
                return self._logic(expr, value)
            case program.Operation(name=name) if name in _OPERATIONS:
                return _OPERATIONS[name](*(self._over(argument, value) for argument in expr.arguments))
        raise _Unknown

    def _logic(self, expr: program.Logic, value: Interval) -> Interval:
        """As in the language, operands after the one that settles it are not evaluated."""
        settling, combine = (0, min) if expr.operator == "and" else (1, max)
        result = Interval(1 - settling, 1 - settling)
        for operand in expr.operands:
            result = Interval(*map(combine, result, _truth(self._over(operand, value))))
            if result == (settling, settling):
                break
        return result

    def _arithmetic(self, symbol: str, left: Interval, right: Interval) -> Interval:
        if symbol == "^" and right.low == right.high and right.low in range(100):
            ends = [end ** int(right.low) for end in (left if right.low % 2 else _size(left))]
        elif symbol == "/" and not right.low <= 0 <= right.high:
            ends = [Fraction(top, bottom) for top, bottom in product(left, right)]
        elif symbol in RING:
            ends = [RING[symbol](*pair) for pair in product(left, right)]
        else:
            raise _Unknown
        return Interval(min(ends), max(ends))


def _truth(number: Interval) -> Interval:
    return _compared("!=", number, Interval(0, 0))


def _negated(truth: Interval) -> Interval:
    return Interval(1 - truth.high, 1 - truth.low)


def _compared(symbol: str, left: Interval, right: Interval) -> Interval:
    match symbol:
        case "<":
            return Interval(left.high < right.low, left.low < right.high)
        case ">":
            return _compared("<", right, left)
        case "!=":
            return Interval(*map(max, _compared("<", left, right), _compared(">", left, right)))
        case "<=" | ">=" | "==":
            return _negated(_compared({"<=": ">", ">=": "<", "==": "!="}[symbol], left, right))
    raise _Unknown


def _size(number: Interval) -> Interval:
    return Interval(max(number.low, -number.high, 0), max(-number.low, number.high))


def _rising(function: Callable[..., Exact]) -> Callable[..., Interval]:
    return lambda *arguments: Interval(*(function(*ends) for ends in zip(*arguments, strict=True)))


_OPERATIONS: dict[str, Callable[..., Interval]] = {
    "-x": lambda number: Interval(-number.high, -number.low),
    "not x": lambda number: _negated(_truth(number)),
    "abs": _size,
    "min": _rising(min),
    "max": _rising(max),
    "floor": _rising(math.floor),
    "ceil": _rising(math.ceil),
    "sign": _rising(lambda number: (number > 0) - (number < 0)),
}
