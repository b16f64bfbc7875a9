"""The headings and cells of a table that is written in a game file."""

from __future__ import annotations

from collections.abc import Container
from dataclasses import dataclass
from fractions import Fraction
from itertools import takewhile

from gamec.diagnostics import error
from gamec.tables.grid import Grid, Heading
from gamec.tables.headings import find_headings
from gamec_grammar import nodes
from gamec_grammar.problems import between, shorten


def lay_out(table: nodes.Table, constants: Container[str]) -> Grid[nodes.Expr]:
    """Tell the headings from the cells. `constants` are the names that stand for numbers."""
    entries = _Entries(table.lines, constants)
    _refuse_names_with_spaces(entries)
    return find_headings(table.lines, entries)


@dataclass(frozen=True)
class _Entries:
    lines: tuple[tuple[nodes.Expr, ...], ...]
    constants: Container[str]

    def is_name(self, entry: nodes.Expr) -> bool:
        return isinstance(entry, nodes.Name) and entry.text not in self.constants

    def is_value(self, line: int, place: int) -> bool:
        return not self.is_name(self.lines[line][place])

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
        return between(self.lines[line][0].span, self.lines[line][-1].span)


def _refuse_names_with_spaces(entries: _Entries) -> None:
    """Rows that start with several words, and then all have as many cells. Else a word may be a misspelt constant."""
    header, *rows = entries.lines
    names = [list(takewhile(entries.is_name, row)) for row in rows]
    cells = {len(row) - len(words) for row, words in zip(rows, names, strict=True)}
    long = next((words for words in names if len(words) > 1), None)
    if long and len(cells) == 1 and 0 not in cells and not all(len(row) == len(header) + 1 for row in rows):
        text = shorten(" ".join(word.text for word in long if isinstance(word, nodes.Name)))
        hint = f'Write `"{text}"`, and quote the columns\' names likewise. A word in a cell must be a constant.'
        span = between(long[0].span, long[-1].span)
        raise error("name-with-space", f"`{text}` is more than one word, so as a name it needs quotes.", span, hint)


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
