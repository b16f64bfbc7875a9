"""Parse a Gambit file."""

from __future__ import annotations

import re
from importlib.resources import files
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken, v_args

from gamec_grammar.gambit import records
from gamec_grammar.gambit.numbers import NumberReader, decimal_places, span_of
from gamec_grammar.nodes import Span
from gamec_grammar.problems import ParseError, between, refusal, shorten
from gamec_grammar.text import source_lines

GRAMMAR = files("gamec_grammar.gambit").joinpath("gambit.lark").read_text("utf-8")
_NODE = "a node (`c`, `p` or `t`)"
_WORDS = {
    "NFG": "`NFG`",
    "EFG": "`EFG`",
    "_PRECISION": "the letter `R`",
    "TEXT": "a name in double quotes",
    "NUMBER": "a number",
    "NUMBERS": "a number",
    "LBRACE": "`{`",
    "RBRACE": "`}`",
    "CHANCE": _NODE,
    "PERSONAL": _NODE,
    "TERMINAL": _NODE,
}
_NFG_FORM = 'A table is written as: NFG 1 R "title" { "Ann" "Bob" } { 2 2 }, and then the payoffs.'
_EFG_FORM = 'A tree begins: EFG 2 R "title" { "Ann" "Bob" }'
_NODE_FORMS = {
    "c": 'A chance node is written as: c "name" 1 "" { "heads" 1/2 "tails" 1/2 } 0',
    "p": 'A player\'s node is written as: p "name" 1 1 "" { "left" "right" } 0',
    "t": 'An end is written as: t "name" 1 "" { 3, -3 }',
}


def parse_gambit(text: str, max_digits: int) -> records.TableFile | records.TreeFile:
    lines = source_lines(text)
    parser = Lark(GRAMMAR, parser="lalr", transformer=_Records(NumberReader(max_digits)))
    try:
        found: Any = parser.parse("\n".join(lines))
    except (UnexpectedToken, UnexpectedCharacters) as failure:
        raise _explained(failure, lines) from None
    assert isinstance(found, records.TableFile | records.TreeFile)
    return found


def _explained(failure: UnexpectedToken | UnexpectedCharacters, lines: list[str]) -> ParseError:
    expected = failure.interactive_parser.accepts()  # type: ignore[no-untyped-call]
    wanted = " or ".join(dict.fromkeys(words for name, words in _WORDS.items() if name in expected))
    if isinstance(failure, UnexpectedToken) and failure.token.type == "$END":
        line = max((number for number, each in enumerate(lines, 1) if each.strip()), default=1)
        column, size = len(lines[line - 1].rstrip()) + 1, 1
        message = f"The file ends where there should be {wanted}."
    else:
        line, column = failure.line, failure.column
        word = re.split(r"\s", lines[line - 1][column - 1 :], maxsplit=1)[0]
        size = len(word)
        message = f"There should be {wanted or 'nothing more'} here, not `{shorten(word)}`."
    return refusal("gambit-syntax", message, Span(line, column, line, column + size), _hint(lines, line))


def _hint(lines: list[str], line: int) -> str:
    for number, each in enumerate(lines[:line], 1):
        # The comment, before the nodes, is the one text that often runs over several lines.
        unpaired = re.sub(r"\\.", "", each).count('"') % 2
        if unpaired and (number == line or re.match(r'\s*(?:[cpt{]\s*"|[NE]FG)', each)):
            return f'A quote on line {number} has no partner. Within a name, write a quote as \\".'
    start = "".join(lines[:line]).lstrip()[:3].upper()
    if start == "EFG":
        return _NODE_FORMS.get(lines[line - 1].strip()[:1], _EFG_FORM)
    return _NFG_FORM if start == "NFG" else f"{_NFG_FORM}\n{_EFG_FORM}"


def _text(token: Token) -> str:
    return re.sub(r'\\(["\\])', r"\1", token[1:-1]) if "\\" in token else token[1:-1]


def _stretch(first: Token, last: Token) -> Span:
    return between(span_of(first), span_of(last))


def _check_version(token: Token, version: str) -> None:
    if token != version:
        message = f"This is version {shorten(token)} of the format, and only version {version} is known."
        raise refusal("gambit-version", message, span_of(token), "Open the file in Gambit, and save it again.")


@v_args(inline=True)
class _Records(Transformer[Token, Any]):
    """One method for each rule of the grammar."""

    def __init__(self, numbers: NumberReader) -> None:
        super().__init__()
        self._numbers = numbers

    def texts(self, *tokens: Token) -> list[str]:
        return list(map(_text, tokens))

    def named_strategies(self, *lists: list[str]) -> list[list[str]]:
        return list(lists)

    def listed_outcome(self, _name: Token, payoffs: Token) -> records.Numbers:
        return self._numbers.many(payoffs)

    def outcomes(self, *outcomes: records.Numbers) -> list[records.Numbers]:
        return list(outcomes)

    def nfg(self, version: Token, title: Token, players: list[str], *rest: Any) -> records.TableFile:
        _check_version(version, "1")
        strategies, _comment, outcomes, body = rest
        strategies = self._numbers.many(strategies) if isinstance(strategies, Token) else strategies
        heading = records.Heading(_text(title), players)
        return records.TableFile(heading, strategies, outcomes, self._numbers.many(body), span_of(title))

    def outcome(self, number: Token, _name: Token | None, payoffs: Token | None) -> records.Outcome:
        listed = self._numbers.many(payoffs) if payoffs else None
        return records.Outcome(self._numbers.whole(number, "An outcome's number"), listed, span_of(number))

    def weighted_actions(self, *tokens: Token) -> tuple[tuple[str, ...], records.Chances]:
        values = tuple(map(self._numbers.one, tokens[1::2]))
        return tuple(map(_text, tokens[::2])), records.Chances(values, tuple(map(decimal_places, tokens[1::2])))

    def chance(self, kind: Token, _name: Token, number: Token, *rest: Any) -> records.Node:
        name, actions, outcome = rest
        infoset = records.Infoset(None, self._infoset(number), name and _text(name), *actions or (None,))
        return records.Node(infoset, outcome, _stretch(kind, number))

    def personal(self, kind: Token, _name: Token, player: Token, number: Token, *rest: Any) -> records.Node:
        name, actions, outcome = rest
        owner = self._numbers.whole(player, "A player's number")
        infoset = records.Infoset(owner, self._infoset(number), name and _text(name), actions and tuple(actions))
        return records.Node(infoset, outcome, _stretch(kind, number))

    def terminal(self, kind: Token, _name: Token, outcome: records.Outcome) -> records.Node:
        return records.Node(None, outcome, between(span_of(kind), outcome.span))

    def nodes(self, *nodes: records.Node) -> list[records.Node]:
        return list(nodes)

    def efg(self, version: Token, title: Token, players: list[str], *rest: Any) -> records.TreeFile:
        _check_version(version, "2")
        _comment, nodes = rest
        return records.TreeFile(records.Heading(_text(title), players), nodes)

    def _infoset(self, number: Token) -> int:
        return self._numbers.whole(number, "An information set's number")
