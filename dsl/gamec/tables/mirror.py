"""In a table of win rates, A's rate against B and B's rate against A make up the whole."""

from __future__ import annotations

from fractions import Fraction
from itertools import combinations

from gamec.diagnostics import Diagnostic
from gamec.tables.grid import Grid
from gamec.tables.headings import key, show

_WHOLES = (1, 10, 100)
_ROUNDING = Fraction(1, 1000)  # of the whole: two rates, each rounded to a tenth of a percent


def mirror_warnings(grid: Grid[Fraction | tuple[Fraction, ...]]) -> list[Diagnostic]:
    """One warning, naming the worst pair, if the table is evidently one of win rates and does not mirror."""
    rates = _square_by_name(grid)
    whole = _whole(rates) if rates else None
    if rates is None or whole is None:
        return []
    sums = {(a, b): rates[a][b] + rates[b][a] for a, b in combinations(range(len(rates)), 2)}
    faulty = [pair for pair, total in sums.items() if total != whole and abs(total - whole) > whole * _ROUNDING]
    if not faulty:
        return []
    a, b = max(faulty, key=lambda pair: abs(sums[pair] - whole))
    first, second = show(grid.rows[a]), show(grid.rows[b])
    message = (
        f"These win rates do not mirror: {first} against {second} is {float(rates[a][b]):g} and {second} against "
        f"{first} is {float(rates[b][a]):g}, which make {float(sums[a, b]):g}, not {whole}."
    )
    if len(faulty) > 1:
        message += f" In all, {len(faulty)} pairs do not."
    hint = "The table is solved as written. Check these cells, unless the side that a player takes matters."
    return [Diagnostic("unmirrored-rates", message, grid.rows[a].span, hint)]


def _square_by_name(grid: Grid[Fraction | tuple[Fraction, ...]]) -> list[list[Fraction]] | None:
    """The cells with the columns in the order of the rows, if both have the same names and each cell is one number."""
    places = {key(column): place for place, column in enumerate(grid.columns)}
    if set(places) != set(map(key, grid.rows)) or not any(isinstance(name, str) for name in places):
        return None
    order = [places[key(row)] for row in grid.rows]
    rates = [[cell for place in order if not isinstance(cell := row[place], tuple)] for row in grid.cells]
    return rates if all(len(row) == len(order) for row in rates) else None


def _whole(rates: list[list[Fraction]]) -> int | None:
    """What the rates are out of: each move is even against itself, or the diagonal is blank and most pairs mirror."""
    diagonal = {row[place] for place, row in enumerate(rates)}
    for whole in _WHOLES:
        if diagonal not in ({Fraction(whole, 2)}, {0}) or not all(0 <= rate <= whole for row in rates for rate in row):
            continue
        mirrored = [rates[a][b] + rates[b][a] == whole for a, b in combinations(range(len(rates)), 2)]
        if diagonal != {0} or 2 * sum(mirrored) > len(mirrored):
            return whole
    return None
