"""Newton's method made safe, for games in which it can circle or where some chances are tiny."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from gamec_solvers.arrays import Floats, Mask
from gamec_solvers.stages.batch import Batch, Mixes
from gamec_solvers.stages.certify.bounds import SIGNS, Certifier
from gamec_solvers.stages.search.moves import Chooser
from gamec_solvers.stages.search.newton import evaluate, noisy_gains, shortfall
from gamec_solvers.stages.steps import Steps, Values

_ROUNDS = 40
_UNDISCOUNTED_ROUNDS = 8
_PATIENCE = 3


@dataclass(frozen=True, eq=False)
class Settler:
    batch: Batch
    reward: Floats
    certifiers: tuple[Certifier, Certifier]
    chooser: Chooser

    def settle(self, discount: float, values: Values, start: Mixes) -> tuple[Values, Mixes]:
        """Solve the batch with `discount` added to each cell's chance of stopping, from an earlier answer."""
        batch = self.batch
        cells = replace(batch.cells, leave=batch.cells.leave + discount)
        mixes = start[0].copy(), start[1].copy()
        least, strikes = np.full(batch.count, np.inf), np.zeros(batch.count)
        bracket = [np.full(batch.count, -np.inf), np.full(batch.count, np.inf)]
        for done in range(_ROUNDS if discount else _UNDISCOUNTED_ROUNDS):
            gain, noise = noisy_gains(batch, cells, self.reward, values)
            shortfalls = [shortfall(batch, side, mixes[side], gain, noise) for side in (0, 1)]
            residual = batch.worst(np.maximum(*shortfalls))
            if (done and not residual.any()) or self.chooser.control.expired():
                break
            strikes = np.where(residual <= least / 2, 0, strikes + 1)
            least = np.minimum(least, residual)
            self._improve(gain, mixes, shortfalls[0] > 0, shortfalls[1] > 0)
            values = evaluate(batch, cells, self.reward, mixes, values)
            strayed = batch.worst(np.maximum(bracket[0] - values.head, values.head - bracket[1])) > 0
            stuck = ((strikes >= _PATIENCE) | strayed) & (residual > 0)
            if discount and stuck.any():
                values = self._narrow(bracket, cells, values, mixes, stuck)
                least[stuck], strikes[stuck] = np.inf, 0
        return values, mixes

    def _improve(self, gain: Floats, mixes: Mixes, *short: Mask) -> None:
        """A side keeps a mix that still earns the node's value: an equally good one might only wait."""
        batch = self.batch
        fresh = mixes[0].copy(), mixes[1].copy()
        self.chooser.choose(batch, gain, fresh, short[0] | short[1])
        for side in 0, 1:
            old, new = (
                batch.least(1 - side, batch.against(side, mix[side], SIGNS[side] * gain)) for mix in (mixes, fresh)
            )
            change = short[side] | (short[1 - side] & (new > old))
            np.copyto(mixes[side], fresh[side], where=change[batch.move_nodes(side)])

    def _narrow(self, bracket: list[Floats], cells: Steps, values: Values, mixes: Mixes, stuck: Mask) -> Values:
        """Move each end of the bracket inward by a step of Hoffman and Karp's method, and start again midway."""
        for side, certifier in enumerate(self.certifiers):
            better_of = np.minimum if side else np.maximum
            bound = better_of(bracket[side], certifier.guarantee(mixes[side], values.head, cells))
            better = mixes[0].copy(), mixes[1].copy()
            self.chooser.choose(self.batch, cells.gains(self.reward, Values.of(bound)), better, stuck)
            bracket[side] = better_of(bound, certifier.guarantee(better[side], bound, cells))
        middle = (bracket[0] + bracket[1]) / 2
        stuck = stuck & np.isfinite(middle)
        return Values(np.where(stuck, middle, values.head), np.where(stuck, 0.0, values.tail))
