"""The rule for undiscounted payments that could go on for ever."""

from __future__ import annotations

import numpy as np

from gamec_solvers.arrays import Floats, Indices, Mask, StageGame
from gamec_solvers.errors import EndlessPayments
from gamec_solvers.stages.batch import Batch
from gamec_solvers.stages.graph import end_components, lists_by_key
from gamec_solvers.stages.schedule import Schedule, schedule
from gamec_solvers.stages.steps import marked


def check_payments(game: StageGame, plan: Schedule | None = None) -> None:
    """Raise EndlessPayments, unless such payments all go one way and the payer can end play with probability 1."""
    if not ((game.stop == 0) & ((game.payment if game.gross is None else game.gross) != 0)).any():
        return
    plan = plan or schedule(game)
    cells = _repeatable_payments(game, plan)
    if not len(cells):
        return
    payment = game.payment[cells]
    contrary = np.sign(payment) != np.sign(payment[0])
    if game.gross is not None:
        contrary |= game.gross[cells] * (1 - 4 * game.rounding) > np.abs(payment)
    if contrary.any():
        raise EndlessPayments(int(cells[contrary.argmax()]), "both ways")
    payer = int(payment[0] > 0)
    endless = np.zeros(game.node_count)
    for nodes in plan.batches:
        batch = Batch(game, nodes, plan.component)
        endless[batch.nodes] = ~_can_end(batch, payer, endless)
    if endless[0]:
        # Of the payments, blame one that the payer cannot put a stop to, if there is one.
        node = np.searchsorted(game.first_cell, cells, "right") - 1
        raise EndlessPayments(int(cells[endless[node].argmax()]), "cannot end")


def _repeatable_payments(game: StageGame, plan: Schedule) -> Indices:
    """The paying cells that lie inside an end component, in order."""
    if not plan.cyclic.any():
        return np.zeros(0, np.int64)
    batch = Batch(game, np.flatnonzero(plan.cyclic), plan.component)
    inside, _ = end_components(batch.cells, batch.cells.leave == 0)
    return np.sort(batch.game_cells[inside & (batch.gross > 0)])


def _can_end(batch: Batch, payer: int, endless: Floats) -> Mask:
    """The nodes from which the payer can end play with probability 1, given the later ones from which it cannot.

    The payer mixes all its moves that are sure to keep play among those nodes. That works if, against each reply,
    one of them has a chance to get nearer to the end.
    """
    cells, own = batch.cells, batch.cell_moves[payer]
    risky = batch.rewards(np.zeros(len(own)), endless) > 0
    hopeful = np.ones(batch.count, np.bool_)
    while True:
        risky[cells.edges.step[~hopeful[cells.edges.target]]] = True
        safe = ~marked(own[risky], int(batch.move_counts[payer].sum()))[own]
        ending = _nearing_the_end(batch, 1 - payer, safe & hopeful[cells.node])
        if batch.lone or np.array_equal(ending, hopeful):
            return ending
        hopeful = ending


def _nearing_the_end(batch: Batch, replier: int, played: Mask) -> Mask:
    """The nodes at which every reply has a played cell that can leave, or lead to such a node found earlier."""
    reply, edges = batch.cell_moves[replier], batch.cells.edges
    edges = edges.where(played[edges.step])
    arriving = lists_by_key(batch.count, edges.target, reply[edges.step])
    node_of, replies_left = batch.move_nodes(replier).tolist(), batch.move_counts[replier].tolist()
    met = [False] * len(node_of)
    queue = reply[played & (batch.cells.leave > 0)].tolist()
    for move in queue:
        if not met[move]:
            met[move] = True
            replies_left[node := node_of[move]] -= 1
            if not replies_left[node]:
                queue += arriving[node]
    ending: Mask = np.array(replies_left) == 0
    return ending
