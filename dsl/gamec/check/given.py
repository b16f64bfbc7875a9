"""Values that a caller gives, as text or as Python objects: parameters, states and moves."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gamec.check.building import Builder
from gamec.check.expressions import Expressions
from gamec.check.findings import Findings, Reported
from gamec.check.names import Names
from gamec.diagnostics import GameError, usage_error
from gamec.limits import Limits
from gamec.program import Expr, Program
from gamec.values.kinds import Label, Player, Run, Table, Value, exact_number
from gamec_grammar import ParseError, nodes, normalise_name, parse_list
from gamec_grammar.nodes import Span


def given_value(what: str, given: object, expressions: Expressions) -> Value:
    """Text is read as the language reads it, and so is a syntax tree."""
    if (number := exact_number(given)) is not None:
        return number
    if isinstance(given, Label | Player):  # perhaps of another compilation of the same game
        given = given.name
    if isinstance(given, str):
        name = normalise_name(given)
        names = expressions.names
        if name in names.players or (name.casefold() in names.labels and not names.role(name)):
            return names.players.get(name) or names.labels[name.casefold()]
        try:
            items = parse_list(given)
        except ParseError as failure:
            problem = failure.problems[0]
            raise usage_error("bad-value", f"Cannot read `{given}` for {what}. {problem.message}") from None
        given = items[0] if len(items) == 1 else nodes.TupleDisplay(items[0].span, items)
    if isinstance(given, nodes.Expr):
        return _evaluated(what, given, expressions)
    if isinstance(given, Sequence | set | frozenset | np.ndarray):
        kind = frozenset if isinstance(given, set | frozenset) else Run if isinstance(given, range | Run) else tuple
        return kind(given_value(what, item, expressions) for item in given)
    raise usage_error("bad-value", f"{what} cannot be {given!r}.", "Give a number, text, a tuple or a set.")


def _evaluated(what: str, node: nodes.Expr, expressions: Expressions) -> Value:
    """An error here lies in the call, and its place is not in the game's file."""
    outer, findings = expressions.findings, Findings()
    expressions.findings = findings
    try:
        with findings.part(node.span):
            return expressions.constant(node)
    except GameError:
        pass
    finally:
        expressions.findings = outer
    if not findings.errors:
        raise Reported
    first = replace(findings.errors[0], span=None)
    hint = first.hint
    if hint and hint.startswith("Declare"):  # which a caller cannot do
        hint = "Give a number, a tuple, a set, or a name from the game."
    raise usage_error("bad-value", f"Cannot read the value for {what}. {first.message}", hint)


class _Finished:
    """The constants of a game that has been checked."""

    def __init__(self, program: Program) -> None:
        self._program = program

    def value(self, name: nodes.Name) -> Value:
        return self._program.constants[name.text]

    def function(self, name: nodes.Name) -> tuple[tuple[str, ...], Expr]:
        raise usage_error("bad-value", f"The game's function `{name.text}` cannot be used here.")

    def points(self, span: Span) -> Table:
        raise usage_error("bad-value", "`points` cannot be used here.")


def expressions_in(program: Program, limits: Limits) -> Expressions:
    """For reading a caller's text with the names of a checked game."""
    nowhere = Span(1, 1, 1, 1)
    name = nodes.Name(nowhere, "")
    names = Names(
        players={player.name: player for player in program.players},
        definitions=dict.fromkeys(program.constants, nodes.Constant(nowhere, name, name, False)),
        labels=dict(program.labels),
    )
    return Expressions(names, _Finished(program), Builder(limits), Findings())
