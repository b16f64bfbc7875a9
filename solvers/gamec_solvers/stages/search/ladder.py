"""Strategies that make progress, where Newton's answer does not close the bounds.

A discount makes waiting cost something. So solve with a smaller and smaller one, certify what each rung suggests
without it, and keep each side's best.
"""

from __future__ import annotations

import numpy as np

from gamec_solvers.arrays import Floats, Mask
from gamec_solvers.stages.batch import Batch, Mixes
from gamec_solvers.stages.certify.bounds import SIGNS, Certifier
from gamec_solvers.stages.search.moves import Chooser
from gamec_solvers.stages.search.newton import evaluate, first_rewards
from gamec_solvers.stages.search.settle import Settler
from gamec_solvers.stages.steps import Values, largest, totals
from gamec_solvers.stages.worksheet import Worksheet

_DISCOUNTS = tuple(10.0**-power for power in (*range(1, 8), *range(8, 29, 2)))
# A probability is vanishing if it is small and a rung has cut it by this much.
_SMALL, _SHRINKING = 0.2, 0.8
_DUST = 1e-13
# Shares of the payments that play meets: the gap that rounding alone may leave, and the gap to aim for.
_ROUNDING_GAP, _GOAL = 1e-13, 1e-11
# Stands in for an infinite bound, so that such bounds can be added up and compared.
_HUGE = 1e200


def climb(batch: Batch, sheet: Worksheet, chooser: Chooser) -> None:
    """Improve the values and mixes that the sheet holds for the batch."""
    ladder = _Ladder(batch, sheet, chooser)
    for discount in (0.0, *_DISCOUNTS) if batch.has_cycles else (0.0,):
        unsettled = ladder.unsettled()
        if not unsettled.any() or chooser.control.expired():
            return
        if unsettled.mean() <= 0.5:
            ladder = ladder.narrowed(unsettled)
        if discount:
            ladder.try_discount(discount)
        else:
            ladder.try_undiscounted()
        ladder.record()


class _Ladder:
    def __init__(self, batch: Batch, sheet: Worksheet, chooser: Chooser) -> None:
        self._batch, self._sheet = batch, sheet
        # Certifying against the later values, not their bounds, shows the gap that is this batch's own.
        first, second = (Certifier(batch, side, sheet.value, chooser.control) for side in (0, 1))
        self._settler = Settler(batch, first_rewards(batch, sheet.value), (first, second), chooser)
        self._value = np.nan_to_num(sheet.value[batch.nodes], posinf=0.0, neginf=0.0)
        self._best = sheet.mixes_of(batch)
        self._guaranteed = [self._guarantee(side, self._best[side], self._value) for side in (0, 1)]
        self._rung: tuple[Values, Mixes] = Values.of(np.zeros(batch.count)), sheet.mixes_of(batch)

    def narrowed(self, keep: Mask) -> _Ladder:
        batch, (values, mixes) = self._batch, self._rung
        rest = _Ladder(self._sheet.batch(batch.nodes[keep]), self._sheet, self._settler.chooser)
        first, second = (mixes[side][keep[batch.move_nodes(side)]] for side in (0, 1))
        rest._rung = Values(values.head[keep], values.tail[keep]), (first, second)
        return rest

    def unsettled(self) -> Mask:
        batch, size = self._batch, np.abs(self._settler.reward)
        met = evaluate(batch, batch.cells, size, self._best, Values.of(np.zeros(batch.count))).head
        met = batch.worst(np.abs(met) + _ROUNDING_GAP * largest(batch.cells.node, size, batch.count))
        asked = self._settler.chooser.control.tolerance / 100 * np.maximum(1, np.abs(self._value))
        goal = np.maximum(_ROUNDING_GAP * met, np.minimum(_GOAL * met, asked))
        return batch.worst(-self._guaranteed[1] - self._guaranteed[0] - goal) > 0

    def record(self) -> None:
        batch = self._batch
        value = evaluate(batch, batch.cells, self._settler.reward, self._best, Values.of(self._value)).head
        low, high = (np.where(np.abs(bound) < _HUGE, bound, -np.inf) for bound in self._guaranteed)
        self._value = np.clip(value, low, -high)
        self._sheet.record(batch, self._value, self._best)

    def try_undiscounted(self) -> None:
        values, mixes = self._settler.settle(0.0, Values.of(self._value), self._best)
        for side in 0, 1:
            self._offer(side, values.head, self._without(side, mixes[side], mixes[side] < _DUST), mixes[side])

    def try_discount(self, discount: float) -> None:
        earlier = self._rung[1]
        values, mixes = self._rung = self._settler.settle(discount, *self._rung)
        pruned, cautious = [], []
        for side, mix in enumerate(mixes):
            vanishing = ((mix < _SHRINKING * earlier[side]) & (mix < _SMALL)) | (mix < _DUST)
            # Where a side does no better than endless play, it has no need to take a risk to end it.
            content = SIGNS[side] * values.head <= _DUST * self._batch.worst(np.abs(values.head))
            pruned.append(self._without(side, mix, vanishing))
            cautious.append(self._without(side, mix, vanishing & content[self._batch.move_nodes(side)]))
        # Newton from here often lands on the limit of the rungs, to all its digits.
        start = evaluate(self._batch, self._batch.cells, self._settler.reward, mixes, values)
        _, limit = self._settler.settle(0.0, start, mixes)
        for side in 0, 1:
            clean = self._without(side, limit[side], limit[side] < _DUST)
            self._offer(side, start.head, clean, pruned[side], cautious[side], limit[side], mixes[side])

    def _without(self, side: int, mix: Floats, dropped: Mask) -> Floats:
        node = self._batch.move_nodes(side)
        dropped = dropped & (mix < largest(node, mix, self._batch.count)[node])
        if not mix[dropped].any():
            return mix
        rest = np.where(dropped, 0.0, mix)
        return rest / totals(node, rest, self._batch.count)[node]

    def _offer(self, side: int, estimate: Floats, *candidates: Floats) -> None:
        """Try mixes for a side, the cleanest first."""
        node = self._batch.move_nodes(side)
        tried = [self._best[side].copy()]
        for mix in candidates:
            if any(np.array_equal(mix, other) for other in tried):
                continue
            tried.append(mix)
            bound = self._guarantee(side, mix, estimate)
            rise = self._rise(side, bound)
            # Taking at each node the mix that guarantees more there is as good as the better of the two everywhere.
            blend = np.where((rise > 0)[node], mix, self._best[side])
            self._keep_if_better(side, mix, bound)
            if (self._batch.worst(rise) * self._batch.worst(-rise)).any():
                self._keep_if_better(side, blend, self._guarantee(side, blend, estimate))

    def _rise(self, side: int, bound: Floats) -> Floats:
        """How much more than the best so far a bound guarantees, beyond rounding."""
        rise = bound - self._guaranteed[side]
        return np.where(np.abs(rise) > _ROUNDING_GAP * np.abs(bound), rise, 0.0)

    def _keep_if_better(self, side: int, mix: Floats, bound: Floats) -> None:
        batch = self._batch
        better = totals(batch.component, self._rise(side, bound), batch.count)[batch.component] > 0
        np.copyto(self._best[side], mix, where=better[batch.move_nodes(side)])
        np.copyto(self._guaranteed[side], bound, where=better)

    def _guarantee(self, side: int, mix: Floats, estimate: Floats) -> Floats:
        """As the side itself counts it."""
        return np.clip(SIGNS[side] * self._settler.certifiers[side].guarantee(mix, estimate), -_HUGE, _HUGE)
