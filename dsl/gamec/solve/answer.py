"""What every kind of solved game offers to the API and the reports."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING

import numpy as np

from gamec.diagnostics import Diagnostic, usage_error
from gamec.explore.space import Setup
from gamec.explore.story import describe_state
from gamec.program import Program
from gamec.values.kinds import Value, show
from gamec_solvers.arrays import Indices

if TYPE_CHECKING:
    from pyomo.core import ConcreteModel

# A warning on a solution, and an error for an analysis, which can do nothing without the states.
UNEXPLORED = Diagnostic("time-limit", "Time ran out before all the states were found.", hint="Raise --time-limit.")
_RECORDS_AT_ONCE = 2000


@dataclass(frozen=True)
class Summary:
    solver: str
    solved: bool
    value: float | None = None
    bounds: tuple[float, float] | None = None
    exact_value: Fraction | None = None
    endless: bool = False  # whether the value rests on play that never ends
    timed_out: bool = False
    warnings: tuple[Diagnostic, ...] = ()


@dataclass(slots=True)
class Record:
    """One decision, by name. The dicts have an entry for each who picks here."""

    id: int
    line: int
    state: dict[str, Value]
    strategies: dict[str, dict[str, float]] = field(default_factory=dict)
    value: float | None = None
    bounds: tuple[float, float] | None = None
    exact_value: Fraction | None = None
    exact_strategies: dict[str, dict[str, Fraction]] | None = None
    duals: dict[str, float] | None = None
    reduced_costs: dict[str, dict[str, float] | None] = field(default_factory=dict)
    unique: dict[str, bool | None] = field(default_factory=dict)
    ranges: dict[str, dict[str, tuple[Fraction, Fraction]]] = field(default_factory=dict)  # where not unique
    # Only with hidden information:
    seen: list[tuple[str, Value]] | None = None
    told: str | None = None  # "Bob, holding b = 2, after bet"
    reached: bool | None = None

    @property
    def where(self) -> str:
        return self.told or describe_state(self.state, show)


@dataclass(frozen=True)
class Equilibrium:
    """Each dict is by player. The exact forms are None unless they were proved in rational arithmetic."""

    payoffs: dict[str, float]
    strategies: dict[str, dict[str, float]]  # of a correlated equilibrium: how often each move is advised
    regret: float  # the most that a player can gain by deviating alone
    exact_payoffs: dict[str, Fraction] | None
    exact_strategies: dict[str, dict[str, Fraction]] | None
    joint: dict[tuple[str, ...], float] | None  # correlated only: the combinations that are advised
    exact_joint: dict[tuple[str, ...], Fraction] | None
    duals: dict[tuple[str, ...], float] | None  # of the LP's constraints: (player, advised, instead) or (player, move)


class Answer:
    """This one has no decisions. Those that have, number them from 0 in the order that play reaches them."""

    count = 0
    equilibria: Sequence[Equilibrium] = ()
    complete: bool | None = None

    def __init__(
        self, program: Program, setup: Setup, concept: str | None, summary: Summary, warnings: Sequence[Diagnostic]
    ) -> None:
        self.program, self.setup, self.concept, self.summary = program, setup, concept, summary
        self.warnings = [*warnings, *summary.warnings]

    @property
    def measure(self) -> str:
        return "win_chance" if self.program.by_wins else "payoff"

    @property
    def hero(self) -> str:
        """The player for whom values are stated."""
        return self.program.players[self.setup.hero].name

    def variables(self) -> set[str]:
        return set()

    def matching(self, wanted: dict[str, Value]) -> Indices:
        return np.zeros(0, np.int64)

    def openings(self) -> Indices:
        return np.zeros(0, np.int64)

    def records(self, ids: Indices) -> list[Record]:
        return []

    def after(self, id: int, choices: Sequence[int]) -> list[tuple[int, float]]:
        return []

    def model(self, id: int) -> ConcreteModel:
        raise usage_error("no-lp", "A decision of this game has no LP of its own.", "Use `game.to_pyomo()`.")

    def stream(self, ids: Indices | range) -> Iterator[Record]:
        for begin in range(0, len(ids), _RECORDS_AT_ONCE):
            yield from self.records(np.asarray(ids[begin : begin + _RECORDS_AT_ONCE]))


class Unfinished(Answer):
    """Time ran out before the game was built, so nothing is known that is not true of every game."""

    def __init__(self, program: Program, setup: Setup) -> None:
        value, bounds = (0.5, (0.0, 1.0)) if program.by_wins else (None, (-math.inf, math.inf))
        summary = Summary("none", False, value, bounds, timed_out=True)
        super().__init__(program, setup, None, summary, [*program.warnings, UNEXPLORED])
