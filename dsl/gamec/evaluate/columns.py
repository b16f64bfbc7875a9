"""A column holds one value for each of many rows.

Numbers and short tuples have array forms. Anything else is boxed, and `apply` runs a plain function once for each
distinct value, so every operation works on every column and the array forms are only the quick way.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamec.values.kinds import Value, fingerprint, simplest
from gamec.values.sizes import overflow
from gamec.values.work import PER_CALL, spend
from gamec_solvers.arrays import Floats, Indices, Mask, starts

LARGEST = 2**61  # numerators and denominators stay below this, so that a sum or a doubling of them fits in int64
WIDEST = 32  # a longer tuple is boxed
FEW = 8  # so few rows are quicker to go through in Python than to prepare for NumPy
_EXACT = (int, bool, Fraction)


@dataclass(slots=True, eq=False)
class Const:
    value: Value


@dataclass(slots=True, eq=False)
class Rationals:
    top: NDArray[Any]  # int64, or bool for true and false
    bottom: int
    bound: int  # no numerator is larger than this in size


@dataclass(slots=True, eq=False)
class Ratios:
    """Fractions that share no small denominator, such as x / y. Each is in its lowest terms."""

    top: Indices
    bottom: Indices


@dataclass(slots=True, eq=False)
class Reals:
    data: Floats


@dataclass(slots=True, eq=False)
class Tuples:
    items: tuple[Column, ...]


@dataclass(slots=True, eq=False)
class Boxed:
    codes: Indices
    values: Sequence[Value]  # some may be unused


Column = Const | Rationals | Ratios | Reals | Tuples | Boxed


def integers(data: NDArray[Any]) -> Rationals:
    return Rationals(data, 1, size_of(data))


def truths(mask: Mask) -> Rationals:
    return Rationals(mask, 1, 1)


def size_of(data: NDArray[Any]) -> int:
    return max(int(data.max(initial=0)), -int(data.min(initial=0)))


def take(column: Column, rows: Indices) -> Column:
    if isinstance(column, Const):
        return column
    if isinstance(column, Rationals):
        return Rationals(column.top.take(rows), column.bottom, column.bound)
    if isinstance(column, Boxed):
        return Boxed(column.codes.take(rows), column.values)
    if isinstance(column, Reals):
        return Reals(column.data.take(rows))
    if isinstance(column, Ratios):
        return Ratios(column.top.take(rows), column.bottom.take(rows))
    return Tuples(tuple(take(item, rows) for item in column.items))


def from_values(values: Sequence[Value]) -> Column:
    """The column with these rows, in the quickest form that holds them."""
    kinds = set(map(type, values))
    if len(values) == 1 or (kinds == {int} and values[0] == values[-1] and len(set(values)) == 1):
        return Const(values[0])
    if kinds == {bool}:
        return truths(np.array(values, np.bool_))
    if kinds == {float}:
        return Reals(np.array(values, np.float64))
    if kinds <= {int, bool, Fraction} and (rationals := _rationals(values, Fraction in kinds)):
        return rationals
    keys = list(map(_key, values)) if len(kinds) > 1 or issubclass(type(values[0]), tuple) else values
    codes: dict[Value, int] = {}
    column = [codes.setdefault(key, len(codes)) for key in keys]
    if len(codes) == 1:
        return Const(values[0])
    return Boxed(np.array(column, np.int64), list(dict(zip(column, values, strict=True)).values()))


def _key(value: Value) -> Value:
    return isinstance(value, bool), fingerprint(value)


def _rationals(values: Sequence[Value], has_fractions: bool) -> Rationals | None:
    bottom = 1
    if has_fractions:
        for denominator in {value.denominator for value in values}:
            if (bottom := math.lcm(bottom, denominator)) >= LARGEST:
                return None
        values = [value.numerator * (bottom // value.denominator) for value in values]
    bound = max(max(values, default=0), -min(values, default=0))
    return Rationals(np.array(values, np.int64), bottom, int(bound)) if bound < LARGEST else None


def to_values(column: Column, size: int) -> list[Value]:
    if isinstance(column, Const):
        return [column.value] * size
    if isinstance(column, Boxed):
        return [column.values[code] for code in column.codes.tolist()]
    if isinstance(column, Tuples):
        return list(zip(*(to_values(item, size) for item in column.items), strict=True))
    if isinstance(column, Reals):
        return list(column.data.tolist())
    tops: list[Value] = column.top.tolist()
    if isinstance(column, Rationals) and column.bottom == 1:
        return tops
    spend(3 * PER_CALL * size)
    bottoms = column.bottom.tolist() if isinstance(column, Ratios) else [column.bottom] * size
    return list(map(simplest, map(Fraction, tops, bottoms)))


def distinct(columns: Sequence[Column], size: int) -> tuple[Indices, Indices]:
    """The first row of each distinct combination of values, and for each row the number of its combination."""
    key: Indices = np.zeros(size, np.int64)
    span = 1
    for codes, count in (part for column in columns for part in _codes(column)):
        if span * count >= LARGEST:
            first, key = _renumber(key, span)
            others, codes = _renumber(codes, count)
            span, count = len(first), len(others)
        key = key * count + codes if span > 1 else codes
        span *= count
    return _renumber(key, span)


def _codes(column: Column) -> list[tuple[Indices, int]]:
    """Arrays of numbers from 0, each with its range, that together tell the rows apart."""
    if isinstance(column, Const):
        return []
    if isinstance(column, Boxed):
        return [(column.codes, len(column.values))]
    if isinstance(column, Tuples):
        return [part for item in column.items for part in _codes(item)]
    if isinstance(column, Reals):
        values, codes = np.unique(column.data, return_inverse=True)
        return [(codes, len(values))]
    if isinstance(column, Ratios):
        return _codes(Rationals(column.top, 1, 0)) + _codes(Rationals(column.bottom, 1, 0))
    top = column.top.astype(np.int64, copy=False)
    least = int(top.min())
    return [(top - least, int(top.max()) - least + 1)]


def _renumber(key: Indices, span: int) -> tuple[Indices, Indices]:
    if span > 4 * len(key) + 1024:
        _, first, inverse = np.unique(key, return_index=True, return_inverse=True)
        return first, inverse
    rows = np.full(span, len(key))
    np.minimum.at(rows, key, np.arange(len(key)))
    used = rows < len(key)
    return rows[used], (used.cumsum() - 1).take(key)


def each_distinct(columns: Sequence[Column], size: int) -> tuple[list[list[Value]], Indices]:
    """Each column's values at the distinct rows, and for each row the place of its values."""
    if size <= FEW:
        return [to_values(column, size) for column in columns], np.arange(size)
    if len(columns) == 1 and isinstance(only := columns[0], Boxed) and len(only.values) <= size:
        used = np.zeros(len(only.values), np.bool_)
        used[only.codes] = True
        inverse = only.codes if used.all() else (used.cumsum() - 1).take(only.codes)
        return [list(compress(only.values, used.tolist()))], inverse
    first, inverse = distinct(columns, size)
    return [to_values(take(column, first), len(first)) for column in columns], inverse


