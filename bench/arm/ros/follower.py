"""Sends each state of the leader to the follower arm, and publishes the follower's own at a steady rate."""

import rospy  # type: ignore[import]
from sensor_msgs.msg import JointState  # type: ignore[import]

from servos import Servos


def main() -> None:
    rospy.init_node("follower")
    servos = Servos(rospy.get_param("~port", "/dev/ttyACM0"))
    servos.set_torque(True)

    def follow(state: JointState) -> None:
        servos.write_goals(state.position)

    rospy.Subscriber("leader/joint_states", JointState, follow, queue_size=1, tcp_nodelay=True)
    servos.publish_states("follower/joint_states", rospy.get_param("~rate", 50))


if __name__ == "__main__":
    main()
