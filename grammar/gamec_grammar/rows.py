"""The entries in one line of a table, where spacing matters: `1 -2` is two cells."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from gamec_grammar import literals, nodes
from gamec_grammar.mistakes import read
from gamec_grammar.nodes import Expr
from gamec_grammar.problems import ParseError, between, refusal, shorten
from gamec_grammar.slips import comma_in_number, one_number
from gamec_grammar.text import normalise_name
from gamec_grammar.tokens import BRACKETS, Token, is_word, text_of
from gamec_grammar.words import quote

Tokens = Sequence[Token]

_SEPARATORS = (",", "|", "||")
_EMPHASIS = ("**", "*", "`")
_BLANKS = ("-", ".", "*", '""')


def outside_brackets(tokens: Tokens) -> Iterator[tuple[int, Token]]:
    """The tokens, with their places, that no bracket encloses. Of a pair of brackets, only the opening one."""
    depth = 0
    for place, token in enumerate(tokens):
        if depth == 0:
            yield place, token
        if token.kind in BRACKETS:
            depth += 1
        elif depth and token.kind in (")", "]", "}"):
            depth -= 1


def is_ruling(tokens: Tokens) -> bool:
    """Whether this line only draws, as Markdown's `|---|:-:|` or its empty header `| | |` does."""
    return len(tokens) > 1 and all(token.kind in ("|", "||", "-", ":", "+", "=", "==") for token in tokens)


def has_empty_corner(tokens: Tokens) -> bool:
    kinds = [token.kind for token in tokens[:2]]
    return kinds == ["|", "|"] or kinds[0] in (",", "||")


def without_corner_mark(tokens: Tokens) -> Tokens:
    """The first line, less a corner that can be neither a name nor a cell: `Ann\\Bob`, or a `-` before names."""
    start = int(tokens[0].kind == "|")
    texts = [token.text for token in tokens[start:]]
    stop = start + (3 if texts[1:2] == ["\\"] else 1)
    rest = [token for token in tokens[stop:] if token.kind not in _SEPARATORS]
    if not rest or (tokens[stop].touches and tokens[stop].kind not in _SEPARATORS):
        return tokens
    if "|" in texts and tokens[stop].kind != "|":
        return tokens
    is_blank = texts[0] in _BLANKS and (is_word(rest[0]) or rest[0].kind == "QUOTED")
    return [*tokens[:start], *tokens[stop:]] if is_blank or "\\" in texts[:2] else tokens


def read_row(tokens: Tokens, is_first: bool, max_nesting: int) -> tuple[Expr, ...]:
    fields = _fields(tokens, is_first)
    if not fields:
        raise _empty_cell(tokens[-1])
    pipes = sum(token.kind == "|" for token in tokens)
    # With a pipe between all the cells, as in Markdown, a heading may be any text.
    fenced = pipes > 1 and len(fields) > 1 and pipes >= len(fields) - 1
    entries: list[Expr] = []
    written: list[Tokens] = []
    for place, field in enumerate(fields):
        parts = _split(field)
        if fenced and (is_first or place == 0) and _is_free_text(parts):
            entries.append(_free_text(field))
            continue
        if fenced and len(parts) > 1 and pipes > 2:
            raise _bad_cell(field)
        written += parts
        entries += (_entry(part, max_nesting) for part in parts)
    _refuse_bare_pairs(tokens, written)
    _refuse_split_numbers(tokens, written)
    return tuple(entries)


def _fields(tokens: Tokens, is_first: bool) -> list[Tokens]:
    """What stands between the commas and pipes. Only a corner, or the outside of a row, may be empty."""
    fields: list[Tokens] = []
    start = 0
    for place, token in outside_brackets(tokens):
        if token.kind not in _SEPARATORS:
            continue
        is_outer = place == 0 and token.kind == "|"
        is_corner = is_first and not fields and place == start
        if not is_corner and (token.kind == "||" or (place == start and not is_outer)):
            raise _empty_cell(token)
        if place > start:
            fields.append(_without_emphasis(tokens[start:place]))
        start = place + 1
    return [*fields, _without_emphasis(tokens[start:])] if start < len(tokens) else fields


def _without_emphasis(tokens: Tokens) -> Tokens:
    mark = tokens[0].kind
    if len(tokens) > 2 and mark in _EMPHASIS and tokens[-1].kind == mark:
        inner = tokens[1:-1]
        return tokens if any(token.kind == mark for token in inner) else inner
    return tokens


def _split(field: Tokens) -> list[Tokens]:
    """Part a field at its spaces, except those in brackets or around the stroke of a fraction."""
    starts = [
        place
        for place, token in outside_brackets(field)
        if place == 0 or not (token.touches or "/" in (token.kind, field[place - 1].kind))
    ]
    return [field[start:stop] for start, stop in pairwise([*starts, len(field)])]


def _is_free_text(parts: list[Tokens]) -> bool:
    if any(token.kind in ("QUOTED", "UNCLOSED") for part in parts for token in part):
        return False
    has_words = any(is_word(token) or token.kind == "STRAY" for part in parts for _, token in outside_brackets(part))
    return has_words and (
        len(parts) > 1 or parts[0][0].kind == "STRAY" or len(parts[0]) > 1 + (parts[0][0].kind == "-")
    )


def _free_text(field: Tokens) -> nodes.Name:
    span = between(field[0].span, field[-1].span)
    return nodes.Name(span, normalise_name(literals.printable(text_of(field), span)), quoted=True)


