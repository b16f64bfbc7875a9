"""A spreadsheet's last row or column often sums up the others. Read as a move, it would change the game."""

from __future__ import annotations

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from gamec.diagnostics import GameError, error
from gamec.tables.cells import Payoff
from gamec.tables.grid import Grid, Heading
from gamec.tables.headings import key, show

_NEVER_A_MOVE = re.compile(
    r"(?:grand |weighted |overall )?(?:totals?|sum|average|avg\.?|win ?(?:rate|%))|overall|maximin|minimax|worst case"
    r"|(?:row|col\.?|column) (?:total|sum|average|avg|mean|min|max)\w*"
)
_ROUNDING = Fraction(1, 100)  # of a mean, relative to the size of the cells


def refuse_named_summaries(grid: Grid[Any]) -> None:
    for heading in (grid.rows[-1], grid.columns[-1]):
        if _NEVER_A_MOVE.fullmatch(str(key(heading))):
            raise _summary(heading)


def refuse_evident_summaries(grid: Grid[Payoff]) -> None:
    """`Min`, `Max` and `Mean` can be moves, so their cells must bear them out."""
    if _sums_up(grid.columns, grid.cells, ("min", "minimum", "mean")):
        raise _summary(grid.columns[-1])
    if _sums_up(grid.rows, list(zip(*grid.cells, strict=True)), ("max", "maximum", "mean")):
        raise _summary(grid.rows[-1])


def _sums_up(headings: Sequence[Heading], lines: Sequence[Sequence[Payoff]], words: Sequence[str]) -> bool:
    *others, word = map(key, headings)
    is_a_scale = not {"min", "minimum", "max", "maximum"}.isdisjoint(others)  # such as the bets min, half, max
    return word in words and len(others) > 1 and not is_a_scale and all(_ends_in(str(word), line) for line in lines)


def _ends_in(word: str, line: Sequence[Payoff]) -> bool:
    numbers = [cell for cell in line if isinstance(cell, Fraction)]
    if len(numbers) < len(line):
        return False
    *cells, last = numbers
    if word == "mean":
        return abs(last * len(cells) - sum(cells)) <= _ROUNDING * sum(abs(cell) for cell in cells)
    return last == (min(cells) if word.startswith("min") else max(cells))


def _summary(heading: Heading) -> GameError:
    message = f"{show(heading)} looks like a summary of the table, not a move."
    return error("summary-in-table", message, heading.span, "Delete it, or rename it if it is a move.")
