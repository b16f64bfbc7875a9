"""Make one column of several, whatever their forms."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from gamec.evaluate.columns import (
    Column,
    Const,
    Rationals,
    Ratios,
    Tuples,
    filled,
    from_values,
    identity,
    is_truth,
    take,
    truths,
)
from gamec.evaluate.distinct import each_distinct, tuple_items
from gamec.evaluate.rationals import as_ratios, over_one_bottom
from gamec_solvers.arrays import Indices, starts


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


def _same_constant(first: Const, other: Column) -> bool:
    return isinstance(other, Const) and (other.value is first.value or identity(other.value) == identity(first.value))
