"""Arithmetic on fractions with a denominator for each row. None means that a result might not fit, or is an error."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from gamec.evaluate.columns import LARGEST, Column, Ratios, size_of, truths
from gamec.evaluate.rationals import as_ratios, lowest_terms
from gamec.values.operators import COMPARISONS, RING
from gamec_solvers.arrays import Indices


def _products(*pairs: tuple[Indices, Indices]) -> list[Indices] | None:
    """Each is small enough to be added to another."""
    fits = all(size_of(a) * size_of(b) < LARGEST // 2 for a, b in pairs)
    return [a * b for a, b in pairs] if fits else None


def arithmetic(symbol: str, left: Column, right: Column, size: int) -> Column | None:
    if symbol not in ("+", "-", "*", "/") or not (a := as_ratios(left, size)) or not (b := as_ratios(right, size)):
        return None
    if symbol in "+-":
        terms = _products((a.top, b.bottom), (b.top, a.bottom), (a.bottom, b.bottom))
        return lowest_terms(RING[symbol](terms[0], terms[1]), terms[2]) if terms else None
    top, bottom = (b.top, b.bottom) if symbol == "*" else (b.bottom, b.top)
    terms = _products((a.top, top), (a.bottom, bottom))
    return lowest_terms(*terms) if terms and bottom.all() else None


def compare(symbol: str, left: Column, right: Column, size: int) -> Column | None:
    if not (a := as_ratios(left, size)) or not (b := as_ratios(right, size)):
        return None
    terms = _products((a.top, b.bottom), (b.top, a.bottom))
    return truths(COMPARISONS[symbol](*terms)) if terms else None


def extreme(symbol: str, arguments: Sequence[Column], size: int) -> Column | None:
    """The least for `<`, and the greatest for `>`."""
    best = as_ratios(arguments[0], size)
    for argument in arguments[1:]:
        other = as_ratios(argument, size)
        if not (best and other and (terms := _products((other.top, best.bottom), (best.top, other.bottom)))):
            return None
        better = COMPARISONS[symbol](*terms)
        best = Ratios(np.where(better, other.top, best.top), np.where(better, other.bottom, best.bottom))
    return best
