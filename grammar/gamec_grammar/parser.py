"""The entry points. A file is read line by line, so one error does not hide the next."""

from __future__ import annotations

from typing import Any

from gamec_grammar import nodes
from gamec_grammar.blocks import Blocks, Piece
from gamec_grammar.builders import Header
from gamec_grammar.inline_table import InlineTable
from gamec_grammar.mistakes import read
from gamec_grammar.problems import ParseError, Problem, refusal
from gamec_grammar.text import source_lines
from gamec_grammar.tokens import Line, logical_lines

MAX_NESTING = 200
_MAX_PROBLEMS = 50


def parse(text: str, max_nesting: int = MAX_NESTING) -> nodes.File:
    """The syntax tree of a `.game` file. Raises `ParseError` with the first error of each faulty line."""
    return _FileReader(max_nesting).read(text)


def parse_list(text: str) -> tuple[nodes.Expr, ...]:
    """Expressions parted by commas, such as `1..200` or `0.5, 0.6`."""
    items: tuple[nodes.Expr, ...] = _parse_fragment(text, "list")
    return items


def parse_bindings(text: str) -> tuple[tuple[nodes.Expr, nodes.Expr], ...]:
    """Pairs such as `prize=5, prizes={1..4}` or `"double scissors"=60%, (1, 2)=1`."""
    pairs: tuple[tuple[nodes.Expr, nodes.Expr], ...] = _parse_fragment(text, "bindings")
    return pairs


def _parse_fragment(text: str, start: str) -> Any:
    tokens = [token for line in logical_lines(source_lines(text)) for token in line.tokens]
    if not tokens:
        raise refusal("incomplete", "A value is missing.", nodes.Span(1, 1, 1, 1))
    return read(tokens, start, MAX_NESTING)[0]


class _FileReader:
    def __init__(self, max_nesting: int) -> None:
        self._max_nesting = max_nesting
        self._problems: list[Problem] = []
        self._blocks = Blocks(self._problems, max_nesting)
        self._table: InlineTable | None = None
        self._before_table: tuple[Piece, ...] = ()  # what shares the line with `table:`

    def read(self, text: str) -> nodes.File:
        try:
            for line in logical_lines(source_lines(text)):
                if not (self._table and self._table.take(line)):
                    self._end_table()
                    self._read_line(line)
                if len(self._problems) >= _MAX_PROBLEMS:
                    break
            self._end_table()
            file = self._blocks.finish()
        except ParseError as error:  # blocks nested too deeply: reading on would only repeat the complaint
            self._problems += error.problems
        if self._problems:
            raise ParseError(sorted(self._problems, key=lambda problem: problem.span)[:_MAX_PROBLEMS])
        return file

    def _read_line(self, line: Line) -> None:
        try:
            pieces, nesting = read(line.tokens, "line", self._max_nesting)
            tables = [piece for piece in pieces if isinstance(piece, Header) and piece.keyword == "table"]
            if tables and tables[0] is not pieces[-1]:
                raise refusal("empty-table", "A table's rows start on the line after `table:`.", tables[0].span)
        except ParseError as error:
            self._problems += error.problems
            self._skip(line)
            return
        if tables:
            self._table = InlineTable(tables[0], line, self._problems, self._max_nesting)
            self._before_table = pieces[:-1]
        else:
            self._blocks.add(line, pieces, nesting)

    def _skip(self, line: Line) -> None:
        kinds = {token.kind for token in line.tokens}
        if line.tokens[0].kind == "table" and kinds.isdisjoint({"from", "QUOTED", "="}):
            # Its rows are still rows, and would each be an error as statements.
            self._table = InlineTable(Header("table", line.span, (None,)), line, [], self._max_nesting)
            self._before_table = ()
        else:
            self._blocks.add_unread(line)

    def _end_table(self) -> None:
        if self._table:
            self._blocks.add(self._table.line, (*self._before_table, self._table.finish()), 0)
            self._table = None
