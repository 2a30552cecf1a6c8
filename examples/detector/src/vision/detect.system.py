"""The system vision/detect: runs an ONNX object detector on each camera's newest frame."""

from __future__ import annotations

import sys
import time
from dataclasses import dataclass
from typing import Literal

from cognet import Tick, system
from components import vision

from detector import load
from model_file import ModelError

RETRY_SECONDS = 1.0

answered: set[str] = set()  # the cameras that have boxes in the world


@dataclass(frozen=True)
class Settings:
    model: str = ""  # The ONNX file, from the config's folder.
    labels: str = ""  # A text file with the name of one class on each line.
    layout: Literal["auto", "fastestdet", "yolov5", "yolov8", "yolov10"] = "auto"  # Of the model's output.
    size: int = 640  # The side of the picture for a model that takes any size. @min 32 @max 2048
    min_score: float = 0.0  # Less sure boxes are dropped; 0 is what suits the layout. @min 0 @max 1
    max_overlap: float = 0.45  # Of two boxes of one class that overlap more, one is dropped. @min 0 @max 1
    max_boxes: int = 50  # The most boxes for one frame. @min 1 @max 70


@system(
    reads=[vision.Frame], recalls=[vision.Detections], writes=[vision.Detections],
    timeout_ms=10000, settings=Settings,
)
def detect(tick: Tick, settings: Settings) -> None:
    frames = dict(tick.query(vision.Frame))
    for camera in sorted(answered - frames.keys()):
        tick.remove(camera, vision.Detections)  # nothing should act on what a dead camera last saw
    for camera, frame in frames.items():
        last = tick.recall(camera, vision.Detections)
        if last is None or last.frame != frame.sequence:
            tick.set(camera, vision.Detections(frame=frame.sequence, boxes=find(frame, settings)))
    answered.clear()
    answered.update(frames)


def find(frame: vision.Frame, settings: Settings) -> list[vision.Box]:
    image = frame.pixels.reshape(frame.height, frame.width, 3)
    try:
        detector = load(settings.model, settings.labels, settings.layout, settings.size)
    except ModelError as problem:
        # The run fails, since no boxes would mean that nothing is there. The pause spares the log.
        time.sleep(RETRY_SECONDS)
        sys.tracebacklimit = 0
        raise problem from None
    sys.tracebacklimit = 1000
    return [
        vision.Box(
            label=box.label, score=box.score, x=box.left + box.right - 1, y=box.top + box.bottom - 1,
            width=box.right - box.left, height=box.bottom - box.top,
        )
        for box in detector.find(image, settings.min_score, settings.max_overlap, settings.max_boxes)
    ]
