"""What the players of a tree have done on the way to each node: whether they recall it, and whether it is one round."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from gamec.diagnostics import GameError, error
from gamec.formats.gambit.table import Round
from gamec.formats.gambit.tree import Infoset, Node, Tree
from gamec_grammar.gambit.records import Number


class Step(NamedTuple):
    infoset: Infoset
    move: int
    line: int


LastSteps = tuple[Step | None, ...]  # by player


def _walk(tree: Tree) -> Iterator[tuple[Node, LastSteps]]:
    last: dict[Node, LastSteps] = {tree.nodes[0]: (None,) * len(tree.players)}
    for node in tree.nodes:
        yield node, (steps := last.pop(node))
        for move, child in enumerate(node.children):
            assert node.infoset
            last[child] = steps
            if (player := node.infoset.player) is not None:
                last[child] = (*steps[:player], Step(node.infoset, move, node.span.line), *steps[player + 1 :])


def check_recall(tree: Tree) -> None:
    """Recall is perfect if all the nodes of each information set come after the same last step of its player."""
    first: dict[Infoset, tuple[Node, Step | None]] = {}
    for node, steps in _walk(tree):
        if node.infoset and (player := node.infoset.player) is not None:
            here = steps[player]
            other, there = first.setdefault(node.infoset, (node, here))
            if (here and here[:2]) != (there and there[:2]):
                raise _forgets(tree.players[player], (other, there), (node, here))


def _forgets(player: str, *ways: tuple[Node, Step | None]) -> GameError:
    (first, one), (second, other) = ways
    assert first.infoset
    if not (one and other):
        what = "having moved"
    else:
        what = "which move they made" if one.infoset is other.infoset else "what they knew or did earlier"
    lines = [
        f"This game lacks perfect recall: {player} forgets {what}.",
        f"Lines {first.span.line} and {second.span.line} are both in their information set "
        f"{first.infoset.declared.number}, but",
    ]
    for node, step in ways:
        before = f"before any move by {player}"
        if step:
            move, number = step.infoset.moves[step.move], step.infoset.declared.number
            before = f"after {player} plays `{move}` in information set {number} (line {step.line})"
        lines.append(f"  line {node.span.line} comes {before}")
    hint = "gamec solves games in which no one forgets. If these nodes can be told apart, give one a new number."
    return error("imperfect-recall", "\n".join(lines), second.span, hint)


def as_round(tree: Tree) -> Round | None:
    """The tree as a table, if everyone who picks does so once on every way through it, knowing nothing."""
    own = [each for each in tree.infosets if each.player is not None]
    if not own or len({each.player for each in own}) < len(own):
        return None
    ends = [(node, steps) for node, steps in _walk(tree) if not node.infoset]
    if any(len(steps) - steps.count(None) < len(own) for _, steps in ends):
        return None
    moves = [next((each.moves for each in own if each.player == player), []) for player in range(len(tree.players))]
    sizes = [max(1, len(each)) for each in moves]
    strides = [math.prod(sizes[:player]) for player in range(len(sizes))]
    payoffs: list[list[Number]] = [[0] * math.prod(sizes) for _ in tree.players]
    chance = _chances(tree.nodes)
    for node, steps in ends:
        cell = sum(step.move * stride for step, stride in zip(steps, strides, strict=True) if step)
        for totals, paid in zip(payoffs, node.paid, strict=True):
            totals[cell] += chance[node] * paid
    return Round(tree.title, tree.players, moves, list(payoffs))


def _chances(nodes: Sequence[Node]) -> dict[Node, Number]:
    chance: dict[Node, Number] = {nodes[0]: Fraction(1)}
    for node in nodes:
        shares = (node.infoset and node.infoset.chances) or (1,) * len(node.children)
        chance.update((child, chance[node] * share) for child, share in zip(node.children, shares, strict=True))
    return chance
