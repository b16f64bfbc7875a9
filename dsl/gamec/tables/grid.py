"""A table once its headings are told from its cells."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Generic, NamedTuple, TypeVar

from gamec_grammar.nodes import Span

Cell = TypeVar("Cell")


class Heading(NamedTuple):
    name: str | Fraction
    span: Span | None = None


@dataclass(frozen=True)
class Grid(Generic[Cell]):
    """A full rectangle. No two rows, and no two columns, have the same name, whatever its case."""

    rows: tuple[Heading, ...]
    columns: tuple[Heading, ...]
    cells: Sequence[Sequence[Cell]]
