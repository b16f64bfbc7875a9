"""Bring columns of exact numbers into a form that NumPy can compute with, without overflow."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from gamec.evaluate.columns import LARGEST, Column, Const, Rationals, Ratios, filled, size_of
from gamec.values.work import PER_CALL, spend
from gamec_solvers.arrays import Indices

_EXACT = (int, bool, Fraction)


def as_rationals(column: Column) -> Rationals | None:
    """A constant becomes an array with no dimension, which NumPy spreads over the rows."""
    if isinstance(column, Rationals):
        return column
    if isinstance(column, Const) and type(value := column.value) in _EXACT:
        top, bottom = value.numerator, value.denominator
        if max(abs(top), bottom) < LARGEST:
            return Rationals(np.array(value if isinstance(value, bool) else top), bottom, abs(top))
    return None


def over_one_bottom(columns: Sequence[Column]) -> list[Rationals] | None:
    """The columns as int64 over a shared denominator, if they are rationals that fit."""
    spend(5 * PER_CALL)
    parts, bottom = [], 1
    for column in columns:
        if (part := as_rationals(column)) is None:
            return None
        parts.append(part)
        bottom = math.lcm(bottom, part.bottom)
    result = []
    for part in parts:
        if (factor := bottom // part.bottom) == 1 and part.top.itemsize > 1:
            result.append(part)
            continue
        if part.bound * factor >= LARGEST:
            part = tightened(part)
        if max(part.bound * factor, bottom) >= LARGEST:
            return None
        top = part.top.astype(np.int64, copy=False)
        result.append(Rationals(top if factor == 1 else top * factor, bottom, part.bound * factor))
    return result


def as_ratios(column: Column, size: int) -> Ratios | None:
    if isinstance(column, Ratios):
        return column
    if (rationals := as_rationals(column)) is None:
        return None
    parts = filled(rationals.top, size).astype(np.int64, copy=False), np.full(size, rationals.bottom)
    return Ratios(*parts) if rationals.bottom == 1 else lowest_terms(*parts)


def lowest_terms(top: Indices, bottom: Indices) -> Ratios:
    spend(5 * PER_CALL + len(top))
    common = np.gcd(top, bottom) * np.sign(bottom)
    return Ratios(top // common, bottom // common)


def tightened(column: Rationals) -> Rationals:
    return Rationals(column.top, column.bottom, size_of(column.top))
