"""The six Feetech servos of an SO-101, on one serial port."""

import math
import struct
import threading
from collections.abc import Sequence

import rospy  # type: ignore[import]
import serial  # type: ignore[import]
from sensor_msgs.msg import JointState  # type: ignore[import]

NAMES = ["shoulder_pan", "shoulder_lift", "elbow_flex", "wrist_flex", "wrist_roll", "gripper"]
IDS = range(1, len(NAMES) + 1)
SYNC_READ, SYNC_WRITE = 0x82, 0x83
TORQUE, GOAL, POSITION = 40, 42, 56
STATE_SIZE = 4
REPLY_SIZE = STATE_SIZE + 6
MIDDLE = 2048
PER_RADIAN = 4096 / (2 * math.pi)


class Servos:
    """Any thread may call it."""

    def __init__(self, port: str) -> None:
        self._port = serial.Serial(port, 1_000_000, timeout=0.05)
        self._lock = threading.Lock()

    def set_torque(self, on: bool) -> None:
        with self._lock:
            self._send(SYNC_WRITE, bytes([TORQUE, 1]) + b"".join(bytes([i, on]) for i in IDS))

    def write_goals(self, radians: Sequence[float]) -> None:
        goals = [struct.pack("<BH", i, round(r * PER_RADIAN) + MIDDLE) for i, r in zip(IDS, radians)]
        with self._lock:
            self._send(SYNC_WRITE, bytes([GOAL, 2]) + b"".join(goals))

    def read_state(self) -> "JointState | None":
        """Returns None if a reply is missing or corrupt."""
        with self._lock:
            self._port.reset_input_buffer()
            self._send(SYNC_READ, bytes([POSITION, STATE_SIZE, *IDS]))
            replies = self._port.read(REPLY_SIZE * len(IDS))
        if len(replies) < REPLY_SIZE * len(IDS):
            return None
        state = JointState(name=NAMES)
        state.header.stamp = rospy.Time.now()
        for start in range(0, len(replies), REPLY_SIZE):
            if sum(replies[start + 2:start + REPLY_SIZE]) & 0xFF != 0xFF:
                return None
            position, speed = struct.unpack_from("<HH", replies, start + 5)
            state.position.append((position - MIDDLE) / PER_RADIAN)
            state.velocity.append((0x8000 - speed if speed & 0x8000 else speed) / PER_RADIAN)
        return state

    def publish_states(self, topic: str, hertz: float) -> None:
        """Returns when the node is shut down."""
        states = rospy.Publisher(topic, JointState, queue_size=1)
        rate = rospy.Rate(hertz)
        try:
            while not rospy.is_shutdown():
                state = self.read_state()
                if state is not None:
                    states.publish(state)
                rate.sleep()
        except rospy.ROSException:
            if not rospy.is_shutdown():
                raise

    def _send(self, instruction: int, params: bytes) -> None:
        body = bytes([0xFE, len(params) + 2, instruction]) + params
        self._port.write(b"\xff\xff" + body + bytes([~sum(body) & 0xFF]))
