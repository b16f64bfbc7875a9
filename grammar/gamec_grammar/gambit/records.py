"""What a Gambit file says, with the place of each part. Nothing is checked here but its form."""

from __future__ import annotations

from fractions import Fraction
from typing import NamedTuple

from gamec_grammar.nodes import Span

Number = int | Fraction


class Numbers(NamedTuple):
    values: list[Number]
    span: Span


class Heading(NamedTuple):
    title: str
    players: list[str]


class TableFile(NamedTuple):
    heading: Heading
    strategies: list[list[str]] | Numbers  # by player: their names, or how many there are
    outcomes: list[Numbers] | None
    body: Numbers
    span: Span


class Outcome(NamedTuple):
    number: int  # 0 for none
    payoffs: Numbers | None
    span: Span


class Chances(NamedTuple):
    values: tuple[Number, ...]
    places: tuple[int | None, ...]  # how many decimals each was printed with; None for a fraction or a whole number


class Infoset(NamedTuple):
    """One mention of an information set. A later one may leave out all but the numbers."""

    player: int | None  # from 1; None for chance
    number: int
    name: str | None
    actions: tuple[str, ...] | None
    chances: Chances | None = None


class Node(NamedTuple):
    infoset: Infoset | None  # None at an end
    outcome: Outcome
    span: Span


class TreeFile(NamedTuple):
    heading: Heading
    nodes: list[Node]
