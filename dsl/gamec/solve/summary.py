"""Turn the solvers' totals into the values that users know, and judge whether the bounds have closed."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from gamec.diagnostics import Diagnostic
from gamec.solve.answer import Summary
from gamec_solvers.arrays import Floats
from gamec_solvers.control import Control
from gamec_solvers.results import enclosing


class Totals(NamedTuple):
    """Of payments, from the start of play."""

    value: float
    low: float
    high: float
    exact: Fraction | None


def shifted(value: Floats, low: Floats, high: Floats, offset: Fraction) -> tuple[Floats, Floats, Floats]:
    """Only chances of winning have an offset. Bounds are rounded outwards."""
    if not offset:
        return value + 0.0, low + 0.0, high + 0.0  # which turns -0.0 into 0.0
    shift = float(offset)
    doubt = 0.0 if shift == offset else 2.0**-52
    low, high = np.maximum(low, -1) - doubt, np.minimum(high, 1) + doubt
    least, most = low + shift, high + shift
    least = np.where(least - shift > low, np.nextafter(least, -1), least).clip(0, 1)
    most = np.where(most - shift < high, np.nextafter(most, 2), most).clip(0, 1)
    return (value + shift).clip(least, most), least, most


def summarise(solver: str, totals: Totals, offset: Fraction, control: Control) -> Summary:
    value, low, high = (
        float(each[0])
        for each in shifted(np.array([totals.value]), np.array([totals.low]), np.array([totals.high]), offset)
    )
    exact = None if totals.exact is None else totals.exact + offset
    warnings: tuple[Diagnostic, ...] = ()
    if exact is not None:
        value = float(exact)
        if not control.closed(low, high) and control.closed(*enclosing(exact)):
            message = (
                "The bounds are those of the exact strategies. Rounded to decimals, the strategies guarantee only "
                f"that the value lies from {low!r} to {high!r}."
            )
            warnings = (Diagnostic("rounded-strategies", message, hint="Play the fractions."),)
            low, high = enclosing(exact)
    solved = math.isfinite(high - low) and high - low <= control.tolerance * max(1.0, abs(value))
    return Summary(solver, solved, value, (low, high), exact, warnings=warnings)
