"""Reads the leader arm at a steady rate, and publishes its state."""

import rospy  # type: ignore[import]

from servos import Servos


def main() -> None:
    rospy.init_node("leader")
    servos = Servos(rospy.get_param("~port", "/dev/ttyACM1"))
    servos.set_torque(False)
    servos.publish_states("leader/joint_states", rospy.get_param("~rate", 50))


if __name__ == "__main__":
    main()