def _entry(tokens: Tokens, max_nesting: int) -> Expr:
    """`[sign] atom [/ atom]`."""
    if len(tokens) == 1 and tokens[0].kind == "NUMBER":
        return literals.number(tokens[0])
    tokens = _without_emphasis(tokens)
    sign = tokens[0].kind if tokens[0].kind in ("-", "+") else None
    unsigned = tokens[1:] if sign else tokens
    shape = [token.kind for _, token in outside_brackets(unsigned)]
    if not shape:
        raise refusal(
            "bad-cell",
            f"This `{sign}` touches no number.",
            tokens[0].span,
            f"Write `{sign}2` for a signed cell, `(1 {sign} 2)` for a sum, and 0 where nothing is paid.",
        )
    value: Expr
    if len(shape) == 1:
        value = _atom(unsigned, max_nesting)
    elif len(shape) == 3 and shape[1] == "/":
        stroke = next(place for place, token in outside_brackets(unsigned) if place and token.kind == "/")
        operands = (_atom(unsigned[:stroke], max_nesting), _atom(unsigned[stroke + 1 :], max_nesting))
        value = nodes.Arithmetic(between(unsigned[0].span, tokens[-1].span), operands, ("/",))
    else:
        raise _bad_cell(tokens)
    return nodes.Unary(between(tokens[0].span, tokens[-1].span), "-" if sign == "-" else "+", value) if sign else value


def _atom(tokens: Tokens, max_nesting: int) -> Expr:
    first = tokens[0]
    if first.kind == "NUMBER":
        return literals.number(first)
    if is_word(first) and first.kind not in ("true", "false"):
        return literals.name(first)
    if not (is_word(first) or first.kind in ("(", "QUOTED", "UNCLOSED")):
        raise _bad_cell(tokens)
    atom: Expr = read(tokens, "atom", max_nesting)[0]
    return atom


def _empty_cell(separator: Token) -> ParseError:
    hint = "Write a value in every cell: 0 if nothing is paid."
    return refusal("empty-cell", "A cell of this row is empty.", separator.span, hint)


def _bad_cell(tokens: Tokens) -> ParseError:
    text = shorten(text_of(tokens))
    hint = f"Put an expression in brackets, `({text})`, and a name in quotes, `{quote(text)}`."
    if tokens[-1].kind == ":":
        hint = "Leave out the colon."
    elif tokens[0].kind == "[":
        hint = "Write the cells without square brackets, one row a line, and a pair as `(3, 0)`."
    elif text == "%":
        hint = "Write it right after its number, as in `50%`."
    elif text in ("&", ";"):
        hint = "Cells are parted by spaces, commas or `|`, and each row has a line of its own."
    return refusal("bad-cell", f"`{text}` is not one number or name.", between(tokens[0].span, tokens[-1].span), hint)


def _refuse_bare_pairs(tokens: Tokens, entries: list[Tokens]) -> None:
    """Refuse `3, 2   0, 0`, where commas join the cells two by two, as textbooks write both players' payoffs."""
    before_commas = {before.span for before, comma in pairwise(tokens) if comma.kind == ","}
    cells = entries[len(entries) % 2 :]
    joined = [cell[-1].span in before_commas for cell in cells[:-1]]
    if len(cells) < 4 or not all(joined[::2]) or any(joined[1::2]) or all(is_word(cell[0]) for cell in cells):
        return
    span = between(cells[0][0].span, cells[1][-1].span)
    left, right = (shorten(text_of(cell)) for cell in cells[:2])
    hint = f"Write `({left}, {right})` for a payoff for each player. Otherwise part all the cells in the same way."
    if cells[1][0].touches and f"{left}{right}".lstrip("-").isdigit():
        hint = f"Write `({left}, {right})` for a payoff for each player, or `{one_number(left, right)}` for one number."
    written = shorten(text_of([token for token in tokens if span[:2] <= token.span[:2] < span[2:]]))
    raise refusal("ambiguous-number", f"`{written}` could be one cell or two.", span, hint)


def _refuse_split_numbers(tokens: Tokens, entries: list[Tokens]) -> None:
    """Refuse `1,500` or `0,5` in a row whose cells are otherwise parted by spaces or pipes, and `1 000` in any."""
    bare_commas = {
        before.span
        for before, comma, after in zip(tokens, tokens[1:], tokens[2:], strict=False)
        if comma.kind == "," and comma.touches and after.touches
    }
    cells = entries[1:] if entries and entries[0][-1].kind != "NUMBER" else entries
    gaps = [(left[-1], right[0]) for left, right in pairwise(cells)]
    commas_only = all(left.span in bare_commas for left, _ in gaps) and not any(t.kind == "|" for t in tokens)
    for left, right in gaps:
        if left.kind != "NUMBER" or right.kind != "NUMBER":
            continue
        padded = re.match("0[0-9]", right.text)
        if left.span in bare_commas and (padded or not commas_only):
            raise comma_in_number(left, right)
        if padded and right.span.column == left.span.end_column + 1 and re.fullmatch("[0-9]{3}", right.text):
            text = shorten(f"{left.text} {right.text}")
            hint = f"Write `{text.replace(' ', '')}` for one number."
            raise refusal(
                "ambiguous-number", f"`{text}` could be one number or two.", between(left.span, right.span), hint
            )