def apply(function: Callable[..., Value], columns: Sequence[Column], size: int) -> Column:
    try:
        if (constants := _constants(columns)) is not None:
            return Const(function(*constants))
        arguments, inverse = each_distinct(columns, size)
        spend(PER_CALL * len(arguments[0]) + size // 8)
        results = from_values(list(map(function, *arguments)))
        return results if size <= FEW else take(results, inverse)
    except OverflowError:
        raise overflow() from None


def apply_whole(function: Callable[..., int], columns: Sequence[Column], size: int) -> Indices:
    """`apply`, for a function that gives small integers."""
    if (constants := _constants(columns)) is not None:
        return np.array([function(*constants)], np.int64).repeat(size)
    arguments, inverse = each_distinct(columns, size)
    spend(PER_CALL * len(arguments[0]) + size // 8)
    return np.array(list(map(function, *arguments)), np.int64).take(inverse)


def _constants(columns: Sequence[Column]) -> list[Value] | None:
    values = []
    for column in columns:
        if not isinstance(column, Const):
            return None
        values.append(column.value)
    return values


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


def tuple_items(column: Column, size: int) -> tuple[Column, ...] | None:
    """A column for each item, if every row is a short tuple and they agree in length."""
    if isinstance(column, Tuples):
        return column.items
    if isinstance(column, Const):
        return tuple(map(Const, column.value)) if width_of(column.value) else None
    if not isinstance(column, Boxed):
        return None
    (values,), inverse = each_distinct([column], size)
    widths = set(map(width_of, values))
    if len(widths) > 1 or 0 in widths:
        return None
    return tuple(take(from_values(items), inverse) for items in zip(*values, strict=True))


def width_of(value: Value) -> int:
    """How many columns a value takes as `Tuples`; 0 if it cannot."""
    return len(value) if type(value) is tuple and len(value) <= WIDEST else 0


def concatenate(columns: Sequence[Column], sizes: Sequence[int]) -> Column:
    pieces = list(zip(columns, sizes, strict=True))
    first = columns[0]
    if len(pieces) == 1 or (isinstance(first, Const) and all(_same_constant(first, other) for other in columns)):
        return first
    if parts := over_one_bottom(columns):
        top = np.concatenate([filled(part.top, size) for part, size in zip(parts, sizes, strict=True)])
        if all(map(is_truth, columns)):
            return truths(top != 0)
        return Rationals(top, parts[0].bottom, max(part.bound for part in parts))
    if any(isinstance(column, Ratios) for column in columns):
        ratios = [part for column, size in pieces if (part := as_ratios(column, size))]
        if len(ratios) == len(pieces):
            return Ratios(
                np.concatenate([each.top for each in ratios]), np.concatenate([each.bottom for each in ratios])
            )
    if any(isinstance(column, Tuples) for column in columns):
        items = [tuple_items(column, size) or () for column, size in pieces]
        if len(set(map(len, items))) == 1:
            return Tuples(tuple(concatenate(item, sizes) for item in zip(*items, strict=True)))
    found = [each_distinct([column], size) for column, size in pieces]
    offsets = starts(np.array([len(values) for (values,), _ in found]))
    rows = np.concatenate([inverse + offset for (_, inverse), offset in zip(found, offsets, strict=False)])
    return take(from_values([value for (values,), _ in found for value in values]), rows)


def merge(columns: Sequence[Column], rows: Sequence[Indices]) -> Column:
    """One column from pieces, each given with the rows that it belongs to."""
    if len(columns) == 1:
        return columns[0]
    places = np.concatenate(rows)
    order = np.empty_like(places)
    order[places] = np.arange(len(places))
    return take(concatenate(columns, [len(part) for part in rows]), order)


def filled(data: NDArray[Any], size: int) -> NDArray[Any]:
    return data if data.ndim else np.full(size, data)


def is_truth(column: Column) -> bool:
    if isinstance(column, Const):
        return isinstance(column.value, bool)
    return isinstance(column, Rationals) and column.top.dtype == np.bool_


def _same_constant(first: Const, other: Column) -> bool:
    return isinstance(other, Const) and (other.value is first.value or _key(other.value) == _key(first.value))
