"""The syntax tree: what a file says, before any name is looked up.

Chains (`a + b - c`, `elif`, `x if c else y if d else z`) are flat, so a tree is only as deep as its text is nested.
"""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple


class Span(NamedTuple):
    """A stretch of the text as the user wrote it. Lines and columns count characters from 1; the end is exclusive."""

    line: int
    column: int
    end_line: int
    end_column: int


@dataclass(frozen=True)
class Node:
    span: Span


# Expressions


@dataclass(frozen=True)
class Number(Node):
    value: Fraction
    percent: bool = False


@dataclass(frozen=True)
class Truth(Node):
    value: bool


@dataclass(frozen=True)
class Name(Node):
    text: str  # normalised, without quotes
    quoted: bool = False


@dataclass(frozen=True)
class Unary(Node):
    operator: Literal["-", "+", "not"]
    operand: Expr


@dataclass(frozen=True)
class Arithmetic(Node):
    """Operators of one precedence, applied from the left: `+ -`, or `* / // mod`, or a single `^`."""

    operands: tuple[Expr, ...]
    operators: tuple[str, ...]


@dataclass(frozen=True)
class Comparison(Node):
    """A chain of `== != < <= > >= in` and `not in`."""

    operands: tuple[Expr, ...]
    operators: tuple[str, ...]


@dataclass(frozen=True)
class Logic(Node):
    operator: Literal["and", "or"]
    operands: tuple[Expr, ...]


@dataclass(frozen=True)
class Conditional(Node):
    cases: tuple[tuple[Expr, Expr], ...]  # (condition, result)
    otherwise: Expr


@dataclass(frozen=True)
class Range(Node):
    start: Expr
    stop: Expr
    step: Expr | None


@dataclass(frozen=True)
class TupleDisplay(Node):
    items: tuple[Expr, ...]


@dataclass(frozen=True)
class SetDisplay(Node):
    items: tuple[Expr, ...]


@dataclass(frozen=True)
class Clause(Node):
    """`for x in LIST [where COND]` in a comprehension."""

    variable: Name
    items: tuple[Expr, ...]
    condition: Expr | None


@dataclass(frozen=True)
class Comprehension(Node):
    """In `sum(x for x in t)`, the one argument is a comprehension of kind "tuple"."""

    kind: Literal["tuple", "set"]
    element: Expr
    clauses: tuple[Clause, ...]


@dataclass(frozen=True)
class Call(Node):
    function: Name
    arguments: tuple[Expr, ...]


@dataclass(frozen=True)
class Index(Node):
    collection: Expr
    index: Expr


Expr = (
    Number
    | Truth
    | Name
    | Unary
    | Arithmetic
    | Comparison
    | Logic
    | Conditional
    | Range
    | TupleDisplay
    | SetDisplay
    | Comprehension
    | Call
    | Index
)


# Declarations


@dataclass(frozen=True)
class Title(Node):
    text: str


@dataclass(frozen=True)
class Players(Node):
    names: tuple[Name, ...]


@dataclass(frozen=True)
class Constant(Node):
    """`param` or `let`. A value written `1, 2` is a `TupleDisplay`."""

    name: Name
    value: Expr
    is_param: bool


@dataclass(frozen=True)
class Function(Node):
    name: Name
    parameters: tuple[Name, ...]
    body: Expr


@dataclass(frozen=True)
class Moves(Node):
    player: Name | None
    items: tuple[Expr, ...]


@dataclass(frozen=True)
class Beats(Node):
    winner: Expr
    losers: tuple[Expr, ...]
    amount: Expr | None


@dataclass(frozen=True)
class Scores(Node):
    row: Expr
    column: Expr
    payoffs: tuple[Expr, ...]


@dataclass(frozen=True)
class Table(Node):
    """The entries of each line as written. Which of them are headings depends on the constants, so is settled later."""

    name: Name | None
    lines: tuple[tuple[Expr, ...], ...]


@dataclass(frozen=True)
class TableFile(Node):
    name: Name | None
    path: str


@dataclass(frozen=True)
class FirstTo(Node):
    goal: Expr
    exactly: bool


Declaration = Title | Players | Constant | Function | Moves | Beats | Scores | Table | TableFile | FirstTo


# Statements


@dataclass(frozen=True)
class Pick(Node):
    player: Expr
    variable: Name
    items: tuple[Expr, ...] | None
    condition: Expr | None
    seen_by: tuple[Expr, ...] | None  # empty for `seen by nobody`


@dataclass(frozen=True)
class Together(Node):
    picks: tuple[Pick, ...]


@dataclass(frozen=True)
class BothPick(Node):
    variables: tuple[Name, ...]
    items: tuple[Expr, ...] | None
    condition: Expr | None
    seen_by: tuple[Expr, ...] | None


@dataclass(frozen=True)
class ChancePick(Node):
    variable: Name
    items: tuple[Expr, ...]
    condition: Expr | None
    weights: tuple[Expr, ...] | None
    seen_by: tuple[Expr, ...] | None


@dataclass(frozen=True)
class WithChance(Node):
    chance: Expr
    body: Block
    otherwise: Block


@dataclass(frozen=True)
class Target(Node):
    """What is assigned to: `x`, `score[Ann]` or `board[i][j]`."""

    name: Name
    indices: tuple[Expr, ...]


@dataclass(frozen=True)
class Assign(Node):
    targets: tuple[Target, ...]
    operator: Literal["=", "+=", "-=", "*="]
    values: tuple[Expr, ...]


@dataclass(frozen=True)
class If(Node):
    cases: tuple[tuple[Expr, Block], ...]
    otherwise: Block


@dataclass(frozen=True)
class While(Node):
    condition: Expr | None  # None for `repeat`
    body: Block


@dataclass(frozen=True)
class For(Node):
    variable: Name
    items: tuple[Expr, ...]
    body: Block


@dataclass(frozen=True)
class Jump(Node):
    kind: Literal["break", "continue"]


@dataclass(frozen=True)
class Pays(Node):
    payer: Expr
    amount: Expr
    payee: Expr | None


@dataclass(frozen=True)
class Gets(Node):
    player: Expr
    amount: Expr


@dataclass(frozen=True)
class Discount(Node):
    factor: Expr


@dataclass(frozen=True)
class End(Node):
    kind: Literal["wins", "loses", "tie", "stop"]
    player: Expr | None


@dataclass(frozen=True)
class Reveal(Node):
    value: Expr
    to: tuple[Expr, ...] | None


Statement = (
    Pick
    | Together
    | BothPick
    | ChancePick
    | WithChance
    | Assign
    | If
    | While
    | For
    | Jump
    | Pays
    | Gets
    | Discount
    | End
    | Reveal
)
Block = tuple[Statement, ...]


@dataclass(frozen=True)
class File:
    """An unchecked game. A compound statement's span covers its first line only."""

    declarations: tuple[Declaration, ...]
    program: Block
