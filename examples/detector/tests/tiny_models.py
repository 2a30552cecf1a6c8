"""Writes ONNX models small enough to work out by hand. Run it to save one: tiny_models.py FILE."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any, Sequence

import numpy as np
from numpy.typing import NDArray

SIDE = 64


def field(number: int, value: int | str | bytes) -> bytes:
    """Encode one field of a protocol buffer."""
    def varint(n: int) -> bytes:
        return bytes([n]) if n < 0x80 else bytes([n & 0x7F | 0x80]) + varint(n >> 7)
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    data = value.encode() if isinstance(value, str) else value
    return varint(number << 3 | 2) + varint(len(data)) + data


def tensor(name: str, array: NDArray[Any]) -> bytes:
    kind = 7 if array.dtype == np.int64 else 1
    data = (array if kind == 7 else array.astype(np.float32)).tobytes()
    return b"".join(field(1, n) for n in array.shape) + field(2, kind) + field(8, name) + field(9, data)


def port(name: str, shape: Sequence[int | str]) -> bytes:
    dimensions = b"".join(field(1, field(1 if isinstance(n, int) else 2, n)) for n in shape)
    return field(1, name) + field(2, field(1, field(1, 1) + field(2, dimensions)))


def node(kind: str, inputs: Sequence[str], output: str, **lists: Sequence[int]) -> bytes:
    attributes = (field(1, k) + b"".join(field(8, n) for n in v) + field(20, 7) for k, v in lists.items())
    parts = [field(1, name) for name in inputs] + [field(2, output), field(4, kind)]
    return b"".join(parts + [field(5, attribute) for attribute in attributes])


def linear(
    colours: NDArray[Any], bias: NDArray[Any], cell: int, shape: Sequence[int],
    takes: Sequence[int | str] = (1, 3, SIDE, SIDE), names: str = "",
) -> bytes:
    """Return a model whose values are each a bias and a weighted mean of one square cell's colours."""
    weights = np.broadcast_to(colours[:, :, None, None] / cell**2, (len(bias), 3, cell, cell))
    nodes = [
        node("Conv", ["picture", "weights", "bias"], "cells", kernel_shape=[cell] * 2, strides=[cell] * 2),
        node("Reshape", ["cells", "shape"], "output"),
    ]
    constants = [tensor("weights", weights), tensor("bias", bias), tensor("shape", np.array(shape, np.int64))]
    graph = b"".join([field(1, n) for n in nodes] + [field(5, c) for c in constants])
    graph += field(11, port("picture", takes)) + field(12, port("output", shape))
    metadata = field(14, field(1, "names") + field(2, names)) if names else b""
    return field(1, 7) + field(7, graph) + field(8, field(2, 12)) + metadata


def red_cells() -> bytes:
    """Return a FastestDet of 4×4 cells, each as sure of its second class as it is more red than blue."""
    colours = np.zeros((7, 3))
    colours[0] = [-1, 0, 1]
    middle, quarter = np.arctanh(0.5), -np.log(3)  # so that each box is its cell
    bias = np.array([0, middle, middle, quarter, quarter, 0, 1])
    return linear(colours, bias, SIDE // 4, (1, 7, 4, 4), names="{0: 'nothing', 1: \"<red's>\"}")


def fixed(output: NDArray[Any], score_at: tuple[int, ...] = (), **more: Any) -> bytes:
    """Return a model that gives this output, with the mean of its first channel added to one value."""
    colours = np.zeros((*output.shape, 3))
    if score_at:
        colours[score_at] = [1, 0, 0]
    return linear(colours.reshape(-1, 3), output.ravel(), SIDE, output.shape, **more)


if __name__ == "__main__":
    Path(sys.argv[1]).write_bytes(red_cells())
