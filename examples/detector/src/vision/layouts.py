"""How each family of detectors wants its picture, and what its output means."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Callable, Tuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
# One row each: left, top, right and bottom in pixels of the model's input; a score; a class.
Candidates = Tuple[Array, Array, Array]

MOST_FINAL_BOXES = 1000  # a model that has chosen its boxes itself gives no more


@dataclass(frozen=True)
class Layout:
    classes: Callable[[tuple[int, ...]], int]  # for an output's shape; below 1 if it cannot be of this layout
    read: Callable[[Array, int, int], Candidates]  # takes the output, and the input's width and height
    min_score: float
    padded_rgb: bool  # the picture keeps its shape and is RGB; otherwise it is stretched and BGR


def _corners(x: Array, y: Array, width: Array, height: Array) -> Array:
    sides: Array = np.stack([x - width / 2, y - height / 2, x + width / 2, y + height / 2], axis=-1)
    return sides.reshape(-1, 4)


def _fastestdet(output: Array, width: int, height: int) -> Candidates:
    cells = output[0]
    _, rows, columns = cells.shape
    row, column = np.mgrid[:rows, :columns]
    x, y = (column + np.tanh(cells[1])) / columns, (row + np.tanh(cells[2])) / rows
    size = 0.5 + 0.5 * np.tanh(cells[3:5] / 2)  # the sigmoid, which cannot overflow in this form
    scores = np.maximum(cells[0], 0) ** 0.6 * np.maximum(cells[5:].max(axis=0), 0) ** 0.4
    corners = _corners(x * width, y * height, size[0] * width, size[1] * height)
    return corners, scores.ravel(), cells[5:].argmax(axis=0).ravel()


def _yolov5(output: Array, _width: int, _height: int) -> Candidates:
    rows = output[0]
    return _corners(*rows[:, :4].T), rows[:, 4] * rows[:, 5:].max(axis=1), rows[:, 5:].argmax(axis=1)


def _yolov8(output: Array, _width: int, _height: int) -> Candidates:
    columns = output[0]
    return _corners(*columns[:4]), columns[4:].max(axis=0), columns[4:].argmax(axis=0)


def _yolov10(output: Array, _width: int, _height: int) -> Candidates:
    rows = output[0]
    return rows[:, :4], rows[:, 4], rows[:, 5]


LAYOUTS = {
    "fastestdet": Layout(lambda s: s[1] - 5 if len(s) == 4 else 0, _fastestdet, 0.65, padded_rgb=False),
    "yolov5": Layout(lambda s: s[2] - 5 if len(s) == 3 else 0, _yolov5, 0.25, padded_rgb=True),
    "yolov8": Layout(lambda s: s[1] - 4 if len(s) == 3 else 0, _yolov8, 0.25, padded_rgb=True),
    "yolov10": Layout(lambda s: int(len(s) == 3 and s[2] == 6), _yolov10, 0.25, padded_rgb=True),
}


def recognise(shape: tuple[int, ...], width: int, height: int, labels: int) -> str | None:
    """Name the layout of an output, given the input's size and the number of labels, or 0."""
    if len(shape) == 4:
        is_grid = min(shape) > 0 and height // shape[2] == width // shape[3] >= 8  # and no mask of pixels
        return "fastestdet" if is_grid and shape[1] > 5 else None
    if len(shape) != 3:
        return None
    _, rows, columns = shape
    if rows == sum((width // stride) * (height // stride) for stride in (8, 16, 32)):
        return None  # YOLOX has these rows, which look like YOLOv5's but are not in pixels
    if labels > 0 and rows == 4 + labels:
        return "yolov8"
    if columns == 6 and rows <= MOST_FINAL_BOXES:
        return "yolov10"
    if columns > 5 and (rows > columns or columns == 5 + labels):
        return "yolov5"
    return "yolov8" if 4 < rows < columns else None
