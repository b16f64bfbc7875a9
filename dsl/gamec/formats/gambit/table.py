"""One simultaneous round, and the checks that an .nfg file describes one."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from gamec.diagnostics import error
from gamec.formats.gambit.labels import distinct, player_names, tidy
from gamec.values.kinds import brief
from gamec_grammar.gambit.records import Number, Numbers, TableFile


class Round(NamedTuple):
    title: str
    players: list[str]
    moves: list[list[str]]  # by player; none for one who does not pick
    payoffs: list[Sequence[Number]]  # by player and cell; the first player's move varies fastest


def checked_payoffs(payoffs: Numbers, count: int) -> tuple[Number, ...]:
    if len(payoffs.values) != count:
        message = f"This outcome has {len(payoffs.values)} payoffs, and the game has {count} players."
        hint = "Give one for each player. A decimal is written with a point, as in 0.5."
        raise error("gambit-payoffs", message, payoffs.span, hint)
    return tuple(payoffs.values)


def round_of(file: TableFile) -> Round:
    players = player_names(file.heading.players)
    count, sizes, body = len(players), _sizes(file), file.body
    cells = math.prod(sizes)
    needed, what = (cells * count, "payoffs") if file.outcomes is None else (cells, "numbers of outcomes")
    if len(body.values) != needed:
        shape = " x ".join(map(brief, sizes))
        message = f"A {shape} table needs {brief(needed)} {what}, and there are {len(body.values)}."
        hint = f"Give {f'{count} payoffs' if file.outcomes is None else 'one'} for each combination of strategies."
        raise error("gambit-payoffs", message, body.span, hint)
    if file.outcomes is None:
        payoffs: list[Sequence[Number]] = [body.values[player::count] for player in range(count)]
    else:
        payoffs = _by_outcome(file.outcomes, body, count)
    labels = [[""] * size for size in sizes] if isinstance(file.strategies, Numbers) else file.strategies
    return Round(tidy(file.heading.title), players, list(map(distinct, labels)), payoffs)


def _sizes(file: TableFile) -> list[int]:
    given, count = file.strategies, len(file.heading.players)
    sizes: Sequence[Number] = given.values if isinstance(given, Numbers) else list(map(len, given))
    span = given.span if isinstance(given, Numbers) else file.span
    if len(sizes) != count:
        message = f"The game has {count} players, and strategies for {len(sizes)}."
        raise error("gambit-strategies", message, span, "Give each player's strategies, in the order of the players.")
    if wrong := [size for size in sizes if size < 1 or not isinstance(size, int)]:
        message = f"A player cannot have {brief(wrong[0])} strategies."
        raise error("gambit-strategies", message, span, "Give a whole number of at least 1.")
    return list(map(int, sizes))


def _by_outcome(listed: list[Numbers], body: Numbers, count: int) -> list[Sequence[Number]]:
    outcomes: dict[Number, tuple[Number, ...]] = {0: (0,) * count}
    outcomes.update(enumerate((checked_payoffs(each, count) for each in listed), 1))
    if unknown := [number for number in body.values if number not in outcomes]:
        hint = f"The outcomes are numbered from 1 to {len(listed)}, and 0 pays nothing."
        raise error("gambit-outcome", f"There is no outcome {brief(unknown[0])}.", body.span, hint)
    return list(zip(*(outcomes[number] for number in body.values), strict=True))
