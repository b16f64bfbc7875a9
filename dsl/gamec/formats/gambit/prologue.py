"""The first lines of the Gambit files that gamec writes."""

from __future__ import annotations

from collections.abc import Iterable

from gamec.explore.graph import Graph
from gamec.formats.gambit.labels import quoted
from gamec.values.kinds import show


def braced(labels: Iterable[str]) -> str:
    return f"{{ {' '.join(map(quoted, labels))} }}"


def heading(kind: str, title: str | None, players: Iterable[str]) -> str:
    return f"{kind} {quoted(title or '')} {braced(players)}"


def comment(graph: Graph, *remarks: str) -> str:
    checked = graph.space.program
    sentences = ["Written by gamec."]
    if checked.params:
        sentences.append(f"With {', '.join(f'{name} = {show(value)}' for name, value in checked.params.items())}.")
    for player, moves in graph.space.setup.bans.items():
        sentences.append(f"{player.name} may not play {', '.join(sorted(map(show, moves)))}.")
    if checked.by_wins:
        sentences.append("A payoff is a share of the win.")
    return quoted(" ".join([*sentences, *remarks]))
