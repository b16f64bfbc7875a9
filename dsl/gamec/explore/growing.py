"""An array that is appended to, without a Python object for each piece or a second copy at the end."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray


class Growing:
    def __init__(self, kind: DTypeLike) -> None:
        self._data: NDArray[Any] = np.empty(64, kind)
        self.count = 0

    def extend(self, values: Any, count: int | None = None) -> None:
        """Append an array, or one value `count` times."""
        end = self.count + (len(values) if count is None else count)
        if end > len(self._data):
            # The part that is never written is never given memory by the operating system.
            grown = np.empty(2 * end, self._data.dtype)
            grown[: self.count] = self.array
            self._data = grown
        self._data[self.count : end] = values
        self.count = end

    @property
    def array(self) -> NDArray[Any]:
        return self._data[: self.count]
