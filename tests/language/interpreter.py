"""The language as plainly as it can be run: one state at a time, in fractions, straight from the syntax tree.

It shares only the parser with gamec. Labels and players are their names. It has no rules, tables, floats or secrets.
"""

import itertools
import math
import operator
from collections import Counter
from fractions import Fraction
from typing import NamedTuple

from gamec_grammar import nodes, parse


class Refused(Exception):
    """Its argument is the diagnostic's code."""


class TooLarge(Exception):
    """Too much for this interpreter, whether or not gamec would take it."""


class Range(tuple):
    """A tuple that a list spreads out."""


def require(holds, code):
    if not holds:
        raise Refused(code)


def number(value):
    require(isinstance(value, int | Fraction), "wrong-kind")
    return Fraction(value)


def calculate(symbol, a, b):
    if symbol in "+-" and isinstance(a, frozenset) and isinstance(b, frozenset):
        return a | b if symbol == "+" else a - b
    if symbol in "+-" and isinstance(a, tuple) and isinstance(b, tuple):
        require(len(a) == len(b), "wrong-length")
        return tuple(calculate(symbol, x, y) for x, y in zip(a, b, strict=True))
    functions = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "^": operator.pow}
    try:
        result = (functions | {"//": operator.floordiv, "mod": operator.mod})[symbol](number(a), number(b))
    except ZeroDivisionError:
        raise Refused("division-by-zero") from None
    if max(abs(result.numerator), result.denominator) > 10**100:
        raise TooLarge
    return result


