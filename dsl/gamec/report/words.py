"""Phrases that several reports share."""

from __future__ import annotations

from collections.abc import Mapping
from decimal import Context, Decimal
from fractions import Fraction

from gamec.values.kinds import Value, show, simplest

_SOLVERS = {
    "highs": "solved with HiGHS",
    "glpk": "solved with GLPK",
    "native": "solved with the native backend",
    "rational": "solved in rational arithmetic",
    "none": "no backend finished",
}


def solved_with(solver: str) -> str:
    return _SOLVERS.get(solver, f"solved with {solver}")


def why_approximate(timed_out: bool) -> str:
    return "Time ran out" if timed_out else "The bounds did not close to the tolerance"


def spelt(value: Value) -> str:
    """As `--set` would take it: with decimals where they are exact, since that is how steps are typed."""
    if isinstance(value := simplest(value), Fraction):
        decimal = Context(20).divide(Decimal(value.numerator), Decimal(value.denominator))
        if decimal == value:
            return f"{decimal:g}"
    return show(value)


def fixed_text(fixed: Mapping[str, Value]) -> str:
    listed = ", ".join(f"{name} = {spelt(value)}" for name, value in fixed.items())
    return listed and f"With {listed}"
