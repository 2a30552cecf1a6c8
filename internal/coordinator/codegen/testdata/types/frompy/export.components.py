"""A module's own text: class Ignored: pass"""

from __future__ import annotations

import enum
from dataclasses import dataclass, field
from typing import Annotated, ClassVar

import numpy as np
from numpy.typing import NDArray

from components.body import Vec3 as Vector

LIMIT = 3


class Side(str, enum.Enum):
    LEFT = "left"
    FAR_RIGHT = "far_right"


@dataclass(frozen=True)
class Sample:
    """Sample has one field of every sort."""

    KIND: ClassVar[str] = "sample"
    valid: bool  # @required
    side: Side
    range: np.float32 = 0.0
    """To the nearest thing. @unit m @min 0 @max 12.5"""
    count: int = 0
    raw: bytes = b""
    depths: NDArray[np.uint16]
    corner: tuple[
        float,
        float,
    ] = (0.0, 0.0)
    marks: list["_Mark"] = field(default_factory=list)

    def doubled(self) -> int:
        twice: int = 2 * self.count
        return twice

    force: Annotated[Vector, "N"]


class _Mark:
    label: str
