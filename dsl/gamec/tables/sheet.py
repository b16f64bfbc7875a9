"""From the bytes of a CSV file to the rectangle of text that holds its table."""

from __future__ import annotations

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass

from bs4.dammit import UnicodeDammit

from gamec.diagnostics import error
from gamec.tables.cells import is_value
from gamec_grammar import source_lines
from gamec_grammar.nodes import Span

_DELIMITERS = "\t;|,"  # a comma comes last, as it also stands in numbers


@dataclass
class Row:
    line: int
    cells: list[str]
    after_gap: bool

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


@dataclass(frozen=True)
class Sheet:
    """Rows of equal length, without the title, the notes and the empty rows and columns."""

    rows: list[Row]
    delimiter: str


def decode(data: bytes) -> list[str]:
    """The lines of the file. A byte-order mark decides its encoding, or else the first of Excel's that fits."""
    text = UnicodeDammit(data, user_encodings=["utf-8", "cp1252", "cp932"]).unicode_markup or ""
    if "\x00" in text or "\ufffd" in text:
        raise error("not-text", "This file is not a table in text form.", hint='Save the sheet as "CSV UTF-8".')
    return source_lines(text)


def read_sheet(lines: Sequence[str]) -> Sheet:
    declared = re.fullmatch(r'"?sep=(.)"?[,;\s]*', lines[0], re.IGNORECASE)
    if declared and declared[1] != '"':
        delimiter, lines = declared[1], ["", *lines[1:]]
    else:
        delimiter = _find_delimiter(lines)
    rows = _split(lines, delimiter)
    if not rows:
        raise error("empty-table", "This file holds no table.")
    rows = _without_notes(_without_title(rows))
    _square_up(rows)
    _drop_side_title(rows)
    return Sheet(rows, delimiter)


def cell_spans(row: Row, lines: Sequence[str], delimiter: str) -> list[Span]:
    """Where each cell stands in its line. An empty one gets the place after the cell before it."""
    spans: list[Span] = []
    text, end = lines[row.line - 1], 0
    for cell in row.cells:
        found = text.find(cell, end) if cell else text.find(delimiter, end) + bool(spans)
        start = found if found >= end else min(end, len(text))
        end = min(start + len(cell), len(text))
        spans.append(Span(row.line, start + 1, row.line, max(end, start + 1) + 1))
    return spans


def _find_delimiter(lines: Sequence[str]) -> str:
    """The first that most lines hold. `csv.Sniffer` is misled by titles and by decimal commas."""
    bare = [re.sub(r'"[^"]*"|\([^()]*\)', "x", line).strip(" ") for line in lines[:200] if line.strip()]
    counts = {delimiter: sum(delimiter in line for line in bare) for delimiter in _DELIMITERS}
    most = max(counts.values())
    return next(mark for mark, count in counts.items() if 2 * count > most) if most else " "


def _split(lines: Sequence[str], delimiter: str) -> list[Row]:
    texts = ((line.strip() if delimiter == " " else line) + "\n" for line in lines)
    reader = csv.reader(texts, delimiter=delimiter, skipinitialspace=True)
    rows, line, after_gap = [], 1, False
    try:
        for fields in reader:
            cells = [field.strip().strip("\u200b\ufeff") for field in fields]
            if any(cells):
                rows.append(Row(line, cells, after_gap))
            line, after_gap = reader.line_num + 1, not any(cells)
    except csv.Error:
        hint = "Look for a quote that is never closed."
        raise error("bad-cell", "A cell that starts on this line is too long.", Span(line, 1, line, 2), hint) from None
    return rows


def _without_title(rows: list[Row]) -> list[Row]:
    width = max(len(row.filled) for row in rows)
    start = 0
    while start + 1 < len(rows) and _is_title(rows[start], rows[start + 1], width):
        start += 1
    return rows[start:]


def _is_title(row: Row, below: Row, width: int) -> bool:
    filled = row.filled
    if len(filled) == 1 and not is_value(filled[0]):
        names_only_column = width == 2 and len(below.filled) == 2 and is_value(below.filled[1])
        return not names_only_column or bool(row.cells[0] and is_value(below.filled[0]))
    # A line of several cells is dropped only above a line of names, so that no row of payoffs is ever lost.
    above_names = not any(map(is_value, below.filled))
    return above_names and (len(filled) < width - 1 or below.after_gap or len(filled) == 1)


def _without_notes(rows: list[Row]) -> list[Row]:
    """Drop lone remarks that an empty row parts from the table. A lone column's name is a row that lacks its cells."""
    names = {cell.casefold() for cell in rows[0].cells}
    end = len(rows)
    for index in range(len(rows) - 1, 0, -1):
        filled = rows[index].filled
        if len(filled) > 1 or is_value(filled[0]) or filled[0].casefold() in names:
            break
        if rows[index].after_gap:
            end = index
    return rows[:end]


def _drop_side_title(rows: list[Row]) -> None:
    """Drop a first column that holds only the player's name, beside the names of the rows."""
    header, body = rows[0].cells, rows[1:]
    titles = [row.cells[0] for row in rows if row.cells[0]]
    beside_names = len(header) > 2 and not header[1] and len(body) > 1 and all(row.cells[1] for row in body)
    if beside_names and len(titles) == 1 and not is_value(titles[0]):
        for row in rows:
            del row.cells[0]


def _square_up(rows: list[Row]) -> None:
    """Give all the rows the same length, and drop the columns that are empty throughout."""
    used = sorted({place for row in rows for place, cell in enumerate(row.cells) if cell})
    header, body = rows[0].cells, rows[1:]
    one_short = body and all(len(row.cells) > len(header) for row in body) and len(rows[0].filled) == len(used) - 1
    if one_short and header[0]:
        header.insert(0, "")  # R's write.table leaves the corner out
    if len(used) * len(rows) > 100 + 4 * sum(len(row.cells) for row in rows):
        widest = max(rows, key=lambda row: len(row.cells)).line
        raise error("row-length", "This row is far longer than the others.", Span(widest, 1, widest, 2))
    used = sorted({*used, *(place for place, cell in enumerate(header) if cell)})
    for row in rows:
        row.cells = [row.cells[place] if place < len(row.cells) else "" for place in used]
