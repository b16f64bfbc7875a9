"""Gambit's labels can be empty or repeated, and those that differ in case are different."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from gamec_grammar import normalise_name

_INVISIBLE = ("Cc", "Cs")
_REORDERING = re.compile("[\u202a-\u202e\u2066-\u2069]")


def tidy(label: str) -> str:
    """As the language would hold it: on one line, and with nothing that could disturb a terminal."""
    if not label.isprintable():
        label = "".join(" " if unicodedata.category(each) in _INVISIBLE else each for each in label)
    return normalise_name(_REORDERING.sub("", label))


def distinct(labels: Sequence[str], defaults: Sequence[str] | None = None) -> list[str]:
    """An empty label gets its default, which is its place from 1 unless given. Repeated ones get it in brackets."""
    defaults = defaults or [str(place) for place in range(1, len(labels) + 1)]
    tidied = list(map(tidy, labels))
    counts = Counter(tidied)
    taken = {label for label in tidied if label and counts[label] == 1}
    names = []
    for label, default in zip(tidied, defaults, strict=True):
        name = label
        if not label or counts[label] > 1:
            name = f"{label} ({default})" if label else default
            while name in taken:
                name += "'"
            taken.add(name)
        names.append(name)
    return names


def player_names(labels: Sequence[str]) -> list[str]:
    return distinct(labels, [f"P{place}" for place in range(1, len(labels) + 1)])


def quoted(label: str) -> str:
    """A backslash is doubled only where it could be taken for an escape, since Gambit keeps the others as they are."""
    return '"' + re.sub(r'"|\\(?=["\\]|\Z)', r"\\\g<0>", label) + '"'
