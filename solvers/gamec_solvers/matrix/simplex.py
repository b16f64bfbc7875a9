"""The simplex method on a whole stack of tables at once."""

from __future__ import annotations

import numpy as np

from gamec_solvers.arrays import Floats, Indices
from gamec_solvers.control import Control
from gamec_solvers.matrix.stack import Mixes, Stack

# A difference this small beside its operands is taken for 0. Unlike a fixed tolerance this suits cells of any size,
# and it leaves the pivot rules nothing to test but signs.
_CANCELLED = 2e-14


def simplex(stack: Stack, control: Control) -> Mixes:
    """Weights for tables without a saddle point: the largest y with A y <= 1, and its duals."""
    rows, columns, count = stack.cells.shape
    tableau = np.empty((rows + 1, columns + 1, count))
    # This puts each value between 1 and 2.
    tableau[:rows, :columns] = (stack.cells - stack.floor) / (stack.ceiling - stack.floor) + 1
    tableau[:rows, columns] = 1
    tableau[rows, :columns] = -1
    tableau[rows, columns] = 0
    # The variable of each row and then of each column. Labels below `rows` are slacks, whose duals are the first mix.
    labels = np.repeat(np.arange(rows + columns)[:, None], count, 1)
    weights = np.zeros((rows + columns, count))
    tables = np.arange(count)
    patience = 4 * (rows + columns) + min(rows, columns) ** 2 // 8
    for step in range(4 * patience):
        improvable = np.minimum.reduce(tableau[rows, :columns]) < 0
        remaining = np.count_nonzero(improvable)
        if not remaining or control.expired():
            break
        if remaining < len(tables):
            done, going = np.flatnonzero(~improvable), np.flatnonzero(improvable)
            _read(
                tableau[:rows, columns].take(done, -1),
                tableau[rows, :columns].take(done, -1),
                labels.take(done, -1),
                weights,
                tables[done],
            )
            tableau, labels, tables = tableau.take(going, -1), labels.take(going, -1), tables[going]
        _pivot(tableau, labels, by_label=step >= patience)
    _read(tableau[:rows, columns], tableau[rows, :columns], labels, weights, tables)
    return Mixes(weights[:rows], weights[rows:])


def _pivot(tableau: Floats, labels: Indices, *, by_label: bool) -> None:
    """One step in every table. Choosing by lowest label (Bland's rule) is slow, but cannot cycle."""
    rows = len(tableau) - 1
    each = np.arange(tableau.shape[2])
    costs = tableau[rows, :-1]
    entering = (np.where(costs < 0, labels[rows:], len(labels)) if by_label else costs).argmin(0)
    column = tableau[:, entering, each]
    # The row that blocks first has the largest entry for its right-hand side. fmax turns 0 / 0 into 0.
    urgency = np.fmax(column[:rows] / np.abs(tableau[:rows, -1]), 0.0)
    if by_label:
        leaving = np.where(urgency == urgency.max(0), labels[:rows], len(labels)).argmin(0)
    else:
        leaving = urgency.argmax(0)
    pivot = column[leaving, each]
    tableau[:, entering, each] = 0
    tableau[leaving, entering, each] = 1
    row = tableau[leaving, :, each].T / pivot
    change = column[:, None] * row
    tableau -= change
    np.abs(change, out=change)
    change *= _CANCELLED
    tableau *= np.abs(tableau) > change
    tableau[leaving, :, each] = row.T
    entering += rows
    labels[leaving, each], labels[entering, each] = labels[entering, each], labels[leaving, each]


def _read(levels: Floats, costs: Floats, labels: Indices, weights: Floats, tables: Indices) -> None:
    rows = len(levels)
    numbers = np.concatenate((levels * (labels[:rows] >= rows), costs * (labels[rows:] < rows)))
    weights[labels, tables] = np.abs(numbers)
