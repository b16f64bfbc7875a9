"""The LALR tables that Lark made from game.lark. See build_automaton.py for their form."""

from __future__ import annotations

import json
import os.path
from functools import cache
from typing import NamedTuple

END = "$END"


class Rule(NamedTuple):
    symbol: str
    builder: str
    transparent: bool
    children: str


with open(os.path.join(os.path.dirname(__file__), "automaton.json"), encoding="utf-8") as _file:
    _DATA = json.load(_file)

KEYWORDS: frozenset[str] = frozenset(_DATA["keywords"])
STARTS: dict[str, tuple[int, int]] = {start: (first, last) for start, (first, last) in _DATA["starts"].items()}
GOTOS: list[dict[str, int]] = [gotos for _, gotos, _ in _DATA["states"]]


@cache
def actions(state: int) -> dict[str, int | Rule]:
    """For each kind of token that may come next, the state to shift to or the rule to reduce by."""
    shifts, _, reductions = _DATA["states"][state]
    found: dict[str, int | Rule] = dict(shifts)
    for rule, kinds in reductions:
        found.update(dict.fromkeys(kinds.split(), Rule(*_DATA["rules"][rule])))
    return found
