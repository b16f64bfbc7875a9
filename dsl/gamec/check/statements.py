"""Check the statements of a program."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from gamec import program
from gamec.check import hints
from gamec.check.building import known
from gamec.check.expressions import Expressions, Place
from gamec.check.findings import Reported
from gamec.program import Audience, Block, Expr, Known
from gamec.stack import Stack
from gamec.suggest import listing
from gamec.values.kinds import Player, describe
from gamec_grammar import nodes
from gamec_grammar.nodes import Span

_HERE = Place(in_program=True)


class Statements:
    def __init__(self, expressions: Expressions, moves: Sequence[program.Items | None], whole: nodes.Block) -> None:
        self._whole = whole
        self._expressions, self._moves = expressions, moves
        self._findings, self._builder = expressions.findings, expressions.builder
        self._players = list(expressions.names.players.values())
        self._stack = Stack()
        self._loops = 0

    def block(self, block: nodes.Block) -> Block:
        checked = []
        for node in block:
            with self._findings.part(node.span):
                checked.append(self._stack.descend(self._statement, node))
        for first, second in pairwise(checked):
            self._note_order(first, second)
        return tuple(checked)

    def _statement(self, node: nodes.Statement) -> program.Statement:
        span = node.span
        match node:
            case nodes.Pick():
                return program.Decide(span, (self._pick(node),))
            case nodes.Together():
                return self._together(node, tuple(map(self._pick, node.picks)))
            case nodes.BothPick():
                return self._together(node, self._both(node))
            case nodes.ChancePick():
                return self._draw(node)
            case nodes.Assign():
                return self._assign(node)
            case nodes.If():
                blocks = [self.block(body) for body in (*(body for _, body in node.cases), node.otherwise)]
                conditions = self._expressions.each([condition for condition, _ in node.cases], _HERE)
                return program.If(span, tuple(zip(conditions, blocks, strict=False)), blocks[-1])
            case nodes.WithChance():
                body, otherwise = self.block(node.body), self.block(node.otherwise)
                return program.WithChance(span, self._check(node.chance), body, otherwise)
            case nodes.While():
                body = self._loop(node.body)
                return program.While(span, self._optional(node.condition), body)
            case nodes.For():
                body = self._loop(node.body)
                return program.For(span, node.variable.text, self._expressions.items(node.items, _HERE), body)
            case nodes.Jump():
                if not self._loops:
                    hint = "To end the game, write `stop`, `tie` or `… wins`."
                    raise self._findings.error("outside-loop", f"`{node.kind}` is not inside a loop.", span, hint)
                return program.Leave(span, node.kind)
            case nodes.Pays():
                return self._pays(node)
            case nodes.Gets():
                return program.Pay(span, None, self._player(node.player), self._check(node.amount))
            case nodes.Discount():
                return program.Discount(span, self._check(node.factor))
            case nodes.End():
                return program.End(span, node.kind, self._player(node.player) if node.player else None)
            case nodes.Reveal():
                name = node.value.text if isinstance(node.value, nodes.Name) else "revealed"
                return program.Reveal(span, name, self._check(node.value), self._audience(node.to))

    def _check(self, node: nodes.Expr) -> Expr:
        return self._expressions.check(node, _HERE)

    def _optional(self, node: nodes.Expr | None) -> Expr | None:
        return self._check(node) if node else None

    def _loop(self, body: nodes.Block) -> Block:
        self._loops += 1
        checked = self.block(body)
        self._loops -= 1
        return checked

    def _player(self, node: nodes.Expr) -> Expr:
        names = self._expressions.names
        if isinstance(node, nodes.Name) and not names.role(node.text) and node.text.casefold() not in names.labels:
            hint = hints.for_player(node.text, names, self._whole)
            raise self._findings.error("unknown-name", f"No player is called `{node.text}`.", node.span, hint)
        player = self._check(node)
        if isinstance(player, Known) and not isinstance(player.value, Player):
            hint = f"The players are {listing(each.name for each in self._players)}."
            raise self._findings.error(
                "not-a-player", f"A player is needed here, not {describe(player.value)}.", node.span, hint
            )
        return player

    def _audience(self, players: Sequence[nodes.Expr] | None) -> Audience:
        return None if players is None else tuple(map(self._player, players))

    def _pick(self, node: nodes.Pick) -> program.Pick:
        player = self._player(node.player)
        items = self._options(node, player)
        condition = self._optional(node.condition)
        return program.Pick(node.span, player, node.variable.text, items, condition, self._audience(node.seen_by))

    def _options(self, node: nodes.Pick | nodes.BothPick, player: Expr) -> program.Items | None:
        if node.items is not None:
            return self._expressions.items(node.items, _HERE)
        if isinstance(player, Known) and not self._moves[player.value.rank]:
            hint = "Add `from …` to the pick, or declare `moves …`."
            raise self._findings.error("no-moves", f"{player.value.name} has no moves to pick from.", node.span, hint)
        return None

    def _both(self, node: nodes.BothPick) -> tuple[program.Pick, ...]:
        names = [name.text for name in node.variables]
        if len(names) != len(self._players):
            message = f"`both pick` needs one variable for each of the {len(self._players)} players."
            hint = "Write `both pick x, y`, or `together:` with a pick for each player who moves."
            raise self._findings.error("both-pick-count", message, node.span, hint)
        parts = _and_parts(node.condition) if node.condition else []
        conditions: dict[str, list[Expr]] = {name: [] for name in names}
        for condition in self._expressions.each(parts, _HERE):
            if len(named := [name for name in conditions if name in condition.reads]) != 1:
                message = f"Each `and` part of this `where` must name just one of {listing(names)}."
                hint = "Neither player sees the other's pick, so it cannot limit their own."
                raise self._findings.error(
                    "joint-condition",
                    message,
                    condition.span,
                    hint if named else "Test anything else with an `if` around the pick.",
                )
            conditions[named[0]].append(condition)
        picks = []
        for player, name in zip(self._players, names, strict=True):
            mover = known(node.span, player)
            limit = self._builder.all_of(conditions[name][0].span, conditions[name]) if conditions[name] else None
            items, audience = self._options(node, mover), self._audience(node.seen_by)
            picks.append(program.Pick(node.span, mover, name, items, limit, audience))
        return tuple(picks)

    def _together(self, node: nodes.Statement, picks: tuple[program.Pick, ...]) -> program.Decide:
        names = [pick.variable for pick in picks]
        for place, pick in enumerate(picks):
            rest = set(names) - {pick.variable}
            if pick.variable in names[:place]:
                message = f"Two players pick `{pick.variable}` at once."
                self._findings.error("duplicate-name", message, pick.span, "Give each pick a variable of its own.")
            elif pick.condition and (others := sorted(pick.condition.reads & rest)):
                message = f"This `where` reads `{others[0]}`, which is picked at the same moment."
                hint = "To let one player see the other's pick, write the two picks without `together`."
                self._findings.error("joint-condition", message, pick.condition.span, hint)
            elif isinstance(node, nodes.Together) and (others := sorted(program.reads_of([pick.items]) & rest)):
                message = f"This list reads the old `{others[0]}`, not the one that is picked at the same moment."
                hint = f"If that is meant, copy it first, as in `last = {others[0]}`. If not, leave out `together`."
                self._findings.warn("old-value", message, pick.span, hint)
        return program.Decide(node.span, picks)

    def _draw(self, node: nodes.ChancePick) -> program.Draw:
        name, items = node.variable.text, self._expressions.items(node.items, _HERE)
        condition = self._optional(node.condition)
        weights = None
        if node.weights:
            parts = self._expressions.each(node.weights, _HERE)
            span = Span(*node.weights[0].span[:2], *node.weights[-1].span[2:])
            weights = self._builder.items(span, parts, lone=len(parts) == 1)
        percentages = any(map(self._is_percentage, node.weights or ()))
        source = program.Clause(name, items, condition)
        return program.Draw(node.span, source, weights, percentages, self._audience(node.seen_by))

    def _is_percentage(self, weight: nodes.Expr) -> bool:
        definitions = self._expressions.names.definitions
        while isinstance(weight, nodes.Name) and isinstance(named := definitions.get(weight.text), nodes.Constant):
            weight = named.value
        if isinstance(weight, nodes.Conditional):
            return all(map(self._is_percentage, (*(result for _, result in weight.cases), weight.otherwise)))
        if isinstance(weight, nodes.TupleDisplay):
            return any(map(self._is_percentage, weight.items))
        return isinstance(weight, nodes.Number) and weight.percent

    def _assign(self, node: nodes.Assign) -> program.Assign:
        values = self._expressions.each(node.values, _HERE)
        if len(node.targets) == 1 and len(values) > 1:
            values = [self._builder.operation(node.span, "()", values)]
        if len(values) not in (1, len(node.targets)):
            message = f"This sets {len(node.targets)} variables, but gives {len(values)} values."
            raise self._findings.error("wrong-length", message, node.span, "Give one value for each variable.")
        if any(self._expressions.names.role(target.name.text) != "variable" for target in node.targets):
            raise Reported
        targets = [
            program.Target(target.name.text, tuple(self._expressions.each(target.indices, _HERE)))
            for target in node.targets
        ]
        return program.Assign(node.span, tuple(targets), node.operator[:-1] or None, tuple(values))

    def _pays(self, node: nodes.Pays) -> program.Pay:
        payer, amount = self._player(node.payer), self._check(node.amount)
        if node.payee:
            payee = self._player(node.payee)
        elif len(self._players) == 2:
            payee = self._builder.operation(payer.span, "other of", [payer, known(node.span, tuple(self._players))])
        else:
            message = f"With {len(self._players)} players, `pays` must say to whom."
            raise self._findings.error("needs-two-players", message, node.span, "Add `to` and a player.")
        if isinstance(payer, Known) and isinstance(payee, Known) and payer.value is payee.value:
            hint = "For a payoff that costs no one, write `gets`."
            raise self._findings.error("pays-self", f"{payer.value.name} is both payer and payee.", node.span, hint)
        return program.Pay(node.span, payer, payee, amount)

    def _note_order(self, first: program.Statement, second: program.Statement) -> None:
        if not (isinstance(first, program.Decide) and isinstance(second, program.Decide)):
            return
        seen, later = first.picks[0], second.picks[0]
        movers = [pick.player.value.name if isinstance(pick.player, Known) else None for pick in (seen, later)]
        alone = len(first.picks) == len(second.picks) == 1
        if alone and seen.seen_by is None and (movers[0] != movers[1] or not movers[0]):
            self._findings.notes.append(
                f"On line {later.span.line}, {movers[1] or 'the player'} sees `{seen.variable}` before picking "
                f"`{later.variable}`. For picks made at the same time, put both under `together:`."
            )


def _and_parts(condition: nodes.Expr) -> list[nodes.Expr]:
    if isinstance(condition, nodes.Logic) and condition.operator == "and":
        return [part for operand in condition.operands for part in _and_parts(operand)]
    return [condition]
