"""Text to logical lines of tokens. Nothing is refused here: a faulty token fails where the parser meets it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gamec_grammar.nodes import Span
from gamec_grammar.problems import between
from gamec_grammar.text import INVISIBLE, JOINERS, fold, normalise_name
from gamec_grammar.words import KEYWORDS

NUMBER = r"(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
OPENING_QUOTES = '"“”„«「'
BRACKETS = {"(": ")", "[": "]", "{": "}"}

QUOTED = r'"(?:[^"\\\n]|\\.)*+"|["“”„](?:[^"“”\\\n]|\\.)*+["“”]|«[^»\n]*+»|「[^」\n]*+」'

_TOKEN = re.compile(
    # In `7 % -2` the sign means a remainder, so it is not joined to the number.
    rf"(?P<NUMBER>{NUMBER}(?:%| %(?! *[-+]))?)"
    r"|(?P<word>[A-Za-z_]\w*+(?![^\x00-\x7f]))"
    r"|(?P<comment>#.*)"
    rf"|(?P<QUOTED>{QUOTED})"
    rf"|(?P<UNCLOSED>[{OPENING_QUOTES}].*)"
    r"|(?P<symbol>\.\.\.?|\*\*|//|[-+*/=!<>]=|&&|\|\||[≤≥≠⩽⩾≦≧]|[!-@\[-^`{-~])"
    rf"|(?P<foreign>[^\x00-/:-@\[-^`{{-\x7f{OPENING_QUOTES}≤≥≠⩽⩾≦≧]+|[^ \t])"
)
_SYMBOLS = {"≤": "<=", "⩽": "<=", "≦": "<=", "≥": ">=", "⩾": ">=", "≧": ">=", "≠": "!="}
_UNSEEN = re.compile(f"[{INVISIBLE}{JOINERS}]")


class Token(NamedTuple):
    kind: str  # NAME, NUMBER, QUOTED, a keyword in lower case, a symbol, or the faults UNCLOSED and STRAY
    text: str
    span: Span
    touches: bool  # whether it follows the token before it with no space


class Line(NamedTuple):
    """One line, with those that its open brackets join to it. It has at least one token."""

    tokens: list[Token]
    indent: str

    @property
    def span(self) -> Span:
        return between(self.tokens[0].span, self.tokens[-1].span)


def logical_lines(source: Sequence[str]) -> Iterator[Line]:
    physical = [tokenise(text, number) for number, text in enumerate(source, 1)]
    last_lines = _match_brackets(physical)
    start = 0
    while start < len(physical):
        tokens: list[Token] = []
        stop, reach = start, start
        while stop <= reach:
            tokens += physical[stop]
            reach = max(reach, last_lines.get(stop, stop))
            stop += 1
        if tokens:
            yield Line(tokens, _UNSEEN.sub("", source[start][: tokens[0].span.column - 1]))
        start = stop


def _match_brackets(physical: list[list[Token]]) -> dict[int, int]:
    """By index of line, the last line that its brackets reach. A bracket that is never closed joins no lines."""
    last_lines: dict[int, int] = {}
    opened: list[Token] = []
    for index, tokens in enumerate(physical):
        for token in tokens:
            if token.kind in BRACKETS:
                opened.append(token)
            elif opened and token.kind in (")", "]", "}"):
                last_lines[opened.pop().span.line - 1] = index
    return last_lines


def tokenise(text: str, line: int) -> list[Token]:
    """The tokens of one physical line."""
    columns: Sequence[int] = range(1, len(text) + 1)
    visible = text
    if _UNSEEN.search(text):
        columns = [column for column in columns if text[column - 1] not in INVISIBLE + JOINERS]
        visible = _UNSEEN.sub("", text)
    tokens = []
    previous_end = -1
    for match in _TOKEN.finditer(fold(visible)):
        kind, word, (start, end) = match.lastgroup or "", match[0], match.span()
        span = Span(line, columns[start], line, columns[end - 1] + 1)
        if kind == "comment":
            break
        if kind == "symbol":
            kind = _SYMBOLS.get(word, word)
        elif kind == "QUOTED":
            word = text[span.column - 1 : span.end_column - 1]
        elif kind in ("word", "foreign"):
            kind, word = _classify(word)
        tokens.append(Token(kind, word, span, start == previous_end))
        previous_end = end
    return tokens


def _classify(word: str) -> tuple[str, str]:
    name = normalise_name(word)
    if not name.isidentifier():
        return "STRAY", word
    return (name.lower() if name.lower() in KEYWORDS else "NAME"), name


def is_word(token: Token) -> bool:
    return token.kind == "NAME" or token.kind in KEYWORDS


def text_of(tokens: Sequence[Token]) -> str:
    """The tokens on one line, with a space wherever the user left any."""
    return "".join(token.text if token.touches else " " + token.text for token in tokens).strip()
