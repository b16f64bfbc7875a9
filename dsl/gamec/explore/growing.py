"""An array that is appended to, without a lasting Python object for each piece or a second copy at the end."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

_MOST_WAITING = 1024  # items, in pieces that are too small to be worth copying one at a time


class Growing:
    def __init__(self, kind: DTypeLike) -> None:
        self._data: NDArray[Any] = np.empty(0, kind)
        self._waiting: list[NDArray[Any]] = []
        self._stored = 0
        self.count = 0

    def extend(self, values: NDArray[Any]) -> None:
        """The values must not be changed afterwards."""
        self._waiting.append(values)
        self.count += len(values)
        if self.count - self._stored > _MOST_WAITING:
            self._store()

    def _store(self) -> None:
        if self.count > len(self._data):
            # The part that is never written is never given memory by the operating system.
            grown = np.empty(2 * self.count, self._data.dtype)
            grown[: self._stored] = self._data[: self._stored]
            self._data = grown
        pieces = self._waiting
        self._data[self._stored : self.count] = pieces[0] if len(pieces) == 1 else np.concatenate(pieces)
        self._stored, self._waiting = self.count, []

    @property
    def array(self) -> NDArray[Any]:
        if self._waiting:
            self._store()
        return self._data[: self.count]
