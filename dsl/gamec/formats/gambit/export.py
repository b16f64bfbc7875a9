"""Choose what `gamec compile` writes for Gambit."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from gamec.api.boundary import shielded
from gamec.diagnostics import usage_error
from gamec.formats.gambit.write_efg import efg_lines
from gamec.formats.gambit.write_nfg import not_one_round, round_lines, state_lines
from gamec.solve.one_round import sole_decision
from gamec.solve.request import question
from gamec_solvers.control import Control

if TYPE_CHECKING:
    from gamec.api.game import Game
    from gamec.formats.export import Request


def gambit_lines(game: Game, request: Request) -> Iterator[str]:
    if request.to == "efg" and request.at:
        raise usage_error("bad-option", "An .efg file holds the whole game.", "Leave out --at, or use --to nfg.")
    _, setup = question(game._program, None, None, request.options.get("ban"), game._source.limits)
    control = Control(progress=shielded(request.options.get("progress")))
    built = game._build(setup, control)
    if request.to == "efg":
        return efg_lines(built.graph, control)
    if request.at and not built.views:
        solution = game.solve(**request.options)
        return state_lines(solution._answer, solution.at(request.at)._record)
    if (node := sole_decision(built.graph)) is None:
        raise not_one_round(built)
    return round_lines(built, node)
