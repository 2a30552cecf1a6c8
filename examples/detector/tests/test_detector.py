"""The detector, on tiny models that OpenCV really loads."""

from __future__ import annotations

import random
import tempfile
import unittest
from pathlib import Path

import numpy as np

import tiny_models
from detector import Detector, Found, load
from layouts import recognise
from model_file import ModelError, describe

RED = np.full((50, 100, 3), (0, 0, 255), np.uint8)  # in a 64×64 input it is 64×32, from row 16


def rounded(found: list[Found]) -> list[tuple[object, ...]]:
    return [(f.label, *(round(n, 2) for n in (f.score, f.left, f.top, f.right, f.bottom))) for f in found]


class DetectorTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def file(self, data: bytes, name: str = "model.onnx") -> Path:
        (self.folder / name).write_bytes(data)
        return self.folder / name

    def test_fastestdet_finds_the_red_cell_and_takes_the_models_own_labels(self) -> None:
        image = np.full((120, 160, 3), (255, 0, 0), np.uint8)
        image[30:60, 120:] = (0, 0, 255)
        found = Detector(self.file(tiny_models.red_cells())).find(image)
        self.assertEqual(rounded(found), [("<red's>", 1.0, 0.75, 0.25, 1.0, 0.5)])

    def test_each_yolo_layout_gives_the_same_boxes(self) -> None:
        # The first is surer by the input's mean red, 0.72.
        # The second overlaps it, and so does the third, which is of another class.
        boxes = np.zeros((12, 7))
        boxes[:5] = [
            [16, 32, 16, 16, 1, 0.1, 0], [17, 32, 16, 16, 1, 0.5, 0], [16, 32, 16, 16, 1, 0, 0.6],
            [48, 32, 8, 8, 1, 0.2, 0], [48, 4, 8, 8, 1, 0.9, 0],  # too unsure, and in the padding
        ]
        final = np.column_stack([
            boxes[:, :2] - boxes[:, 2:4] / 2, boxes[:, :2] + boxes[:, 2:4] / 2,
            boxes[:, 5:].max(axis=1), boxes[:, 5:].argmax(axis=1),
        ])
        labels = self.file("\ufeffcat\r\nhot dog \r\n\r\n".encode(), "labels.txt")
        for name, model in {
            "yolov5": tiny_models.fixed(boxes[None], (0, 0, 5)),
            "yolov8": tiny_models.fixed(np.delete(boxes, 4, axis=1).T[None], (0, 4, 0)),
            "yolov10": tiny_models.fixed(final[None], (0, 0, 4)),
        }.items():
            with self.subTest(name):
                want = [("cat", 0.82, 0.12, 0.25, 0.38, 0.75), ("hot dog", 0.6, 0.12, 0.25, 0.38, 0.75)]
                self.assertEqual(rounded(Detector(self.file(model), labels).find(RED)), want)
                unnamed = Detector(self.file(model)).find(RED, most=1)
                self.assertEqual([found.label for found in unnamed], ["class 0"])

    def test_the_shapes_of_well_known_exports_are_told_apart(self) -> None:
        for shape, side, want in [
            ((1, 85, 22, 22), 352, "fastestdet"),
            ((1, 25200, 85), 640, "yolov5"), ((1, 25200, 6), 640, "yolov5"),
            ((1, 84, 8400), 640, "yolov8"), ((1, 5, 2100), 320, "yolov8"), ((1, 300, 6), 640, "yolov10"),
            ((1, 8400, 85), 640, None), ((1, 1000), 224, None), ((1, 21, 512, 512), 512, None),
        ]:
            self.assertEqual(recognise(shape, side, side, 0), want, shape)

    def test_what_is_not_a_number_is_no_box(self) -> None:
        rows = np.tile([8, 20, 30, 30, 0.9, 0], (1, 3, 1))
        rows[0, 0, 0], rows[0, 1, 4], rows[0, 2, 5] = np.nan, np.nan, np.inf
        self.assertEqual(Detector(self.file(tiny_models.fixed(rows))).find(RED), [])

    def test_each_problem_names_its_setting_and_its_cause(self) -> None:
        red = tiny_models.red_cells()
        good, three = str(self.file(red, "good.onnx")), str(self.file(b"a\nb\nc\n", "three.txt"))
        cases: list[tuple[str | bytes, str, str, str]] = [
            ("", "", "auto", "model: none is named"),
            (str(self.folder / "absent.onnx"), "", "auto", "model: there is no file .*absent.onnx"),
            (b"<!DOCTYPE html>", "", "auto", "model: .* is no ONNX detector"),
            (red[:len(red) // 2], "", "auto", "model: .* is cut short"),
            (red.replace(b"Conv", b"Nope"), "", "auto", "model: OpenCV .* cannot run"),
            (tiny_models.fixed(np.zeros((1, 4)), takes=(1, 64, 64, 3)), "", "auto", "takes 1×64×64×3"),
            (tiny_models.fixed(np.zeros((1, 10))), "", "auto", "layout: .* gives 1×10, which is no layout"),
            (good, "", "yolov8", "layout: .* gives 1×7×4×4, which is not the layout yolov8"),
            (good, three, "auto", "labels: .*three.txt names 3 classes, but .* has 2"),
            (good, "absent.txt", "auto", "labels: .*absent.txt cannot be read"),
        ]
        for model, labels, layout, want in cases:
            with self.subTest(want), self.assertRaisesRegex(ModelError, want):
                path = model if isinstance(model, str) else str(self.file(model, f"{hash(model)}.onnx"))
                load(path, labels, layout, 640)

    def test_a_model_is_loaded_once_and_as_soon_as_it_is_there(self) -> None:
        path = str(self.folder / "model.onnx")
        self.assertRaises(ModelError, load, path, "", "auto", 640)
        self.file(tiny_models.red_cells())
        self.assertIs(load(path, "", "auto", 640), load(path, "", "auto", 640))

    def test_a_model_of_any_size_is_described_so(self) -> None:
        model = tiny_models.fixed(np.zeros((1, 4)), takes=("batch", 3, "height", "width"))
        self.assertEqual(describe(model).shape, (0, 3, 0, 0))

    def test_damaged_files_are_only_ever_refused(self) -> None:
        chance = random.Random(1)
        model = tiny_models.linear(np.zeros((1, 3)), np.zeros(1), 1, (1, 1), names="{0: 'a'}")
        refused = 0
        for _ in range(2000):
            damaged = bytearray(model)
            for _ in range(3):
                damaged[chance.randrange(len(damaged))] = chance.randrange(256)
            try:
                describe(bytes(damaged))
            except ValueError:
                refused += 1
        self.assertGreater(refused, 100)
