"""The headings and cells of a table that is written in a game file."""

from __future__ import annotations

from collections.abc import Container
from dataclasses import dataclass
from fractions import Fraction

from gamec.diagnostics import error
from gamec.tables.grid import Grid, Heading
from gamec.tables.headings import find_headings
from gamec_grammar import nodes


def lay_out(table: nodes.Table, constants: Container[str]) -> Grid[nodes.Expr]:
    """Tell the headings from the cells. `constants` are the names that stand for numbers."""
    return find_headings(table.lines, _Entries(table.lines, constants))


@dataclass(frozen=True)
class _Entries:
    lines: tuple[tuple[nodes.Expr, ...], ...]
    constants: Container[str]

    def is_value(self, line: int, place: int) -> bool:
        entry = self.lines[line][place]
        return not isinstance(entry, nodes.Name) or entry.text in self.constants

    def heading(self, line: int, place: int) -> Heading:
        entry = self.lines[line][place]
        name = entry.text if isinstance(entry, nodes.Name) else _written_number(entry)
        if name is None:
            hint = (
                "The first line names the columns, and each later line starts with its name. Other text needs quotes."
            )
            raise error("bad-heading", "A row or column is named by a word or a number.", entry.span, hint)
        return Heading(name, entry.span)

    def line_span(self, line: int) -> nodes.Span:
        first, last = self.lines[line][0].span, self.lines[line][-1].span
        return nodes.Span(first.line, first.column, last.end_line, last.end_column)


def _written_number(entry: nodes.Expr) -> Fraction | None:
    sign = 1
    if isinstance(entry, nodes.Unary) and entry.operator != "not":
        sign, entry = (-1 if entry.operator == "-" else 1), entry.operand
    match entry:
        case nodes.Number(value=value):
            return sign * value
        case nodes.Arithmetic(operands=(nodes.Number(value=top), nodes.Number(value=bottom)), operators=("/",)):
            return sign * top / bottom if bottom else None
    return None
