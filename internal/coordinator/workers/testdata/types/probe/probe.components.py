from typing import Literal

import numpy as np
from numpy.typing import NDArray


class _Point:
    x: float
    weights: NDArray[np.float32]


class _Data:
    flag: bool
    text: str
    side: Literal["left", "right"]
    count: int
    from_: np.int8
    raw: bytes
    depths: NDArray[np.uint16]
    stamps: NDArray[np.int64]
    corner: tuple[float, float]
    points: list[_Point]
    words: list[str]


class In:
    mode: str
    data: _Data


class Out:
    note: str  # @required
    data: _Data
