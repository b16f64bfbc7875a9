"""A table from a spreadsheet, saved as text."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import islice

from gamec.diagnostics import Diagnostic, GameError, error
from gamec.tables.cells import CellReader, Payoff, is_value
from gamec.tables.grid import Grid, Heading
from gamec.tables.headings import MAX_FAULTS, find_headings, show
from gamec.tables.sheet import cell_spans, decode, read_sheet
from gamec.tables.summaries import refuse_evident_summaries, refuse_named_summaries
from gamec_grammar import normalise_name
from gamec_grammar.nodes import Span
from gamec_grammar.text import control_character, describe_character


def read_csv(data: bytes, file: str) -> Grid[Payoff]:
    """The table in a file's bytes. The spans of its headings, and of any errors, refer to that file."""
    lines: list[str] = []
    try:
        lines = decode(data)
        return _CsvTable(lines).read()
    except GameError as failure:
        raise GameError(
            replace(fault, file=file, source_line=lines[fault.span.line - 1] if fault.span else None)
            for fault in failure.diagnostics
        ) from None


class _CsvTable:
    def __init__(self, lines: Sequence[str]) -> None:
        self._lines = lines
        self._sheet = read_sheet(lines)
        self._texts = [row.cells for row in self._sheet.rows]
        self._reader = CellReader({text for row in self._texts for text in row}, self._sheet.delimiter)
        self._header_spans = self._spans(0)
        # An empty corner above numbers alone is a missing cell, unless those numbers could be names.
        self._skipped = int(len(self._texts) > 1 and not self._texts[0][0] and self._has_names())

    def read(self) -> Grid[Payoff]:
        grid = find_headings([self._texts[0][self._skipped :], *self._texts[1:]], self)
        refuse_named_summaries(grid)
        values: dict[str, Payoff] = {}
        faults: dict[str, Diagnostic] = {}
        for text in {text for row in grid.cells for text in row}:
            try:
                values[text] = self._reader.read(text)
            except GameError as failure:
                faults[text] = failure.diagnostics[0]
        if faults:
            raise GameError(islice(self._locate(grid, faults), MAX_FAULTS))
        self._refuse_bare_pairs(list(values))
        payoffs = Grid(grid.rows, grid.columns, [[values[text] for text in row] for row in grid.cells])
        refuse_evident_summaries(payoffs)
        return payoffs

    def is_value(self, line: int, place: int) -> bool:
        text = self._texts[line][place + (self._skipped if line == 0 else 0)]
        return not text or is_value(text)

    def heading(self, line: int, place: int) -> Heading:
        place += self._skipped if line == 0 else 0
        text = self._texts[line][place]
        span = self._spans(line, 1)[0] if line else self._header_spans[place]
        name = normalise_name(text)
        if not name:
            hint = "Name it, or delete it. A table has one line of names above it, and one column of names beside it."
            raise error("empty-cell", f"This {'row' if line else 'column'} has no name.", span, hint)
        if character := control_character(name):
            message = f"This name holds the control character {describe_character(character)}."
            raise error("control-character", message, span, "Delete it, or type the name again.")
        try:
            number = self._reader.read(text) if is_value(text) and "(" not in name else None
        except GameError as failure:
            raise GameError([replace(failure.diagnostics[0], span=span)]) from None
        return Heading(number if isinstance(number, Fraction) else name, span)

    def line_span(self, line: int) -> Span:
        number = self._sheet.rows[line].line
        return Span(number, 1, number, len(self._lines[number - 1]) + 1)

    def _spans(self, line: int, count: int | None = None) -> list[Span]:
        row = self._sheet.rows[line]
        return cell_spans(replace(row, cells=row.cells[:count]), self._lines, self._sheet.delimiter)

    def _has_names(self) -> bool:
        sides = (self._texts[0][1:], [row[0] for row in self._texts[1:]])
        if not all(is_value(text) for side in sides for text in side if text):
            return True
        if not all(re.fullmatch("[-+]?[0-9]{1,9}", text) for side in sides for text in side):
            return all(sides[0]) and all(sides[1]) and not any("(" in text for text in sides[0])
        numbers = [[int(text) for text in side] for side in sides]
        return all(side in (sorted(set(side)), sorted(set(side), reverse=True)) for side in numbers)

    def _locate(self, grid: Grid[str], faults: dict[str, Diagnostic]) -> Iterator[Diagnostic]:
        first_line, first_place = len(self._texts) - len(grid.rows), len(self._texts[0]) - len(grid.columns)
        for line, (row, cells) in enumerate(zip(grid.rows, grid.cells, strict=True), first_line):
            for place, (column, text) in enumerate(zip(grid.columns, cells, strict=True), first_place):
                if text not in faults:
                    continue
                where, span = f"row {show(row)}, column {show(column)}", self._spans(line)[place]
                if text:
                    yield replace(faults[text], message=f"In {where}: {faults[text].message}", span=span)
                else:
                    hint = "Write a value in every cell: 0 if nothing is paid."
                    yield Diagnostic("empty-cell", f"The cell in {where} is empty.", span, hint)

    def _refuse_bare_pairs(self, texts: list[str]) -> None:
        """Cells such as `3,3` and `0,5` throughout are as likely to be two players' payoffs as decimals."""
        all_pairs = all(re.fullmatch("-?[0-9]+,[0-9]{1,2}", text) for text in texts)
        if all_pairs and self._sheet.delimiter != ";" and not all(text.startswith("0,") for text in texts):
            left, right = min(texts).split(",")
            message = f"Cells such as `{left},{right}` could be decimals, or a payoff for each player."
            hint = f"Write `{left}.{right}` for a decimal, or `({left}, {right})` for a pair."
            raise error("ambiguous-number", message, self.line_span(len(self._texts) - 1), hint)
