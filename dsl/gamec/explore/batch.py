"""Rows of play that stand at the same instruction."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from gamec.evaluate.columns import Column, take, to_values
from gamec.evaluate.joining import concatenate
from gamec.evaluate.lists import Crowded
from gamec.values.faults import Fault, LimitFault
from gamec.values.kinds import Value
from gamec.values.work import PER_CALL, spend
from gamec_solvers.arrays import Indices

Numbers = NDArray[Any]  # floats, or Fractions when cells are wanted exactly
Result = TypeVar("Result")


@dataclass(slots=True, eq=False)
class Batch:
    variables: dict[str, Column]  # one that is not set is left out
    origin: Indices  # by row: whatever the rows were numbered by when they set out, such as their cell
    chance: Numbers | None = None  # of having come this way since; None for 1
    discount: Numbers | None = None

    @property
    def size(self) -> int:
        return len(self.origin)

    def take(self, rows: Indices, names: Container[str] | None = None) -> Batch:
        """The given rows, with only the named variables."""
        return Batch(
            {name: take(column, rows) for name, column in self.variables.items() if names is None or name in names},
            self.origin.take(rows),
            None if self.chance is None else self.chance.take(rows),
            None if self.discount is None else self.discount.take(rows),
        )

    def keeping(self, names: Container[str]) -> Batch:
        variables = {name: column for name, column in self.variables.items() if name in names}
        return Batch(variables, self.origin, self.chance, self.discount)

    def weight(self) -> Numbers | None:
        return times(self.chance, self.discount)

    def row(self, place: int = 0) -> dict[str, Value]:
        return {name: to_values(take(column, np.array([place])), 1)[0] for name, column in self.variables.items()}


def times(left: Numbers | None, right: Numbers | None) -> Numbers | None:
    return right if left is None else left if right is None else left * right


def join(batches: Sequence[Batch]) -> Iterator[Batch]:
    """As few batches as can hold these: one for each set of variables."""
    groups: dict[frozenset[str], list[Batch]] = {}
    for batch in batches:
        groups.setdefault(frozenset(batch.variables), []).append(batch)
    for group in groups.values():
        if len(group) == 1:
            yield group[0]
            continue
        sizes = [batch.size for batch in group]
        spend(3 * PER_CALL * len(group) * (1 + len(group[0].variables)))
        yield Batch(
            {name: concatenate([batch.variables[name] for batch in group], sizes) for name in group[0].variables},
            np.concatenate([batch.origin for batch in group]),
            _join_factors([batch.chance for batch in group], sizes),
            _join_factors([batch.discount for batch in group], sizes),
        )


def _join_factors(factors: list[Numbers | None], sizes: list[int]) -> Numbers | None:
    given = [each for each in factors if each is not None]
    if not given:
        return None
    ones = (np.ones(size, given[0].dtype) if each is None else each for each, size in zip(factors, sizes, strict=True))
    return np.concatenate(list(ones))


class PlayFault(Exception):
    """A fault, and the one row in which it arose."""

    def __init__(self, fault: Fault, row: Batch) -> None:
        self.fault, self.row = fault, row


def in_halves(work: Callable[[Batch], Result], batch: Batch) -> Iterable[Result]:
    """Do the work on all the rows at once or, if they are too many, on parts of them, one part at a time.

    The same halving finds the row behind a fault, so that no other code has to keep track of it.
    """
    try:
        return (work(batch),)
    except LimitFault:
        raise
    except (Crowded, Fault) as failure:
        if batch.size == 1:
            raise PlayFault(failure, batch) if isinstance(failure, Fault) else failure from None
    return (result for half in np.array_split(np.arange(batch.size), 2) for result in in_halves(work, batch.take(half)))
