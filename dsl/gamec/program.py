"""A checked game: every name is resolved, every constant is computed, and any implied program is written out."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from gamec.diagnostics import Diagnostic
from gamec.values.kinds import Label, Player, Table, Value
from gamec_grammar.nodes import Span

# Expressions


@dataclass(frozen=True, eq=False)
class Expr:
    span: Span
    reads: frozenset[str]  # its free variables


@dataclass(frozen=True, eq=False)
class Known(Expr):
    value: Value


@dataclass(frozen=True, eq=False)
class Variable(Expr):
    name: str


@dataclass(frozen=True, eq=False)
class Operation(Expr):
    name: str  # a key of `gamec.values.functions.OPERATIONS`
    arguments: tuple[Expr, ...]


@dataclass(frozen=True, eq=False)
class Arithmetic(Expr):
    operands: tuple[Expr, ...]
    operators: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Comparison(Expr):
    operator: str
    left: Expr
    right: Expr


@dataclass(frozen=True, eq=False)
class Logic(Expr):
    operator: Literal["and", "or"]
    operands: tuple[Expr, ...]


@dataclass(frozen=True, eq=False)
class Conditional(Expr):
    cases: tuple[tuple[Expr, Expr], ...]
    otherwise: Expr


@dataclass(frozen=True, eq=False)
class Items(Expr):
    """A LIST."""

    parts: tuple[Expr, ...]
    lone: bool  # one part that is not a tuple written out, so that a tuple is spread


@dataclass(frozen=True, eq=False)
class Clause:
    variable: str
    items: Items
    condition: Expr | None

    @property
    def reads(self) -> frozenset[str]:
        return self.items.reads | (reads_of([self.condition]) - {self.variable})


@dataclass(frozen=True, eq=False)
class Comprehension(Expr):
    into: str  # "tuple", "set", or a function that takes the items as they come, such as "sum"
    element: Expr
    clauses: tuple[Clause, ...]


@dataclass(frozen=True, eq=False)
class Call(Expr):
    parameters: tuple[str, ...]
    body: Expr
    arguments: tuple[Expr, ...]


@dataclass(frozen=True, eq=False)
class Lookup(Expr):
    table: Expr
    row: Expr
    column: Expr


@dataclass(frozen=True, eq=False)
class Deep(Expr):
    """Marks a place where a deeply nested expression goes on, on a fresh stack."""

    inner: Expr


def reads_of(parts: Iterable[Expr | None]) -> frozenset[str]:
    return frozenset().union(*(part.reads for part in parts if part))


# Statements


@dataclass(frozen=True, eq=False)
class Statement:
    span: Span


Block = tuple[Statement, ...]
Audience = tuple[Expr, ...] | None  # None for everyone


@dataclass(frozen=True, eq=False)
class Pick:
    span: Span
    player: Expr
    variable: str
    items: Items | None  # None for the player's `moves`
    condition: Expr | None
    seen_by: Audience


@dataclass(frozen=True, eq=False)
class Decide(Statement):
    picks: tuple[Pick, ...]


@dataclass(frozen=True, eq=False)
class Draw(Statement):
    source: Clause
    weights: Items | None
    percentages: bool
    seen_by: Audience


@dataclass(frozen=True, eq=False)
class Target:
    name: str
    indices: tuple[Expr, ...]


@dataclass(frozen=True, eq=False)
class Assign(Statement):
    targets: tuple[Target, ...]
    operator: str | None  # the `+` of `+=`
    values: tuple[Expr, ...]  # one for each target, or one tuple to unpack


@dataclass(frozen=True, eq=False)
class Pay(Statement):
    payer: Expr | None  # None for `gets`
    payee: Expr
    amount: Expr


@dataclass(frozen=True, eq=False)
class Discount(Statement):
    factor: Expr


@dataclass(frozen=True, eq=False)
class End(Statement):
    kind: Literal["wins", "loses", "tie", "stop"]
    player: Expr | None


@dataclass(frozen=True, eq=False)
class Reveal(Statement):
    name: str
    value: Expr
    to: Audience


@dataclass(frozen=True, eq=False)
class If(Statement):
    cases: tuple[tuple[Expr, Block], ...]
    otherwise: Block


@dataclass(frozen=True, eq=False)
class WithChance(Statement):
    chance: Expr
    body: Block
    otherwise: Block


@dataclass(frozen=True, eq=False)
class While(Statement):
    condition: Expr | None
    body: Block


@dataclass(frozen=True, eq=False)
class For(Statement):
    variable: str
    items: Items
    body: Block


@dataclass(frozen=True, eq=False)
class Leave(Statement):
    kind: Literal["break", "continue"]


@dataclass(frozen=True, eq=False)
class Program:
    title: str | None
    players: tuple[Player, ...]
    params: Mapping[str, Value]
    constants: Mapping[str, Value]  # the params too
    labels: Mapping[str, Label]  # by case-folded name
    moves: tuple[Items | None, ...]  # by player
    points: Table | None
    body: Block
    by_wins: bool
    zero_sum: bool  # by its statements alone; payoffs given with `gets` may yet turn out to be
    hidden: bool
    warnings: tuple[Diagnostic, ...]
    notes: tuple[str, ...]
    implied: str | None = None  # the text of the program that the declarations stand for
    shown_as: Mapping[str, str] = field(default_factory=dict)  # implied variables that were renamed to avoid a clash
