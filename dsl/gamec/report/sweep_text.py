"""A sweep as text, and as rows for CSV."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from gamec.analysis.sweeps.results import Subject, Sweep, SweepRow
from gamec.report import numbers
from gamec.report.csv_view import Row
from gamec.report.layout import columns, paragraph, printable
from gamec.report.words import fixed_text, spelt
from gamec.values.kinds import Value, show

_MOST_DOUBTS = 5


def point_text(row: SweepRow) -> str:
    return ", ".join(f"{name} = {spelt(value)}" for name, value in row._point.items())


def value_text(row: SweepRow) -> str:
    if row.errors:
        return f"failed: {row.errors[0].message.splitlines()[0]}"
    if row.bounds is None:
        return "; ".join(f"({', '.join(map(numbers.short, each.values()))})" for each in row.payoffs)
    if row.status == "optimal" or row.exact_value is not None:
        return numbers.bounded(row.bounds, row.exact_value)
    return f"{numbers.interval(*row.bounds)} (approximate)"


def value_title(subject: Subject) -> str:
    at = f" at {subject.at}" if subject.at else ""
    if subject.measure == "win_chance":
        return f"{subject.player}'s {'guaranteed ' * (subject.concept == 'safe')}chance of winning{at}"
    return f"{'Guaranteed value' if subject.concept == 'safe' else 'Value'} for {subject.player}{at}"


def sweep_text(sweep: Sweep) -> Iterator[str]:
    subject = sweep._subject
    heading = [line for line in (subject.title, fixed_text(subject.fixed)) if line]
    parts = [heading, paragraph(sweep.message), list(_table(sweep)), list(_doubts(sweep))]
    for place, part in enumerate(filter(None, parts)):
        yield from [""] * bool(place)
        yield from map(printable, part)


def summary_text(sweep: Sweep) -> Iterator[str]:
    """What the rows alone do not say."""
    return map(printable, (*paragraph(sweep.message), *_doubts(sweep)))


def _table(sweep: Sweep) -> Iterator[str]:
    if sweep.rows:
        names, title = sweep._subject.names, value_title(sweep._subject)
        if payoffs := next((row.payoffs[0] for row in sweep.rows if row.payoffs), None):
            title = f"Payoffs in each equilibrium: ({', '.join(payoffs)})"
            title += ", or the value" * any(row.bounds for row in sweep.rows)
        cells = [(*map(spelt, row._point.values()), value_text(row)) for row in sweep.rows]
        yield from columns([(*names, title), *cells], right=range(len(names)))


def _doubts(sweep: Sweep) -> Iterator[str]:
    if sweep.doubts:
        yield "These points could change the answer:"
    for row in sweep.doubts[:_MOST_DOUBTS]:
        if row.errors or not row.bounds:
            yield f"  {point_text(row)} {value_text(row)}"
        else:
            yield f"  {point_text(row)}: the bounds cannot decide; the value lies {numbers.interval(*row.bounds)}"
    if len(sweep.doubts) > _MOST_DOUBTS:
        yield f"  and {len(sweep.doubts) - _MOST_DOUBTS:,} more"


def sweep_rows(sweep: Sweep) -> Iterator[Row]:
    """A point with several equilibria has a row for each."""
    players = list(next((row.payoffs[0] for row in sweep.rows if row.payoffs), ()))
    figures = "value", "low", "high", "exact_value", *(f"payoff {player}" for player in players)
    yield *sweep._subject.names, *figures, "status", "error"
    for row in sweep.rows:
        point = map(_parameter_cell, row._point.values())
        known = *point, row.value, *(row.bounds or (None, None)), row.exact_value
        error = row.errors[0].message.splitlines()[0] if row.errors else None
        for payoffs in row.payoffs or [{}]:
            yield *known, *map(payoffs.get, players), row.status, error


def _parameter_cell(value: Value) -> object:
    """A spreadsheet would take 3/5 for a date."""
    return float(value) if isinstance(value, Fraction) and abs(value) < 1e300 else show(value)
