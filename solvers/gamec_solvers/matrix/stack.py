"""Tables of one shape, laid out for speed, and the check that every answer to them must pass."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from gamec_solvers.arrays import Floats, Indices, Mask

_EPSILON = float(np.finfo(np.float64).eps)


class Stack(NamedTuple):
    """The table is the last axis of each array, so that NumPy's inner loops are long however small the tables are."""

    cells: Floats  # [row, column, table], less `shift`
    shift: Floats
    floor: Floats  # the most that a single row guarantees, less `shift`
    ceiling: Floats  # the least that a single column concedes, less `shift`

    @staticmethod
    def of(tables: Floats) -> Stack:
        cells = np.array(tables.transpose(1, 2, 0), np.float64, order="C")
        floor = np.maximum.reduce(np.minimum.reduce(cells, 1))
        ceiling = np.minimum.reduce(np.maximum.reduce(cells))
        # The value lies between the two. Shifting by no more than its size loses no digit that it could show.
        shift = np.minimum(np.maximum(floor, 0.0), ceiling)
        cells -= shift
        return Stack(cells, shift, floor - shift, ceiling - shift)

    def take(self, chosen: Indices) -> Stack:
        return Stack(*(part.take(chosen, -1) for part in self))

    def spread(self) -> Floats:
        spread: Floats = np.ptp(self.cells, (0, 1))
        return spread


class Mixes(NamedTuple):
    first: Floats  # [row, table]
    second: Floats  # [column, table]


class Checked(NamedTuple):
    """Mixes and the best replies to them, less the stack's shift. Where a mix is not one, these are NaN."""

    first: Floats
    second: Floats
    low: Floats
    high: Floats
    settled: Mask  # whether rounding alone explains the gap

    def take(self, chosen: Indices) -> Checked:
        return Checked(*(part.take(chosen, -1) for part in self))  # type: ignore[arg-type]

    def put(self, chosen: Indices, other: Checked) -> None:
        for part, new in zip(self, other, strict=True):
            part[..., chosen] = new

    def best_with(self, other: Checked) -> Checked:
        """The other answer where it is settled, and elsewhere each side's better mix."""
        raises = other.settled | (other.low > self.low) | np.isnan(self.low)
        lowers = other.settled | (other.high < self.high) | np.isnan(self.high)
        return Checked(
            np.where(raises, other.first, self.first),
            np.where(lowers, other.second, self.second),
            np.where(raises, other.low, self.low),
            np.where(lowers, other.high, self.high),
            self.settled | other.settled,
        )


def check(stack: Stack, weights: Mixes) -> Checked:
    """Make mixes of non-negative weights, and judge them by best replies.

    The gap is measured against the cells in use, not against the largest, so that a move that loses 1e15 does not
    excuse a wrong mix of the others.
    """
    cells = stack.cells
    first, second = weights.first / np.add.reduce(weights.first), weights.second / np.add.reduce(weights.second)
    by_column, by_row = np.einsum("it,ijt->jt", first, cells), np.einsum("jt,ijt->it", second, cells)
    low, high = np.minimum.reduce(by_column), np.maximum.reduce(by_row)
    rounding = 4 * _EPSILON * math.sqrt(len(first) + len(second))
    sizes = np.abs(cells)
    column_sizes = np.einsum("it,ijt->jt", first, sizes)
    settled = high - low <= rounding * np.einsum("jt,jt->t", second, column_sizes)
    if not settled.all():
        # A rarely played reply with large cells has more rounding in its payoff than the average shows.
        row_sizes = np.einsum("jt,ijt->it", second, sizes)
        settled |= (by_row - rounding / 2 * row_sizes).max(0) <= (by_column + rounding / 2 * column_sizes).min(0)
    return Checked(first, second, low, high, settled)


def pure_mixes(cells: Floats) -> Mixes:
    """Each side's safest single move."""
    rows, columns, _ = cells.shape
    row, column = np.minimum.reduce(cells, 1).argmax(0), np.maximum.reduce(cells).argmin(0)
    return Mixes((np.arange(rows)[:, None] == row) * 1.0, (np.arange(columns)[:, None] == column) * 1.0)
