"""Find the distinct rows of columns, and run a plain function once for each. This works on every form of column."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import compress

import numpy as np

from gamec.evaluate.columns import (
    FEW,
    LARGEST,
    Boxed,
    Column,
    Const,
    Rationals,
    Ratios,
    Reals,
    Tuples,
    from_values,
    take,
    to_values,
    width_of,
)
from gamec.values.kinds import Value
from gamec.values.sizes import overflow
from gamec.values.work import PER_CALL, spend
from gamec_solvers.arrays import Indices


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
