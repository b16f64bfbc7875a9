"""One round of play at each node: optimal mixes for given tables."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from gamec_solvers.arrays import Floats, Indices, Mask
from gamec_solvers.backends.engine import Engine
from gamec_solvers.control import Control
from gamec_solvers.stages.batch import Batch, Mixes


@dataclass(frozen=True)
class Chooser:
    engine: Engine
    control: Control

    def choose(self, batch: Batch, tables: Floats, mixes: Mixes, wanted: Mask, noise: Floats | None = None) -> None:
        """Overwrite the mixes of the wanted nodes.

        A side that picks alone keeps its move unless another beats it by the node's `noise`: on a tie, the new move
        might be one that only waits.
        """
        for stack in batch.stacks:
            nodes = np.flatnonzero(wanted[stack.nodes])
            if stack.shape == (1, 1) or not len(nodes):
                continue
            pick: Indices | slice = slice(None) if len(nodes) == stack.nodes.stop - stack.nodes.start else nodes
            chosen = stack.tables(tables)[pick]
            if 1 in stack.shape:
                side = int(stack.shape[0] == 1)
                payoffs = chosen.reshape(len(nodes), -1) * (-1 if side else 1)
                margin = None if noise is None else noise[stack.nodes][pick]
                _pick_best(stack.vectors(side, mixes[side]), nodes, payoffs, margin)
            elif not self.control.expired():
                stack.vectors(0, mixes[0])[pick], stack.vectors(1, mixes[1])[pick] = self._solve(chosen)

    def _solve(self, tables: Floats) -> Mixes:
        if not np.isfinite(tables.sum()):
            tables = np.nan_to_num(tables, posinf=0.0, neginf=0.0)
        answers = self.engine.solve_tables(tables)
        return answers.first, answers.second


def _pick_best(mixes: Floats, nodes: Indices, payoffs: Floats, margin: Floats | None) -> None:
    best = payoffs.argmax(axis=1)
    if margin is not None:
        better = payoffs[np.arange(len(nodes)), best] > np.einsum("bi,bi->b", payoffs, mixes[nodes]) + margin
        nodes, best = nodes[better], best[better]
    mixes[nodes] = 0.0
    mixes[nodes, best] = 1.0
