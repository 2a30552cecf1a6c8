"""Components to and from JSON, guided by the annotations of their generated classes."""

from __future__ import annotations

import base64
import collections.abc
import dataclasses
import functools
import keyword
import math
import operator
from typing import Any, ClassVar, Protocol, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray

Json = Any
Bytes = NDArray[np.uint8]


class Component(Protocol):
    """An instance of a class from the generated package `components`."""

    __component__: ClassVar[str]


@dataclasses.dataclass(frozen=True)
class _Struct:
    cls: type
    fields: list[tuple[str, str, _Layout]]  # attribute, JSON name, layout


@dataclasses.dataclass(frozen=True)
class _List:
    items: _Layout


_Layout = Any  # one of the two above, a NumPy dtype for an array, or bool, int, float or str


@functools.lru_cache(maxsize=None)
def _layout(hint: Any) -> _Layout:
    if hint in (bool, int, float, str):
        return hint
    if isinstance(hint, type) and dataclasses.is_dataclass(hint):
        hints = get_type_hints(hint)
        names = [field.name for field in dataclasses.fields(hint)]
        return _Struct(hint, [(name, _json_name(name), _layout(hints[name])) for name in names])
    if get_origin(hint) is collections.abc.Sequence:
        return _List(_layout(get_args(hint)[0]))
    # Down to a choice of a Literal, or the number type of an NDArray, which Python 3.8's get_args misses.
    while arguments := getattr(hint, "__args__", ()):
        hint = arguments[-1]
    return str if isinstance(hint, str) else np.dtype(hint)


def _json_name(attribute: str) -> str:
    return attribute[:-1] if attribute.endswith("_") and keyword.iskeyword(attribute[:-1]) else attribute


def decode(cls: Any, value: Json, arrays: Bytes) -> Any:
    """Build a component. Its arrays are read-only, and the large ones are views of `arrays`."""
    return _decode(_layout(cls), value, arrays)


def _decode(layout: _Layout, value: Json, arrays: Bytes) -> Any:
    if isinstance(layout, _Struct):
        return layout.cls(**{
            attribute: _decode(field, value[name], arrays)
            for attribute, name, field in layout.fields
            if name in value  # an older robot lacks the fields that were added since
        })
    if isinstance(layout, _List):
        return tuple(_decode(layout.items, item, arrays) for item in value)
    if not isinstance(layout, np.dtype):
        return layout(value)  # which also reads "NaN", and integers too large for a JSON number
    if isinstance(value, dict):
        return arrays[value["offset"]:][:value["length"] * layout.itemsize].view(layout)
    if isinstance(value, str):
        return np.frombuffer(base64.b64decode(value), layout)
    array = np.array([(float if layout.kind == "f" else int)(item) for item in value], layout)
    array.flags.writeable = False
    return array


def encode(value: Component, arrays: bytearray) -> Json:
    """Return a component as JSON, appending the contents of its arrays to `arrays`."""
    cls: Any = type(value)
    return _encode(_layout(cls), value, arrays, value.__component__)


def _is_zero(value: Json) -> bool:
    """Say whether a scalar is its zero value. Negative zero is not, so that it keeps its sign."""
    return isinstance(value, (bool, int, float, str)) and repr(value) in ("False", "0", "0.0", "''")


def _encode(layout: _Layout, value: Any, arrays: bytearray, path: str) -> Json:
    if isinstance(layout, _Struct):
        fields = {
            name: _encode(field, getattr(value, attribute), arrays, f"{path}.{name}")
            for attribute, name, field in layout.fields
        }
        # A field that is left out is zero, and an older robot would refuse one that was added since.
        needed = getattr(layout.cls, "__needed__", ())  # even when zero, as a required field is
        return {name: field for name, field in fields.items() if name in needed or not _is_zero(field)}
    if isinstance(layout, _List):
        return [_encode(layout.items, item, arrays, path) for item in value]
    try:
        if isinstance(layout, np.dtype):
            return _encode_array(layout, value, arrays)
        if layout is float:
            if not math.isfinite(value):
                raise ValueError(f"{value} is not a finite number")
            return float(value)
        if layout is int:
            return operator.index(value)
        return bool(value) if isinstance(value, np.bool_) else value
    except (TypeError, ValueError) as error:
        raise ValueError(f"{path}: {error}") from None


def _encode_array(dtype: np.dtype[Any], value: Any, arrays: bytearray) -> Json:
    given = np.frombuffer(value, np.uint8) if isinstance(value, (bytes, bytearray)) else np.asarray(value)
    array = np.ascontiguousarray(given, dtype).reshape(-1)
    if dtype.kind != "f" and given.dtype != dtype and not np.array_equal(array, given.reshape(-1)):
        raise ValueError(f"these {given.dtype} numbers do not all fit in {dtype}")
    arrays.extend(bytes(-len(arrays) % 8))
    reference = {"kind": f"{dtype.kind}{dtype.itemsize * 8}", "length": array.size, "offset": len(arrays)}
    arrays.extend(array.data)
    return reference
