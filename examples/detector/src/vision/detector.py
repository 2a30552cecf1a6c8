"""An ONNX object detector, run by OpenCV. It knows nothing of cognet."""

from __future__ import annotations

import functools
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from layouts import LAYOUTS, Array, recognise
from model_file import Description, ModelError, describe

try:
    import cv2  # type: ignore
except ImportError as error:
    raise SystemExit(f"the detector needs OpenCV: install python3-opencv or opencv-python-headless ({error})")

MOST_MODEL_BYTES = 1 << 30
MOST_SIDE = 2048
PADDING = 114  # the grey that YOLO models are trained with


@dataclass(frozen=True)
class Found:
    """One thing. Its sides are fractions of the picture, from the top left."""

    label: str
    score: float
    left: float
    top: float
    right: float
    bottom: float


class Detector:
    def __init__(self, model: Path, labels: Path | None = None, layout: str = "auto", size: int = 640):
        """Load a model and try it once. Raises ModelError."""
        about = _describe(model)
        self.height, self.width = about.shape[2] or size, about.shape[3] or size
        self.labels = _read_labels(labels) if labels else about.labels
        try:
            self._net = cv2.dnn.readNetFromONNX(str(model))
            outputs = self._run(np.zeros((self.height, self.width, 3), np.uint8))
        except cv2.error as error:
            raise ModelError(
                f"model: OpenCV {cv2.__version__} cannot run {model}: export it with opset 12 "
                f"and a fixed size, or install a newer OpenCV ({' '.join(str(error).split())[-300:]})"
            ) from None
        shape = outputs[0].shape
        name = recognise(shape, self.width, self.height, len(self.labels)) if layout == "auto" else layout
        if len(outputs) != 1 or name is None or LAYOUTS[name].classes(shape) < 1:
            shapes = " and ".join("×".join(map(str, output.shape)) for output in outputs)
            wanted = "no layout known here" if layout == "auto" else f"not the layout {layout}"
            raise ModelError(
                f"layout: {model} gives {shapes}, which is {wanted}: use a detector with one output, "
                f"laid out as one of {', '.join(LAYOUTS)}, or add its own to layouts.py"
            )
        self._layout, classes = LAYOUTS[name], LAYOUTS[name].classes(shape)
        tells_classes = name != "yolov10"
        if self.labels and tells_classes and len(self.labels) != classes:
            raise ModelError(
                f"labels: {labels or model} names {len(self.labels)} classes, but {model} has {classes} "
                f"if it is laid out as {name}: give its own labels, or set layout"
            )

    def find(
        self, image: Array, min_score: float = 0, max_overlap: float = 0.45, most: int = 50,
    ) -> list[Found]:
        """Return what is in a BGR picture, the surest first. A min_score of 0 is what suits the layout."""
        picture, (left, top, width, height) = self._fit(image)
        corners, scores, classes = self._layout.read(self._run(picture)[0], self.width, self.height)
        sure = scores >= (min_score or self._layout.min_score)
        corners, scores, classes = corners[sure], scores[sure], classes[sure]
        sides = np.clip((corners - [left, top, left, top]) / [width, height, width, height], 0, 1)
        seen = (sides[:, 2:] > sides[:, :2]).all(axis=1) & np.isfinite(scores + classes)
        sides, scores, classes = sides[seen], scores[seen], classes[seen]
        return [
            Found(self._label(int(classes[i])), min(float(scores[i]), 1.0), *map(float, sides[i]))
            for i in _suppress(sides, scores, classes, max_overlap, most)
        ]

    def _fit(self, image: Array) -> tuple[Array, tuple[int, int, int, int]]:
        """Return the model's input, and the left, top, width and height of the picture in it."""
        if not self._layout.padded_rgb:
            stretched = cv2.resize(image, (self.width, self.height), interpolation=cv2.INTER_AREA)
            return stretched, (0, 0, self.width, self.height)
        scale = min(self.width / image.shape[1], self.height / image.shape[0])
        width, height = max(1, round(image.shape[1] * scale)), max(1, round(image.shape[0] * scale))
        left, top = (self.width - width) // 2, (self.height - height) // 2
        padded = np.full((self.height, self.width, 3), PADDING, np.uint8)
        padded[top:top + height, left:left + width] = cv2.resize(image, (width, height))[..., ::-1]
        return padded, (left, top, width, height)

    def _run(self, picture: Array) -> list[Array]:
        self._net.setInput(cv2.dnn.blobFromImage(picture, 1 / 255))
        return list(self._net.forward(self._net.getUnconnectedOutLayersNames()))

    def _label(self, number: int) -> str:
        return self.labels[number] if 0 <= number < len(self.labels) else f"class {number}"


def _suppress(sides: Array, scores: Array, classes: Array, max_overlap: float, most: int) -> list[int]:
    """Return the surest boxes that no surer one of their class overlaps too much."""
    areas = (sides[:, 2:] - sides[:, :2]).prod(axis=1)
    waiting = np.argsort(-scores, kind="stable")
    kept: list[int] = []
    while waiting.size > 0 and len(kept) < most:
        best, rest = waiting[0], waiting[1:]
        kept.append(int(best))
        extent = np.minimum(sides[best, 2:], sides[rest, 2:]) - np.maximum(sides[best, :2], sides[rest, :2])
        shared = np.maximum(extent, 0).prod(axis=1)
        overlap = shared / (areas[best] + areas[rest] - shared)
        waiting = rest[(overlap <= max_overlap) | (classes[rest] != classes[best])]
    return kept


def _describe(model: Path) -> Description:
    if not model.is_file():
        raise ModelError(f"model: there is no file {model.absolute()}: name an ONNX detector")
    try:
        if model.stat().st_size > MOST_MODEL_BYTES:
            raise ValueError("it is larger than 1 GiB")
        about = describe(model.read_bytes())
    except (OSError, ValueError) as error:
        raise ModelError(f"model: {model} is no ONNX detector, since {error}: export it as ONNX") from None
    shape = about.shape
    if len(shape) != 4 or shape[0] > 1 or shape[1] not in (0, 3) or max(shape) > MOST_SIDE:
        raise ModelError(
            f"model: {model} takes {'×'.join(map(str, shape))}: "
            f"export it for one picture of 1×3×height×width, up to {MOST_SIDE} a side"
        )
    return about


def _read_labels(path: Path) -> tuple[str, ...]:
    try:
        data = path.read_bytes()
        text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise ModelError(f"labels: {path.absolute()} cannot be read as UTF-8 text: {error}") from None
    labels = tuple(line.strip() for line in text.splitlines() if line.strip())
    if not labels:
        raise ModelError(f"labels: {path} is empty: write the name of one class on each line")
    return labels


def load(model: str, labels: str, layout: str, size: int) -> Detector:
    """Return the detector for some settings. It is loaded again only when they or its files change."""
    if not model:
        raise ModelError("model: none is named: set systems.detect.model to an ONNX file")
    files = [Path(name).expanduser() for name in (model, labels) if name]
    versions = tuple(file.stat().st_mtime_ns if file.is_file() else 0 for file in files)
    loaded = _load(files[0], files[1] if labels else None, layout, size, versions)
    if isinstance(loaded, str):
        raise ModelError(loaded)
    return loaded


@functools.lru_cache(maxsize=1)
def _load(model: Path, labels: Path | None, layout: str, size: int, _versions: object) -> Detector | str:
    try:
        return Detector(model, labels, layout, size)
    except ModelError as problem:
        return str(problem)
