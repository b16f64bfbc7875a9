"""The table that the players face at a node, once the later values are known."""

from __future__ import annotations

import numpy as np

from gamec_solvers.arrays import Floats, Indices, StageGame, runs, starts
from gamec_solvers.stages.steps import totals


def cells_of(game: StageGame, nodes: Indices) -> Indices:
    begin = game.first_cell[nodes]
    return runs(begin, game.first_cell[nodes + 1] - begin)


def edges_of(game: StageGame, cells: Indices) -> tuple[Indices, Indices]:
    """The edges of some cells, and for each its cell's place in `cells`."""
    begin = game.first_edge[cells]
    counts = game.first_edge[cells + 1] - begin
    return runs(begin, counts), np.repeat(np.arange(len(cells)), counts)


def cell_moves(rows: Indices, columns: Indices) -> tuple[Indices, Indices]:
    """For each cell of nodes with these shapes, its row among all their rows and its column among all their columns."""
    width = np.repeat(columns, rows)
    return np.repeat(np.arange(len(width)), width), runs(np.repeat(starts(columns)[:-1], rows), width)


def stage_tables(game: StageGame, nodes: Indices, values: Floats) -> Floats:
    """Each cell's payment plus its weighted later values, as [node, row, column], for one or more nodes of one shape."""
    cells = cells_of(game, nodes)
    edges, place = edges_of(game, cells)
    later = totals(place, game.weight[edges] * values[game.target[edges]], len(cells))
    return (game.payment[cells] + later).reshape(len(nodes), game.rows[nodes[0]], game.columns[nodes[0]])
