"""A cheap dataclass for the nodes of a tree."""

from dataclasses import dataclass
from typing import TypeVar, dataclass_transform

Kind = TypeVar("Kind")


@dataclass_transform(eq_default=False, frozen_default=True)
def node_class(kind: type[Kind]) -> type[Kind]:
    """Nodes compare by identity, and only the type checker keeps them frozen.

    Each method that `dataclass` writes is compiled on import, and there are so many kinds of node that this shows in
    the start-up time.
    """
    kind.__doc__ = kind.__doc__ or kind.__name__  # or `dataclass` would work one out
    return dataclass(eq=False, repr=False)(kind)
