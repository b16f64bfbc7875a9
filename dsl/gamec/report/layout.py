"""Lay text out in columns, as a terminal shows it."""

from __future__ import annotations

import textwrap
import unicodedata
from collections.abc import Iterator, Sequence


def width(text: str) -> int:
    if text.isascii():
        return len(text)
    visible = (each for each in text if unicodedata.category(each) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(each) in "WF" else 1 for each in visible)


def printable(text: str) -> str:
    """Control characters become visible, so that a user's text cannot drive the terminal."""
    if text.isprintable():
        return text
    unsafe = ("Cc", "Cs", "Zl", "Zp")
    return "".join(
        "\ufffd"
        if unicodedata.category(each) in unsafe or unicodedata.bidirectional(each)[:2] in ("LR", "RL", "PD", "FS")
        else each
        for each in text
    )


def columns(rows: Sequence[Sequence[str]], right: Sequence[int] = (), gap: int = 3) -> Iterator[str]:
    """`right` lists the columns that line up on the right. A column that is empty throughout is left out."""
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = []
        for place, (cell, room) in enumerate(zip(row, widths, strict=True)):
            padding = " " * (room - width(cell))
            cells += [padding + cell if place in right else cell + padding] if room else []
        yield (" " * gap).join(cells).rstrip()


def paragraph(text: str) -> list[str]:
    return textwrap.wrap(text, 100, break_long_words=False, break_on_hyphens=False)
