"""Phrases that several reports share."""

from __future__ import annotations

_SOLVERS = {
    "highs": "solved with HiGHS",
    "glpk": "solved with GLPK",
    "native": "solved with the native backend",
    "rational": "solved in rational arithmetic",
    "none": "no backend finished",
}


def solved_with(solver: str) -> str:
    return _SOLVERS.get(solver, f"solved with {solver}")
