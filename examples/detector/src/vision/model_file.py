"""What an ONNX file says of itself and OpenCV does not tell: the size of its input, and its classes."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Iterator

# Field numbers of onnx.proto.
MODEL_GRAPH, MODEL_METADATA = 7, 14
GRAPH_WEIGHTS, GRAPH_INPUT, WEIGHT_NAME = 5, 11, 8
INPUT_NAME, INPUT_DIMENSIONS, DIMENSION_VALUE = 1, (2, 1, 2, 1), 1
ENTRY_KEY, ENTRY_VALUE = 1, 2


class ModelError(Exception):
    """A model that cannot be used. Its text names the setting to change."""


@dataclass(frozen=True)
class Description:
    shape: tuple[int, ...]  # of its input; 0 where it takes any size
    labels: tuple[str, ...]  # empty unless it names its classes, as Ultralytics' exports do


def describe(data: bytes) -> Description:
    """Read a model. Raises ValueError if it is no ONNX file with one input."""
    model = memoryview(data)
    weights = {bytes(name) for name in _within(model, MODEL_GRAPH, GRAPH_WEIGHTS, WEIGHT_NAME)}
    inputs = [
        entry for entry in _within(model, MODEL_GRAPH, GRAPH_INPUT)
        if not any(bytes(name) in weights for name in _within(entry, INPUT_NAME))
    ]
    if len(inputs) != 1:
        raise ValueError(f"it has {len(inputs)} inputs, and not one picture")
    shape = tuple(_number(dimension, DIMENSION_VALUE) for dimension in _within(inputs[0], *INPUT_DIMENSIONS))
    names = b"".join(
        bytes(value) for entry in _within(model, MODEL_METADATA) for value in _within(entry, ENTRY_VALUE)
        if any(key == b"names" for key in _within(entry, ENTRY_KEY))
    )
    quoted = re.findall(r"""\d+: (['"])(.*?)\1""", names.decode(errors="replace"))  # {0: 'person', ...}
    return Description(shape, tuple(name for _, name in quoted))


def _within(message: memoryview, *path: int) -> Iterator[memoryview]:
    """Yield the strings or messages at a path of field numbers."""
    for number, value in _fields(message):
        if number == path[0] and isinstance(value, memoryview):
            yield from _within(value, *path[1:]) if len(path) > 1 else [value]


def _number(message: memoryview, wanted: int) -> int:
    found = (value for number, value in _fields(message) if number == wanted and isinstance(value, int))
    value = next(found, 0)
    return value if value < 1 << 63 else 0  # some exporters write -1 for any size


def _fields(message: memoryview) -> Iterator[tuple[int, int | memoryview]]:
    """Yield the fields of a protocol buffer, each after its number."""
    at = 0
    while at < len(message):
        key, at = _varint(message, at)
        number, kind = divmod(key, 8)
        if kind == 0:
            value, at = _varint(message, at)
            yield number, value
            continue
        size, at = _varint(message, at) if kind == 2 else ({1: 8, 5: 4}.get(kind, -1), at)
        if size < 0 or at + size > len(message):
            raise ValueError("it is cut short, or in another format")
        yield number, message[at:at + size]
        at += size


def _varint(message: memoryview, at: int) -> tuple[int, int]:
    value = 0
    for i, byte in enumerate(message[at:at + 10]):
        value |= (byte & 0x7F) << 7 * i
        if byte < 0x80:
            return value, at + i + 1
    raise ValueError("it is cut short, or in another format")
