"""A game that was read from a Gambit file."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from gamec import program
from gamec.api.game import Game
from gamec.api.solution import Solution
from gamec.api.source import Imported, Source
from gamec.solve.build import Built
from gamec.solve.hidden_answer import HiddenAnswer, ViewNames
from gamec.values.kinds import show


class _InfosetNames(ViewNames):
    """The last thing that a player was shown is the name of the information set, and that says it all."""

    def __init__(self, built: Built, imported: Imported) -> None:
        super().__init__(built)
        self._places = imported.infosets

    def _infoset(self, side: int, view: int) -> tuple[str, str]:
        return self.chooser(side, view).name, show(self.sights(side, view)[-1].value)

    def pick(self, side: int, view: int) -> program.Pick:
        return replace(super().pick(side, view), span=self._places[self._infoset(side, view)])

    def told(self, side: int, view: int) -> str:
        if len(self._graph.space.sides[side]) > 1:  # players who act as one also know what the others saw
            return super().told(side, view)
        player, name = self._infoset(side, view)
        return f"{player}, at information set {name if name.isdigit() else f'`{name}`'}"


class GambitGame(Game):
    """Its program knows the file's labels, which its text does not declare, and has the file's warnings."""

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        assert source.imported
        labels = source.imported.labels
        spellings = Counter(label.name.casefold() for label in labels)
        self._program = replace(
            self._program,
            labels={label.name.casefold(): label for label in labels if spellings[label.name.casefold()] == 1},
            # Constants keep their case, so an option such as --ban can tell `H` from `h`.
            constants={label.name: label for label in labels if spellings[label.name.casefold()] > 1},
            warnings=source.imported.warnings,
            notes=(),
        )

    def __reduce__(self) -> tuple[type[Game], tuple[Source]]:
        return GambitGame, (self._source,)

    def solve(self, *arguments: Any, **options: Any) -> Solution:
        solution = super().solve(*arguments, **options)
        if isinstance(answer := solution._answer, HiddenAnswer) and self._source.imported:
            answer.names = _InfosetNames(answer.built, self._source.imported)
        return solution

    def with_params(self, params: Mapping[str, object]) -> Game:
        return GambitGame(replace(self._source, params=params))