def holds(symbol, a, b):
    if symbol.endswith("in"):
        return (a in b) == (symbol == "in")
    names = {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
    return getattr(operator, names[symbol])(a, b)


class Values:
    """Expressions."""

    def __init__(self, tree):
        declared = [each for each in tree.declarations if isinstance(each, nodes.Players)]
        self.players = [name.text for name in declared[0].names] if declared else ["P1", "P2"]
        self.moves = [name.text for each in tree.declarations if isinstance(each, nodes.Moves) for name in each.items]
        self.definitions = {each.name.text: each for each in tree.declarations if hasattr(each, "name")}
        self.names = {*self.players, *self.moves, *self.definitions}

    def ordered(self, items):
        if not isinstance(items, frozenset):
            return items
        return sorted(items, key=lambda item: self.moves.index(item) if isinstance(item, str) else item)

    def spread(self, parts, env):
        items = []
        for part in parts:
            value = self.of(part, env)
            lone_tuple = len(parts) == 1 and isinstance(value, tuple) and not isinstance(part, nodes.TupleDisplay)
            items += self.ordered(value) if lone_tuple or isinstance(value, Range | frozenset) else [value]
        return items

    def passing(self, items, clause, env):
        name, condition = clause.variable.text, clause.condition
        return [item for item in items if not condition or self.of(condition, env | {name: item})]

    def place(self, collection, index):
        place = self.players.index(index) + 1 if index in self.players else number(index)
        require(place.denominator == 1, "bad-argument")
        require(1 <= place <= len(collection), "bad-index")
        return int(place) - 1

    def of(self, node, env):
        def of(part):
            return self.of(part, env)

        match node:
            case nodes.Number() | nodes.Truth():
                return node.value
            case nodes.Name(text=name):
                require(name in env or name in self.names, "unset-variable")
                return env.get(name, of(self.definitions[name].value) if name in self.definitions else name)
            case nodes.Unary():
                return not of(node.operand) if node.operator == "not" else -number(of(node.operand))
            case nodes.Arithmetic():
                result = of(node.operands[0])
                for symbol, operand in zip(node.operators, node.operands[1:], strict=True):
                    result = calculate(symbol, result, of(operand))
                return result
            case nodes.Comparison():
                links = zip(node.operators, node.operands, node.operands[1:], strict=False)
                return all(holds(symbol, of(a), of(b)) for symbol, a, b in links)
            case nodes.Logic():
                return (all if node.operator == "and" else any)(map(of, node.operands))
            case nodes.Conditional():
                return of(next((result for condition, result in node.cases if of(condition)), node.otherwise))
            case nodes.Range():
                start, stop, step = number(of(node.start)), number(of(node.stop)), of(node.step) if node.step else 1
                require(step != 0, "bad-argument")
                if (stop - start) / step > 50:
                    raise TooLarge
                return Range(itertools.takewhile(lambda x: (stop - x) * step >= 0, itertools.count(start, step)))
            case nodes.TupleDisplay():
                return tuple(map(of, node.items))
            case nodes.SetDisplay():
                return frozenset(x for item in map(of, node.items) for x in (item if type(item) is Range else [item]))
            case nodes.Index():
                collection = of(node.collection)
                return collection[self.place(collection, of(node.index))]
            case nodes.Comprehension():
                envs = [env]
                for clause in node.clauses:
                    envs = [
                        outer | {clause.variable.text: item}
                        for outer in envs
                        for item in self.passing(self.spread(clause.items, outer), clause, outer)
                    ]
                return (frozenset if node.kind == "set" else tuple)(self.of(node.element, inner) for inner in envs)
        return self.call(node.function.text, list(map(of, node.arguments)))

    def call(self, name, arguments):
        first = arguments[0]
        if function := self.definitions.get(name):
            return self.of(function.body, {p.text: x for p, x in zip(function.parameters, arguments, strict=True)})
        if name in ("min", "max"):
            items = arguments if len(arguments) > 1 else first
            require(items, "bad-argument")
            return {"min": min, "max": max}[name](items)
        if name == "without":
            place = first.index(arguments[1]) if arguments[1] in first else len(first)
            return first[:place] + first[place + 1 :]
        if name == "subsets":
            return Range(map(frozenset, itertools.combinations(self.ordered(first), int(arguments[1]))))
        return {
            **{function.__name__: function for function in (abs, len, sum, any, all, math.prod, math.floor, math.ceil)},
            "sign": lambda x: (x > 0) - (x < 0),
            "sorted": lambda items: tuple(sorted(items)),
            "permutations": lambda items: Range(dict.fromkeys(itertools.permutations(self.ordered(items)))),
            "other": lambda player: self.players[1 - self.players.index(player)],
        }[name](first)

    def reads(self, part):
        """The free variables of an expression, or of a tuple of them."""
        if isinstance(part, nodes.Name):
            return {part.text} - self.names
        if isinstance(part, nodes.Comprehension):
            found = self.reads(part.element)
            for clause in reversed(part.clauses):
                found = (found | self.reads(clause.condition)) - {clause.variable.text} | self.reads(clause.items)
            return found
        if isinstance(part, nodes.Call):
            return self.reads(part.arguments)
        inner = vars(part).values() if isinstance(part, nodes.Node) else part if isinstance(part, tuple) else ()
        return set().union(*map(self.reads, inner))


def picks_of(statement):
    if isinstance(statement, nodes.BothPick):
        parts = [statement.condition] if statement.condition else []
        parts = list(parts[0].operands) if parts and getattr(parts[0], "operator", "") == "and" else parts
        return [
            nodes.Pick(statement.span, nodes.Name(statement.span, player), name, statement.items, condition, None)
            for player, name, condition in zip(("P1", "P2"), statement.variables, parts or (None, None), strict=True)
        ]
    return {nodes.Pick: [statement], nodes.Together: getattr(statement, "picks", ())}.get(type(statement))


class Liveness:
    """`at` gives the variables that matter on coming to each statement, by its span."""

    def __init__(self, values, program):
        self.reads, self.at = values.reads, {}
        self.block(program, set(), None, set())

    def block(self, block, after, jumps, counters):
        for statement in reversed(block):
            after = self.at[statement.span] = self.before(statement, after, jumps, counters)
        return after

    def before(self, node, after, jumps, counters):
        reads = self.reads
        if picks := picks_of(node):
            later = after | reads(tuple(pick.condition for pick in picks))
            picked = {pick.variable.text for pick in picks}
            return later - picked | reads(tuple((pick.player, pick.items) for pick in picks)) | counters
        match node:
            case nodes.ChancePick():
                return (after | reads((node.condition, node.weights))) - {node.variable.text} | reads(node.items)
            case nodes.Assign():
                changed = tuple(target for target in node.targets if target.indices or node.operator != "=")
                return after - {target.name.text for target in node.targets} | reads((node.values, changed))
            case nodes.If() | nodes.WithChance():
                cases = node.cases if isinstance(node, nodes.If) else [(node.chance, node.body)]
                each = (reads(test) | self.block(body, after, jumps, counters) for test, body in cases)
                return self.block(node.otherwise, after, jumps, counters).union(*each)
            case nodes.While() | nodes.For():
                own = {node.variable.text} if isinstance(node, nodes.For) else set()
                head, grown = None, set() if not own and not node.condition else after
                grown = grown if own else grown | reads(node.condition)
                while grown != head:
                    head = grown
                    grown = head | self.block(node.body, head, {"break": after, "continue": head}, counters | own) - own
                return head | reads(node.items) if own else head
            case nodes.Jump():
                return jumps[node.kind]
        return reads(node) | (set() if isinstance(node, nodes.End) else after)


class Turn(NamedTuple):
    """On the list of things to do: go round this loop again."""

    loop: nodes.Node
    items: tuple = ()


class Node(NamedTuple):
    """A decision or, with no moves, the head of a loop."""

    line: int
    state: frozenset
    to_come: tuple  # for each `for` around it


class Game:
    """`cells[node][choices]` counts what each player is paid (under their name) and the weight of each next node."""

    def __init__(self, text, most_steps=20_000):
        tree = parse(text)
        self.values = Values(tree)
        self.live = Liveness(self.values, tree.program).at
        self.cells, self.moves, self.refusals = {}, {}, set()
        self.winners, self.ends_silently = set(), False
        self._steps_left, self._waiting, self._known = most_steps, [], set()
        self.cells["start"] = {(): self._play(tree.program, {})}
        for node, todo in self._waiting:
            try:
                self._expand(node, todo)
            except Refused as refusal:
                self.refusals.add(refusal.args[0])
        if len(self.winners) == 1 and self.ends_silently and not self.refusals:
            self.refusals.add("one-sided")

    def _expand(self, node, todo):
        env, values = dict(node.state), self.values
        if isinstance(turn := todo[0], Turn):
            test = nodes.If(turn.loop.span, ((turn.loop.condition, ()),), (nodes.Jump(None, "break"),))
            self.cells[node] = {(): self._play(((test,) if turn.loop.condition else ()) + turn.loop.body + todo, env)}
            return
        picks = sorted(picks_of(todo[0]), key=lambda pick: values.players.index(values.of(pick.player, env)))
        moves = self.moves[node] = {}
        require(len({values.of(pick.player, env) for pick in picks}) == len(picks), "picks-twice")
        for pick in picks_of(todo[0]):
            items = values.spread(pick.items, env) if pick.items else values.moves
            legal = moves[values.of(pick.player, env)] = values.passing(dict.fromkeys(items), pick, env)
            require(legal, "no-legal-move")
        self.cells[node] = {
            choices: self._play(todo[1:], env | {pick.variable.text: x for pick, x in zip(picks, choices, strict=True)})
            for choices in itertools.product(*(moves[player] for player in values.players if player in moves))
        }

    def _play(self, todo, env):
        cell, ways = Counter(), [(todo, env, Fraction(1))]
        while ways:
            self._steps_left -= 1
            if not self._steps_left:
                raise TooLarge
            try:
                ways += self._step(*ways.pop(), cell)
            except Refused as refusal:
                self.refusals.add(refusal.args[0])
        return cell

    def _arrive(self, span, todo, env):
        to_come = tuple(each.items for each in todo if isinstance(each, Turn) and isinstance(each.loop, nodes.For))
        node = Node(span.line, frozenset((name, env[name]) for name in self.live[span] if name in env), to_come)
        if node not in self._known:
            self._known.add(node)
            self._waiting.append((node, todo))
        return node

    def _step(self, todo, env, weight, cell):
        """The ways that play goes on."""
        node, rest = todo[0] if todo else nodes.End(None, "stop", None), todo[1:]
        values = self.values

        def of(part):
            return values.of(part, env)

        if picks_of(node) or (isinstance(node, Turn) and isinstance(node.loop, nodes.While)):
            cell[self._arrive(getattr(node, "loop", node).span, todo, env)] += weight
            return []
        match node:
            case Turn(loop=loop, items=(item, *later)):
                return [((*loop.body, Turn(loop, tuple(later)), *rest), env | {loop.variable.text: item}, weight)]
            case nodes.While() | nodes.For():
                rest = (Turn(node, tuple(values.spread(getattr(node, "items", ()), env))), *rest)
            case nodes.Jump():
                place = next(place for place, each in enumerate(rest) if isinstance(each, Turn))
                rest = rest[place + (node.kind == "break") :]
            case nodes.If():
                rest = next((body for test, body in node.cases if of(test)), node.otherwise) + rest
            case nodes.WithChance():
                require(0 <= (chance := number(of(node.chance))) <= 1, "bad-chance")
                sides = ((node.body, chance), (node.otherwise, 1 - chance))
                return [(body + rest, env, weight * share) for body, share in sides if share]
            case nodes.ChancePick():
                return [(rest, env | {node.variable.text: x}, weight * share) for x, share in self._draw(node, env)]
            case nodes.Assign():
                env = self._assign(node, env)
            case nodes.Pays():
                amount, payer = number(of(node.amount)), of(node.payer)
                cell[of(node.payee) if node.payee else values.call("other", [payer])] += weight * amount
                cell[payer] -= weight * amount
            case nodes.Gets():
                amount = number(of(node.amount))
                cell[of(node.player)] += weight * amount
            case nodes.Discount():
                require(0 <= (factor := number(of(node.factor))) <= 1, "bad-discount")
                return [(rest, env, weight * factor)] if factor else []
            case nodes.End():
                self.ends_silently |= node.kind == "stop"
                if node.player:
                    named = {of(node.player)}
                    self.winners |= (winners := named if node.kind == "wins" else set(values.players) - named)
                    for player in values.players:  # counted from what a tie gives
                        cell[player] += weight * (
                            Fraction(player in winners, len(winners)) - Fraction(1, len(values.players))
                        )
                return []
        return [(rest, env, weight)]

    def _draw(self, node, env):
        values = self.values
        items = values.spread(node.items, env)
        if node.weights and len(node.weights) > 1 and items:
            weights = values.spread(node.weights, env)
            require(len(weights) == len(items), "bad-weights")
            pairs = [pair for pair in zip(items, weights, strict=True) if values.passing(pair[:1], node, env)]
        else:
            pairs = [
                (item, values.of(node.weights[0], env | {node.variable.text: item}) if node.weights else 1)
                for item in values.passing(items, node, env)
            ]
        require(all(number(weight) >= 0 for _, weight in pairs), "bad-weights")
        require(total := sum(weight for _, weight in pairs), "no-outcome")
        return [(item, Fraction(weight) / total) for item, weight in pairs if weight]

    def _assign(self, node, env):
        given = [self.values.of(value, env) for value in node.values]
        if len(given) < len(node.targets):
            require(len(given := given[0]) == len(node.targets), "wrong-length")

        def changed(old, indices, new):
            if not indices:
                return new if node.operator == "=" else calculate(node.operator[0], old, new)
            place = self.values.place(old, indices[0])
            return (*old[:place], changed(old[place], indices[1:], new), *old[place + 1 :])

        after = dict(env)
        for target, value in zip(node.targets, given, strict=True):
            old = self.values.of(target.name, after) if target.indices or node.operator != "=" else None
            after[target.name.text] = changed(old, [self.values.of(index, env) for index in target.indices], value)
        return after
