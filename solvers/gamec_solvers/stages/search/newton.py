"""Newton's method: solve each node's table, fix both mixes, and work out what they come to. Ordinary games end here."""

from __future__ import annotations

import numpy as np

from gamec_solvers.arrays import Floats
from gamec_solvers.stages.batch import Batch, Mixes
from gamec_solvers.stages.graph import closed_classes
from gamec_solvers.stages.search.moves import Chooser
from gamec_solvers.stages.steps import Steps, Values, largest, totals

# A table that has moved by less than this share of its size is not solved again.
NOISE = 2e-14
_LONE_ROUNDS = 12
_ROUNDS = 40


def first_rewards(batch: Batch, value: Floats) -> Floats:
    """The batch's rewards by cell, with a large number for the whole of any move that risks paying for ever."""
    reward = batch.rewards(batch.payment, value)
    finite = np.isfinite(reward)
    if finite.all():
        return reward
    large = 1e6 * (1 + np.abs(reward[finite]).max(initial=0.0))
    result = np.where(finite, reward, 0.0)
    for payer, sign in (0, -1.0), (1, 1.0):
        ruin = reward == sign * np.inf
        move = batch.cell_moves[payer]
        result += sign * large * (np.isin(move, move[ruin]).astype(np.float64) + ruin)
    return result


def newton(batch: Batch, reward: Floats, chooser: Chooser) -> tuple[Floats, Mixes]:
    mixes = batch.uniform()
    if not batch.has_cycles:
        chooser.choose(batch, reward, mixes, np.ones(batch.count, np.bool_))
        return batch.expected(mixes, reward), mixes
    return (_lone_nodes if batch.lone else _components)(batch, reward, mixes, chooser), mixes


def _lone_nodes(batch: Batch, reward: Floats, mixes: Mixes, chooser: Chooser) -> Floats:
    leave = batch.cells.leave
    mean_leave, mean_size = batch.expected(mixes, leave), batch.expected(mixes, np.abs(reward))
    # From 0, a side that picks alone prefers winning now to waiting. Where both pick, random play is a nearer start.
    together = (batch.move_counts[0] > 1) & (batch.move_counts[1] > 1) & (mean_leave > 0)
    value = np.where(together, batch.expected(mixes, reward) / mean_leave, 0.0)
    stale, noise = np.ones(batch.count, np.bool_), None
    for _ in range(_LONE_ROUNDS):
        chooser.choose(batch, reward - leave * value[batch.cells.node], mixes, stale, noise)
        earned, leaving = batch.expected(mixes, reward), batch.expected(mixes, leave)
        before, value = value, earned / leaving
        if not leaving.all():
            value = np.where(leaving > 0, value, np.where(earned == 0, 0.0, before + earned))
        noise = NOISE * mean_size
        stale = np.abs(value - before) * mean_leave > noise
        if not stale.any() or chooser.control.expired():
            break
    return value


def _components(batch: Batch, reward: Floats, mixes: Mixes, chooser: Chooser) -> Floats:
    cells, cell_counts = batch.cells, batch.move_counts[0] * batch.move_counts[1]
    values = Values.of(np.zeros(batch.count))
    solved = gain = reward
    chooser.choose(batch, gain, mixes, np.ones(batch.count, np.bool_))
    for _ in range(_ROUNDS):
        values = evaluate(batch, cells, reward, mixes, values)
        gain = cells.gains(reward, values)
        noise = NOISE * totals(cells.node, cells.sizes(reward, values), batch.count) / cell_counts
        stale = largest(cells.node, np.abs(gain - solved), batch.count) > noise
        before = mixes[0].copy(), mixes[1].copy()
        if not chooser.control.expired():
            chooser.choose(batch, gain, mixes, stale, noise)
        if all(np.abs(new - old).max() < 1e-13 for new, old in zip(mixes, before, strict=True)):
            break
        solved = np.where(stale[cells.node], gain, solved)
    return values.head


def evaluate(batch: Batch, cells: Steps, reward: Floats, mixes: Mixes, near: Values) -> Values:
    """What the two mixes come to. The nearer `near` is, the more digits are right."""
    chain = batch.chain(cells, mixes)
    earned = batch.expected(mixes, reward)
    gain = chain.gains(earned, near)
    closed, label = closed_classes(chain)
    if closed.any():
        # Endless play is worth 0. If it pays, it has no finite worth, and the values take one step that way.
        pays = totals(label, np.abs(earned), batch.count)[label] > 0
        gain = np.where(closed & ~pays, -near.head, gain)
        near = Values(near.head, np.where(closed, 0.0, near.tail))
        chain = chain.stopped_at(closed)
    return near.plus(batch.chains.solve(chain, gain))
