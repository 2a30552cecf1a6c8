// Sends each state of the leader to the follower arm, and publishes the follower's own at a steady rate.
#include <ros/ros.h>

#include "servos.h"

int main(int argc, char** argv) {
  ros::init(argc, argv, "follower");
  ros::NodeHandle node, settings("~");
  Servos servos(settings.param<std::string>("port", "/dev/ttyACM0"));
  servos.setTorque(true);
  ros::Publisher states = node.advertise<sensor_msgs::JointState>("follower/joint_states", 1);
  ros::Subscriber leader = node.subscribe<sensor_msgs::JointState>(
      "leader/joint_states", 1, [&](const sensor_msgs::JointState::ConstPtr& state) { servos.writeGoals(state->position); },
      nullptr, ros::TransportHints().tcpNoDelay());
  const ros::Duration period(1 / settings.param("rate", 50.0));
  ros::Timer poll = node.createTimer(period, [&](const ros::TimerEvent&) {
    sensor_msgs::JointState state;
    if (servos.readState(state)) states.publish(state);
  });
  ros::spin();
}
