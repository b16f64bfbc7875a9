"""A game tree, and the checks that an .efg file describes one."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from fractions import Fraction
from operator import add

from gamec.diagnostics import Diagnostic, error
from gamec.formats.gambit.labels import distinct, player_names, tidy
from gamec.formats.gambit.table import checked_payoffs
from gamec.values.kinds import brief
from gamec_grammar.gambit import records
from gamec_grammar.gambit.records import Number
from gamec_grammar.nodes import Span

_FEWEST_PLACES = 3  # 0.333 is a third as printed, but 0.33 may be a slip
_FLOAT_NOISE = Fraction(1, 10**14)


@dataclass(eq=False, slots=True)
class Infoset:
    declared: records.Infoset
    span: Span
    player: int | None  # from 0; None for chance
    moves: list[str]
    chances: tuple[Number, ...]  # they total 1
    name: str = ""  # distinct among its player's


@dataclass(eq=False, slots=True)
class Node:
    infoset: Infoset | None  # None at an end
    paid: tuple[Number, ...]  # by player: the total on the way here, this node's outcome included
    span: Span
    children: list[Node] = field(default_factory=list, repr=False)


@dataclass(frozen=True)
class Tree:
    title: str
    players: list[str]
    nodes: list[Node]  # each before its children
    infosets: list[Infoset]
    warnings: list[Diagnostic]


def tree_of(file: records.TreeFile) -> Tree:
    reader = _Reader(player_names(file.heading.players))
    nodes: list[Node] = []
    waiting: list[Node] = []  # those that lack children
    for record in file.nodes:
        if nodes and not waiting:
            hint = "Give each node one subtree for each of its actions."
            raise error("gambit-tree", "The tree is complete before this node.", record.span, hint)
        nodes.append(node := reader.node(record, waiting[-1] if waiting else None))
        if waiting:
            waiting[-1].children.append(node)
            if not _missing(waiting[-1]):
                waiting.pop()
        if node.infoset:
            waiting.append(node)
    if waiting:
        message = f"The file ends before the subtree for this node's action `{_missing(waiting[-1])}`."
        raise error("gambit-tree", message, waiting[-1].span, "Check that the file is whole.")
    infosets = list(reader.infosets.values())
    _name(infosets)
    return Tree(tidy(file.heading.title), reader.players, nodes, infosets, reader.warnings())


def _missing(node: Node) -> str | None:
    assert node.infoset
    return node.infoset.moves[len(node.children)] if len(node.children) < len(node.infoset.moves) else None


def _name(infosets: list[Infoset]) -> None:
    by_player: dict[int | None, list[Infoset]] = defaultdict(list)
    for infoset in infosets:
        by_player[infoset.player].append(infoset)
    for own in by_player.values():
        names = distinct([each.declared.name or "" for each in own], [str(each.declared.number) for each in own])
        for infoset, name in zip(own, names, strict=True):
            infoset.name = name


class _Reader:
    """Keeps the information sets and outcomes that later nodes may mention by number alone."""

    def __init__(self, players: list[str]) -> None:
        self.players = players
        self.infosets: dict[tuple[int | None, int], Infoset] = {}
        self._nothing: tuple[Number, ...] = (0,) * len(players)
        self._outcomes: dict[int, tuple[tuple[Number, ...], Span]] = {}
        self._rescaled: list[tuple[Number, Span]] = []

    def node(self, record: records.Node, parent: Node | None) -> Node:
        infoset = self._infoset(record.infoset, record.span) if record.infoset else None
        before, own = parent.paid if parent else self._nothing, self._payoffs(record.outcome)
        paid = before if own is self._nothing else own if before is self._nothing else tuple(map(add, before, own))
        return Node(infoset, paid, record.span)

    def warnings(self) -> list[Diagnostic]:
        if not self._rescaled:
            return []
        (total, span), others = self._rescaled[0], len(self._rescaled) - 1
        message = f"These probabilities total {_decimal(total)}. They were taken as rounded, and scaled to total 1."
        message += f" So were those of {others:,} more chance nodes." * bool(others)
        return [Diagnostic("gambit-rounded-chances", message, span, "To be exact, write fractions such as 1/3.")]

    def _payoffs(self, outcome: records.Outcome) -> tuple[Number, ...]:
        given = checked_payoffs(outcome.payoffs, len(self.players)) if outcome.payoffs else None
        if not outcome.number:
            if given and any(given):
                message = "Outcome 0 stands for no outcome, so it cannot have payoffs."
                raise error("gambit-outcome", message, outcome.span, "Give this outcome a number of its own.")
            return self._nothing
        if given:
            self._outcomes.setdefault(outcome.number, (given, outcome.span))
        if outcome.number not in self._outcomes:
            hint = 'Give its payoffs where it first appears, as in: 1 "" { 3, -3 }'
            raise error("gambit-outcome", f"Outcome {outcome.number} has no payoffs yet.", outcome.span, hint)
        payoffs, span = self._outcomes[outcome.number]
        if given and given != payoffs:
            message = f"Outcome {outcome.number} pays {brief(given)} here, but {brief(payoffs)} on line {span.line}."
            raise error("gambit-outcome", message, outcome.span, "Give different outcomes different numbers.")
        return payoffs

    def _infoset(self, mention: records.Infoset, span: Span) -> Infoset:
        if (key := (mention.player, mention.number)) not in self.infosets:
            self.infosets[key] = self._declared(mention, span)
        known = self.infosets[key]
        first = known.declared
        for what, here, there in (
            ("other actions", mention.actions, first.actions),
            ("other probabilities", mention.chances and mention.chances.values, first.chances and first.chances.values),
            ("another name", mention.name or None, first.name or None),
        ):
            if here is not None and there is not None and here != there:
                message = f"{self._whose(mention)} has {what} on line {known.span.line}."
                raise error("gambit-infoset", message, span, "Make the two agree, or give this one a new number.")
        return known

    def _declared(self, mention: records.Infoset, span: Span) -> Infoset:
        if mention.player is not None and not 1 <= mention.player <= len(self.players):
            hint = f"The players are numbered from 1 to {len(self.players)}."
            raise error("gambit-player", f"There is no player {mention.player}.", span, hint)
        if not mention.actions:
            hint = "List them, in braces, where it first appears."
            raise error("gambit-infoset", f"{self._whose(mention)} has no actions yet.", span, hint)
        player = None if mention.player is None else mention.player - 1
        chances = self._chances(mention.chances, span) if mention.chances else ()
        return Infoset(mention, span, player, distinct(mention.actions), chances)

    def _whose(self, mention: records.Infoset) -> str:
        owner = self.players[mention.player - 1] if mention.player else "Chance"
        return f"{owner}'s information set {mention.number}"

    def _chances(self, chances: records.Chances, span: Span) -> tuple[Number, ...]:
        if (least := min(chances.values)) < 0:
            message = f"A probability cannot be negative, and one here is {brief(least)}."
            raise error("gambit-chances", message, span, "Give each a number from 0 to 1.")
        if (total := sum(chances.values)) == 1:
            return chances.values
        rounded = [
            places
            for places, value in zip(chances.places, chances.values, strict=True)
            if value and places and places >= _FEWEST_PLACES
        ]
        slack = sum((Fraction(1, 2 * 10**places) for places in rounded), _FLOAT_NOISE)
        if not rounded or abs(Fraction(total) - 1) >= slack:
            hint = "Correct them. Fractions such as 1/3 are exact."
            raise error("gambit-chances", f"These probabilities total {_decimal(total)}, not 1.", span, hint)
        self._rescaled.append((total, span))
        return tuple(Fraction(value) / total for value in chances.values)


def _decimal(total: Number) -> str:
    return repr(float(total)).removesuffix(".0") if total < 10**9 and float(total) != 1 else brief(total)
