"""Where play can go on for ever."""

from __future__ import annotations

import numpy as np

from gamec_solvers.arrays import Mask, StageGame
from gamec_solvers.stages.batch import Batch
from gamec_solvers.stages.graph import end_components
from gamec_solvers.stages.schedule import schedule


def can_stall(game: StageGame) -> Mask:
    """The nodes to which the players, working together, can return for ever with certainty."""
    plan, stalls = schedule(game), np.zeros(game.node_count, np.bool_)
    if plan.cyclic.any():
        batch = Batch(game, np.flatnonzero(plan.cyclic), plan.component)
        inside, _ = end_components(batch.cells, batch.cells.leave == 0)
        stalls[batch.nodes[batch.cells.node[inside]]] = True
    return stalls
