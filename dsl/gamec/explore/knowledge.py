"""What someone has seen so far, kept as one number in a hidden variable.

Because that variable is part of the state, two ways of play meet only if every side has seen the same on both.
"""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from gamec.evaluate.columns import Column, Const
from gamec.evaluate.distinct import apply
from gamec.lower.code import hidden_variable
from gamec.values.faults import float_fault
from gamec.values.kinds import Player, Value, has_float
from gamec.values.work import PER_CALL, spend
from gamec_grammar.nodes import Span

NOTHING = 0


class Event(NamedTuple):
    """Something that can be seen. `kind` is "pick", "draw", "flip" or "reveal"."""

    kind: str
    name: str
    span: Span
    player: Player | None = None


class Sight(NamedTuple):
    before: int
    event: Event
    value: Value
    private: bool  # whether it was shown to some only


class Observer:
    """One player, or several who see as one. With no players, a spectator who sees all and remembers who did it."""

    def __init__(self, players: Collection[Player] = (), name: str = "story") -> None:
        self.players = frozenset(players)
        self.variable = hidden_variable(name)
        self.sights: list[Sight | None] = [None]
        self._numbers: dict[tuple[int, object, Value, Value], int] = {}

    def see(
        self, before: Column, event: Event, value: Column, audience: list[Column] | None, size: int, asked: Column
    ) -> Column:
        """`asked` is what had been seen when the event began, before any pick that was made at the same moment."""
        # A player tells events apart by the variable's name, and by whether the pick was their own. Not by their line.
        # They also remember how much they knew when they picked.
        own = event.player in self.players
        key = (event.name, event.player if own else None) if self.players else event

        def extended(history: int, seen: Value, *others: Value) -> int:
            if not everyone and self.players.isdisjoint(others):
                return history
            if self.players and has_float(seen):
                raise float_fault("as something that a player sees")
            number = self._numbers.setdefault((history, key, seen, others if own else ()), len(self.sights))
            if number == len(self.sights):
                spend(2 * PER_CALL)
                self.sights.append(Sight(history, event, seen, audience is not None))
            return number

        everyone = own or audience is None or not self.players
        viewers = [] if everyone else audience or []
        if not everyone and all(isinstance(each, Const) and each.value not in self.players for each in viewers):
            return before
        return apply(extended, [before, value, *([asked] if own else viewers)], size)

    def history(self, number: int) -> list[Sight]:
        found = []
        while sight := self.sights[number]:
            found.append(sight)
            number = sight.before
        return found[::-1]
