"""Refuse numbers and collections that are past the limits, before they are built where that can be known."""

from __future__ import annotations

import math
from fractions import Fraction

from gamec.limits import Limits
from gamec.values.faults import Fault, LimitFault
from gamec.values.kinds import Value, is_collection
from gamec.values.work import PER_CALL, PER_ITEM, spend

DIGITS_PER_BIT = math.log10(2)


def check_digits(digits: float, limits: Limits) -> None:
    if digits > limits.max_digits:
        message = f"This number has more than {limits.max_digits:,} digits."
        raise LimitFault("number-too-large", message, "max_digits")


def checked_number(value: Value, limits: Limits) -> Value:
    if isinstance(value, float):
        if not math.isfinite(value):
            raise overflow()
    elif (bits := (abs(value.numerator) | value.denominator).bit_length()) > 3:
        check_digits((bits - 1) * DIGITS_PER_BIT, limits)
        if bits > 64:  # products, and the common factors of fractions, take time that grows with the square
            spend(bits // 16 + bits * bits // (1 << 15 if type(value) is Fraction else 1 << 18))
    return value


def overflow() -> Fault:
    return Fault("float-overflow", "This number is too large to compute with.", "Keep sizes below 1e300.")


def check_items(count: float, what: str, limits: Limits, width: int = 1) -> None:
    """`width` is the length of each item, where they are collections themselves."""
    if count > limits.max_items:
        size = f"{count:,}" if count < 10**18 else "more than 10^18"
        message = f"{what} has {size} items; the limit is {limits.max_items:,}."
        raise LimitFault("too-many-items", message, "max_items")
    if count * width > 10 * limits.max_items:
        message = f"{what} has {count:,} items of {width:,} values each; the limit is {10 * limits.max_items:,} values."
        raise LimitFault("too-many-items", message, "max_items")
    spend(int(count) * (PER_ITEM if width == 1 else 2 * PER_CALL + 2 * width))


def checked_collection(value: Value, limits: Limits) -> Value:
    """A collection can double with each turn of a loop by holding itself twice, so count all that it holds."""
    level, count = [value], 0
    for _ in range(limits.max_nesting):
        count += (more := sum(map(len, level)))
        check_items(count if count > limits.max_items else more, "This collection", limits)
        level = [item for collection in level for item in collection if is_collection(item)]
        if not level:
            return value
    raise LimitFault("too-deep", f"Collections are nested more than {limits.max_nesting} deep here.", "max_nesting")


def log10_comb(n: int, k: int) -> float:
    """A lower bound that is close enough to refuse what is far too large."""
    k = min(k, n - k)
    return 0.0 if k <= 0 else min(k, 10**9) * (math.log10(n) - math.log10(k))
