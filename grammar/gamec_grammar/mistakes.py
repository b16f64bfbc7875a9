"""Say what is wrong with a line that does not fit the grammar."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from gamec_grammar.driver import Driver, Stuck
from gamec_grammar.problems import refusal, shorten
from gamec_grammar.tokens import Token


def fits(tokens: Sequence[Token], start: str) -> bool:
    try:
        Driver(tokens, start).recognise()
    except Stuck:
        return False
    return True


def read(tokens: Sequence[Token], start: str, max_nesting: int) -> tuple[Any, int]:
    try:
        return Driver(tokens, start).build(max_nesting)
    except Stuck as stuck:
        token = tokens[min(stuck.position, len(tokens) - 1)]
        raise refusal("unexpected", f"This line cannot be read past `{shorten(token.text)}`.", token.span) from None
