"""Keywords, and how to write a name so that it is read back."""

from __future__ import annotations

from gamec_grammar.automaton import KEYWORDS
from gamec_grammar.text import JOINERS

__all__ = ["KEYWORDS", "RESERVED", "quote", "spell"]

RESERVED = frozenset({"and", "else", "false", "if", "not", "or", "true"})


def quote(name: str) -> str:
    return '"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"'


def spell(name: str) -> str:
    """The name as it must be written in an expression: quoted if need be."""
    plain = name.isidentifier() and name.lower() not in RESERVED and not any(joiner in name for joiner in JOINERS)
    return name if plain else quote(name)
