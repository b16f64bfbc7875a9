"""Write out the program that a game of declarations stands for. It is then checked like any other."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from gamec.check.findings import Findings
from gamec.check.names import Names
from gamec.check.rules import Moves
from gamec.values.faults import exact
from gamec.values.kinds import Table, Value, brief, show
from gamec.values.operators import table_cell
from gamec_grammar import nodes, parse, spell
from gamec_grammar.nodes import Span


@dataclass(frozen=True)
class Implied:
    text: str
    variables: dict[str, str]  # the name in the text -> the name that users know

    def statements(self, span: Span) -> nodes.Block:
        """All of them point at the declaration that they stand for."""
        block: nodes.Block = _moved(parse(self.text).program, span)
        return block


def _moved(part: Any, span: Span) -> Any:
    if isinstance(part, nodes.Node):
        return replace(part, **{f.name: _moved(getattr(part, f.name), span) for f in fields(part)[1:]}, span=span)
    return tuple(_moved(item, span) for item in part) if isinstance(part, tuple) else part


def _fresh(wanted: Sequence[str], names: Names) -> dict[str, str]:
    fresh = {}
    for name in wanted:
        fresh[name] = name
        while names.role(fresh[name]) or fresh[name].casefold() in names.labels:
            fresh[name] += "_"
    return fresh


def _fill(template: str, names: Names, **extra: str) -> Implied:
    fresh = _fresh(("x", "y", "score", "gain", "s"), names)
    first, second = map(spell, names.players)
    text = template.format(first=first, second=second, **fresh, **extra)
    return Implied(text, {name: known for known, name in fresh.items()})


def has_pairs(points: Table) -> bool:
    return tuple in set(map(type, points.cells))


def as_pairs(points: Table) -> Table:
    """`points` gives values of one kind. Beside pairs, a plain number is what the second player pays the first."""
    if not has_pairs(points):
        return points
    return replace(points, cells=[cell if type(cell) is tuple else (cell, -cell) for cell in points.cells])


def one_round(points: Table, names: Names) -> Implied:
    if has_pairs(points):
        payment = "{first} gets points({x}, {y})[1]\n{second} gets points({x}, {y})[2]\n"
    else:
        payment = "{second} pays points({x}, {y})\n"
    return _fill("both pick {x}, {y}\n" + payment, names)


_RACE = """\
{score} = (0, 0)
repeat:
    both pick {x}, {y}
    {gain} = points({x}, {y})
    {score} += GAIN
BOUNCE\
    if {score}[1] REACHED {goal} and {score}[2] REACHED {goal}: tie
    if {score}[1] REACHED {goal}: {first} wins
    if {score}[2] REACHED {goal}: {second} wins
"""
_BOUNCE = "    {score} = ({s} if {s} <= {goal} else 2 * {goal} - {s} if {s} <= 2 * {goal} else 0 for {s} in {score})\n"
_GAIN_OF_NUMBER = "({gain} * ({gain} > 0), -{gain} * ({gain} < 0))"
_GAIN_OF_MIXED = "({gain}[1] * ({gain}[1] > 0), {gain}[2] * ({gain}[2] > 0))"


def race(rule: nodes.FirstTo, goal: str, points: Table, names: Names) -> Implied:
    """`goal` is the text of the score to reach."""
    gain, losses = _GAIN_OF_NUMBER, ""
    if has_pairs(points):
        # A plain number has become (n, -n), of which only the gain counts. A pair that was written counts whole.
        plain = any(type(cell) is not tuple and cell for cell in points.cells)
        gain = _GAIN_OF_MIXED if plain else "{gain}"
        written = [(r, c) for r in points.rows for c in points.columns if type(table_cell(points, r, c)) is tuple]
        if plain and (negative := frozenset(pair for pair in written if min(table_cell(points, *pair)) < 0)):
            gain, losses = "{gain} if ({x}, {y}) in {losses} else " + gain, show(negative, spell)
    template = _RACE.replace("GAIN", gain).replace("BOUNCE", _BOUNCE if rule.exactly else "")
    return _fill(template.replace("REACHED", "==" if rule.exactly else ">="), names, goal=goal, losses=losses)


def check_race(
    rule: nodes.FirstTo, goal: Value, points: Table, moves: list[Moves], names: Names, findings: Findings
) -> None:
    if exact(goal, "`first to`") <= 0:
        raise findings.error("bad-goal", f"`first to` needs a score above 0, not {brief(goal)}.", rule.goal.span)
    # Moves that no rule names score nothing, and there may be very many of those.
    rows, columns = (
        [move for move in own if move in lines] for own, lines in zip(moves, (points.rows, points.columns), strict=True)
    )
    gains: list[Callable[[Value], Value]] = [
        lambda cell: cell[0] if type(cell) is tuple else cell,
        lambda cell: cell[1] if type(cell) is tuple else -cell,
    ]
    for player, gain in zip(names.players, gains, strict=True):
        if not any(gain(table_cell(points, row, column)) > 0 for row in rows for column in columns):
            hint = "A positive cell scores for the first player, a negative one for the second, and a pair for both."
            findings.error("cannot-score", f"{player} can never score, so cannot win this race.", rule.span, hint)
