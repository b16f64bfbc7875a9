"""Whether two players' payoffs always have the same total, so that what one gains the other loses."""

from __future__ import annotations

import numpy as np

from gamec.explore.graph import Graph
from gamec.solve.one_round import first_moves, normal_form, sole_decision
from gamec_solvers.stages.endless_payments import can_stall
from gamec_solvers.stages.play import expected_totals


def is_constant_sum(graph: Graph) -> bool:
    if not _constant_in_floats(graph):
        return False
    node = None if graph.space.setup.hero else sole_decision(graph)
    exact = None if node is None else normal_form(graph, node).exact_payoffs()
    return exact is None or len(set(exact.sum(axis=0).flat)) == 1


def _constant_in_floats(graph: Graph) -> bool:
    """It is if each node has a total from there on that all its cells agree on. Endless play adds nothing to it."""
    game = graph.stage_game()
    paid = sum(payoffs.payment for payoffs in graph.payoffs.values())
    size = sum(abs(each.payment) if each.gross is None else each.gross for each in graph.payoffs.values())
    if not np.any(paid):
        return True
    total = expected_totals(game, first_moves(game), np.asarray(paid))
    if not np.isfinite(total).all():
        return False
    cell = np.arange(len(game.stop)).repeat(np.diff(game.first_edge))
    later = np.bincount(cell, game.weight * total[game.target], len(game.stop))
    here = total.repeat(np.diff(game.first_cell))
    noise = (8 * graph.rounding + 1e-14) * (size + abs(later) + abs(here))
    agree = (abs(paid + later - here) <= noise).all()
    return bool(agree and (abs(total[can_stall(game)]) <= noise.max()).all())
