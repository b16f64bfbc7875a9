"""Refuse a game that is past a limit, and say what made it grow."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from gamec import program
from gamec.evaluate.columns import Rationals, distinct
from gamec.explore.space import Space, Stage
from gamec.explore.states import StateTable
from gamec.lower.code import is_hidden_variable
from gamec.suggest import listing
from gamec.values.faults import LimitFault
from gamec.values.kinds import brief
from gamec_grammar.nodes import Span

_SAMPLE = 1 << 18  # states looked at, which is plenty to see what grows


def too_many_states(space: Space) -> LimitFault:
    message = f"The game has more than {space.limits.max_states:,} states."
    return _explained(space, _largest(space.tables), "too-many-states", message, "max_states")


def too_deep(space: Space, frontier: Sequence[StateTable]) -> LimitFault:
    message = f"Play keeps coming to new states after {space.limits.max_depth:,} steps."
    return _explained(space, _largest(frontier), "too-long", message, "max_depth")


def too_much_work(space: Space, cause: LimitFault) -> LimitFault:
    message = f"{cause.message[:-1]}, with {_so_far(space)}."
    return _explained(space, _largest(space.tables), cause.code, message, "max_cells", cause.span)


def too_many_outcomes(space: Space, table: StateTable) -> LimitFault:
    message = f"The game's moves and draws have more than {space.limits.max_outcomes:,} outcomes, in {_so_far(space)}."
    return _explained(space, table, "too-many-cells", message, "max_cells")


def too_many_cells(space: Space, stage: Stage) -> LimitFault:
    row = int(stage.cell_counts.argmax())
    moves = " by ".join(f"{each.moves.counts[row]:,} for `{each.pick.variable}`" for each in stage.options)
    message = f"The game has more than {space.limits.max_cells:,} combinations of moves, in {_so_far(space)}."
    message += f" This decision has moves numbering {moves}." if moves else ""
    return _explained(space, stage.table, "too-many-cells", message, "max_cells")


def _so_far(space: Space) -> str:
    count = sum(table.count for table in space.tables) - 1
    return f"{count:,} state{'s' * (count != 1)} so far"


def _largest(tables: Sequence[StateTable]) -> StateTable:
    return max(reversed(tables), key=lambda table: table.count)


def _explained(
    space: Space, table: StateTable, code: str, message: str, limit: str, span: Span | None = None
) -> LimitFault:
    fault = LimitFault(code, message, limit, span or space.statement(table).span)
    counts = {name: _values_taken(table, name) for name, _ in table.site.layout if not is_hidden_variable(name)}
    varying = sorted((name for name in counts if counts[name][0] > 1), key=lambda name: (-counts[name][0], name))
    shown = {name: space.program.shown_as.get(name, name) for name in varying}
    latest = table.load(np.array([table.count - 1])).row()
    if varying:
        sizes = (f"`{shown[name]}` ({counts[name][0]:,} or more values)" for name in varying)
        fault.message += f" The states differ in {listing(sizes, 6)}."
    if growing := [name for name in varying if counts[name][1]]:
        name = growing[0]
        fault.message += f" `{shown[name]}` keeps growing, and has reached {brief(latest[name])}."
        fault.span = _last_change(space, name) or fault.span
        fault.hint = f"Give `{shown[name]}` a limit, or end the game when it gets there. {fault.hint}"
    if space.observers:
        seen = (sight.event.name for each in space.observers for sight in each.history(latest[each.variable]))
        names = listing(f"`{name}`" for name in dict.fromkeys(seen))
        fault.message += f" In a game that hides something, all that has been seen counts too: {names}." * bool(names)
    return fault


def _values_taken(table: StateTable, name: str) -> tuple[int, bool]:
    """How many values a variable has had, and whether new ones were still coming late in the search."""
    codes = table.codes(name)[:, :: max(1, table.count // _SAMPLE)]
    first, _ = distinct([Rationals(part, 1, 0) for part in codes], codes.shape[1])
    return len(first), len(first) > 8 and int(first.max()) >= 0.75 * codes.shape[1]


def _last_change(space: Space, name: str) -> Span | None:
    """The last line that makes the variable from its old value."""
    assignments = [
        each
        for each in space.code.instructions
        if isinstance(each, program.Assign)
        and any(target.name == name for target in each.targets)
        and (each.operator or name in program.reads_of(each.values))
    ]
    return assignments[-1].span if assignments else None
