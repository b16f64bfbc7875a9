"""Gather the rows under `table:`. Rows may be indented anyhow, so a table ends at the first line that is no row."""

from __future__ import annotations

from gamec_grammar import nodes
from gamec_grammar.blocks import compare_indents
from gamec_grammar.builders import Header
from gamec_grammar.driver import find_stuck
from gamec_grammar.problems import ParseError, Problem, refusal
from gamec_grammar.rows import has_empty_corner, is_ruling, outside_brackets, read_row, without_corner_mark
from gamec_grammar.tokens import Line
from gamec_grammar.words import KEYWORDS, quote

_STATEMENT_SIGNS = frozenset({"=", "+=", "-=", "*=", "==", ".."})
_LISTING_NAMES = ("game", "moves", "players")


class InlineTable:
    """A table that is being read. It adds what is wrong with its rows to `problems`."""

    def __init__(self, header: Header, line: Line, problems: list[Problem], max_nesting: int) -> None:
        self.line = line
        self._header = header
        self._problems = problems
        self._max_nesting = max_nesting
        self._rows: list[tuple[nodes.Expr, ...]] = []
        self._last = line
        self._empty_corner = False

    def take(self, line: Line) -> bool:
        """Add the line if it belongs to the table."""
        if not is_ruling(line.tokens):
            if not self._is_row(line):
                return False
            try:
                self._rows.append(self._read(line))
            except ParseError as error:
                self._problems += error.problems
                self._rows.append(())
        self._last = line
        return True

    def finish(self) -> nodes.Table:
        if not self._rows:
            hint = "Write the names of the columns on the next line, and then each row on a line of its own."
            self._problems.append(Problem("empty-table", "This table has no rows.", self._header.span, hint))
        return nodes.Table(self._header.span, self._header.parts[0], tuple(self._rows))

    def _read(self, line: Line) -> tuple[nodes.Expr, ...]:
        if not self._rows:
            tokens = without_corner_mark(line.tokens)
            self._empty_corner = len(tokens) < len(line.tokens) or has_empty_corner(tokens)
            return read_row(tokens, True, self._max_nesting)
        entries = read_row(line.tokens, False, self._max_nesting)
        if self._empty_corner and len(entries) == len(self._rows[0]):
            # The tree does not record an empty corner, so later the first column's name would be taken for one.
            hint = "Start each row with its name, and give it one cell for each column."
            raise refusal("row-length", "This row is one entry short.", line.span, hint)
        return entries

    def _is_indented(self, line: Line) -> bool:
        return compare_indents(line.indent, self.line.indent) not in (0, -1)

    def _is_row(self, line: Line) -> bool:
        kinds = [token.kind for _, token in outside_brackets(line.tokens)]
        if "|" in kinds and kinds[0] not in ("if", "elif", "while") and "=" not in kinds:
            return True
        if not _STATEMENT_SIGNS.isdisjoint(kinds) or (":" in kinds and kinds[0] in KEYWORDS):
            return False
        is_statement = find_stuck(line.tokens, "line") is None
        if not self._rows:
            return self._is_indented(line) or not is_statement
        if is_statement and kinds[0] in _LISTING_NAMES and self._is_unlike_the_rows(kinds):
            return False
        if is_statement:
            return KEYWORDS.isdisjoint(kinds[1:]) and self._is_row_named_by_keyword(line)
        if self._is_indented(line):
            return True
        after_gap = line.span.line > self._last.span.end_line + 1
        has_cells = "NUMBER" in kinds or "(" in kinds or not after_gap
        # After a number, a keyword can be a constant, as in `up 1 step`. Otherwise it marks a faulty statement.
        starts_as_row = kinds[0] not in KEYWORDS and "NUMBER" in kinds[1:3] and not after_gap
        return has_cells and KEYWORDS.isdisjoint(kinds[1:2] if starts_as_row else kinds[1:])

    def _is_unlike_the_rows(self, kinds: list[str]) -> bool:
        """Settle `moves a, b`, which has no number, and `moves 1, 2` below rows that have no commas."""
        has_numbers = "NUMBER" in kinds or "(" in kinds or "-" in kinds
        return not has_numbers or ("," in kinds and all(t.kind != "," for _, t in outside_brackets(self._last.tokens)))

    def _is_row_named_by_keyword(self, line: Line) -> bool:
        """Settle a line such as `discount 5 -2`, which is both a statement and a row."""
        try:
            width = len(read_row(line.tokens, False, self._max_nesting))
        except ParseError:
            return False
        if width < 2 or width - len(self._rows[-1]) not in ((0, 1) if len(self._rows) == 1 else (0,)):
            return False
        if not self._is_indented(line) and not self._is_indented(self._last):
            hint = f"For a row, indent it or write {quote(line.tokens[0].text)}. Otherwise indent the rows above."
            message = "This line could be a row of the table, or the first line after it."
            self._problems.append(Problem("ambiguous-row", message, line.span, hint))
        return self._is_indented(line)
