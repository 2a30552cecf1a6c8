"""Does whatever the mode of its input says."""

import contextlib
import math
import os
import time

import numpy as np
from numpy.typing import NDArray

from cognet import Tick, system
from components import body, drive, power, probe

kept: "list[NDArray[np.uint8]]" = []


@system(
    has_all=[probe.In], include_resources=[power.Battery], streams=[body.Pose], recalls=[probe.Out],
    writes=[probe.Out], timeout_ms=60_000,
)
def run(tick: Tick) -> None:
    [(entity, given)] = tick.query(probe.In)
    note = ""
    if given.mode == "context":
        battery, last = tick.get("world", power.Battery), tick.recall(entity, probe.Out)
        assert battery and last
        poses = ",".join(f"{pose.x:g}" for _, pose in tick.stream(body.Pose))
        fresh = tick.age(entity, probe.In) < 1 < tick.age("nobody", probe.In)
        note = f"{battery.voltage:g} {poses} {tick.lost(body.Pose)} {last.data.text} {int(fresh)}"
    elif given.mode == "keep":
        kept.append(given.data.raw)
        note = " ".join(f"{array[-1]}{'w' if array.flags.writeable else ''}" for array in kept)
    elif given.mode == "token":
        note = os.environ.get("COGNET_TOKEN", "")
    elif given.mode == "raise":
        raise ValueError("on purpose")
    elif given.mode == "undeclared":
        with contextlib.suppress(Exception):
            tick.get("self", drive.Twist)
    elif given.mode == "nan":
        tick.set(entity, probe.Out(data=probe.Data(points=[probe.Point(x=math.nan)])))
    elif given.mode == "overflow":
        tick.set(entity, probe.Out(data=probe.Data(raw=np.array([300]))))
    elif given.mode == "hang":
        time.sleep(1000)
    elif given.mode == "exit":
        os._exit(3)
    tick.set(entity, probe.Out(note=note, data=given.data))
    if given.mode == "remove":
        tick.remove(entity, probe.Out)
