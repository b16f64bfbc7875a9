"""A dense interior-point method (Mehrotra's predictor and corrector) for one large table."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from gamec_solvers.arrays import Floats
from gamec_solvers.control import Control
from gamec_solvers.matrix.polish import polish
from gamec_solvers.matrix.stack import Checked, Mixes, Stack, check

_MOST_STEPS = 80
_SUPPORT_SHOWS = 1e-8  # the duality gap, as a share of the scale, from which the support is worth trying
_BLOCK = 64


class _Point(NamedTuple):
    """The two mixes, end to end, and for each of those moves how far it falls short of a bound on the value."""

    mixes: Floats
    slacks: Floats


def interior_point(stack: Stack, control: Control) -> Mixes:
    """Weights for a stack of one table without a saddle point."""
    rows, columns, _ = stack.cells.shape
    table = stack.cells[:, :, 0] / (stack.ceiling - stack.floor)
    best = check(stack, Mixes(np.ones((rows, 1)), np.ones((columns, 1))))
    # The linear systems have the size of the rows, so the side with fewer moves takes them.
    flipped = rows > columns
    mixes = None
    for point in _path(np.ascontiguousarray(-table.T) if flipped else table):
        mixes = np.roll(point.mixes, rows if flipped else 0)[:, None]
        if control.expired():
            break
        if point.mixes @ point.slacks < _SUPPORT_SHOWS:
            used = np.roll(point.mixes > point.slacks, rows if flipped else 0)[:, None]
            best = best.best_with(polish(stack, _split(stack, mixes * used)))
            if best.settled[0]:
                return Mixes(best.first, best.second)
    if mixes is not None and not best.high - best.low < 1e-12 * stack.spread():
        best = best.best_with(_split(stack, mixes))
    return Mixes(best.first, best.second)


def _split(stack: Stack, weights: Floats) -> Checked:
    rows = len(stack.cells)
    return check(stack, Mixes(weights[:rows], weights[rows:]))


def _path(table: Floats) -> Iterator[_Point]:
    """Points ever nearer to the middle of the optimal face, until floats give out."""
    rows, columns = table.shape
    first, second = np.full(rows, 1 / rows), np.full(columns, 1 / columns)
    by_row, by_column = table @ second, first @ table
    margin = max(by_row.max() - by_column.min(), 1e-3)
    slacks = np.concatenate((by_row.max() - by_row, by_column - by_column.min())) + margin
    point = _Point(np.concatenate((first, second)), slacks)
    for _ in range(_MOST_STEPS):
        try:
            point = _step(table, point)
        except np.linalg.LinAlgError:
            return
        if not point.mixes @ point.slacks > 1e-17:
            return
        yield point


def _step(table: Floats, point: _Point) -> _Point:
    direction = _newton(table, point)
    products = point.mixes * point.slacks
    bold = direction(-products)
    trial = _advance(point, bold, 1.0)
    target = (trial.mixes @ trial.slacks / products.sum()) ** 3 * products.mean()
    return _advance(point, direction(target - products - bold.mixes * bold.slacks), 0.995)


def _advance(point: _Point, direction: _Point, share: float) -> _Point:
    """Go a share of the way to the boundary, or the whole step if that is shorter."""
    steepest = max((-direction.mixes / point.mixes).max(), (-direction.slacks / point.slacks).max())
    length = share / max(steepest, share)
    return _Point(point.mixes + length * direction.mixes, point.slacks + length * direction.slacks)


def _newton(table: Floats, point: _Point) -> Callable[[Floats], _Point]:
    """The step that keeps both mixes' totals at 1 and changes each product of mix and slack by a given amount.

    The conditions are `A q + s = high` for the rows and `p A - t = low` for the columns, where `low` and `high`
    are free. Eliminating q leaves a positive definite system in p, with a border for `high`.
    """
    rows = len(table)
    first, second = point.mixes[:rows], point.mixes[rows:]
    ratios = second / point.slacks[rows:]
    # Centring the rows on their weighted means eliminates `low`.
    means = table @ ratios / ratios.sum()
    centred = table - means[:, None]
    weighted = centred * np.sqrt(ratios)
    normal = weighted @ weighted.T
    diagonal = np.einsum("ii->i", normal)
    diagonal += point.slacks[:rows] / first
    # Along the all-ones direction the total is fixed anyway, and without this the system nears singularity there.
    normal += diagonal.mean() / rows
    diagonal *= 1 + 1e-14
    solve = _cholesky_solver(normal)
    for_ones = solve(np.ones(rows))

    def direction(change: Floats) -> _Point:
        pull = change[rows:] / point.slacks[rows:]
        free = solve(change[:rows] / first + centred @ pull)
        first_step = free - for_ones * (free.sum() / for_ones.sum())
        column_slacks = first_step @ centred + pull.sum() / ratios.sum()
        second_step = pull - ratios * column_slacks
        row_slacks = (change[:rows] - point.slacks[:rows] * first_step) / first
        return _Point(np.concatenate((first_step, second_step)), np.concatenate((row_slacks, column_slacks)))

    return direction


def _cholesky_solver(matrix: Floats) -> Callable[[Floats], Floats]:
    """Substitution by blocks. NumPy has no triangular solve, and importing SciPy's takes longer than the job."""
    lower = np.linalg.cholesky(matrix)
    blocks = [slice(start, start + _BLOCK) for start in range(0, len(lower), _BLOCK)]
    inverses = [np.linalg.inv(lower[block, block]) for block in blocks]

    def solve(right: Floats) -> Floats:
        x = right.copy()
        for block, inverse in zip(blocks, inverses, strict=True):
            x[block] = inverse @ (x[block] - lower[block, : block.start] @ x[: block.start])
        for block, inverse in zip(reversed(blocks), reversed(inverses), strict=True):
            x[block] = (x[block] - x[block.stop :] @ lower[block.stop :, block]) @ inverse
        return x

    return solve
