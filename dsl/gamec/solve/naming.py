"""The names of the players and moves on each side of a node."""

from __future__ import annotations

from itertools import product
from typing import NamedTuple

from gamec.explore.graph import Graph
from gamec.values.kinds import Value, show
from gamec_grammar import spell


class Chooser(NamedTuple):
    """A player, or several who act as one and whose moves are tuples."""

    name: str
    moves: list[str]


def move_names(moves: list[Value]) -> list[str]:
    names = list(map(show, moves))
    return names if len(set(names)) == len(names) else [show(move, spell) for move in moves]  # as for 1 beside "1"


class Naming:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._known: dict[tuple[bytes, ...], Chooser | None] = {}

    def chooser(self, node: int, side: int) -> Chooser | None:
        graph, players = self._graph, self._graph.space.sides[side]
        edges = (graph.first_move[player.rank] for player in players)
        key = (
            bytes([side]),
            *(
                graph.move_numbers[player.rank][first[node] : first[node + 1]].tobytes()
                for player, first in zip(players, edges, strict=True)
            ),
        )
        if key not in self._known:
            picking = {player.name: moves for player in players if (moves := graph.moves(node, player))}
            moves = list(product(*picking.values())) if len(picking) > 1 else next(iter(picking.values()), [])
            self._known[key] = Chooser(" & ".join(picking), move_names(moves)) if picking else None
        return self._known[key]
