// Reads the leader arm at a steady rate, and publishes its state.
#include <ros/ros.h>

#include "servos.h"

int main(int argc, char** argv) {
  ros::init(argc, argv, "leader");
  ros::NodeHandle node, settings("~");
  Servos servos(settings.param<std::string>("port", "/dev/ttyACM1"));
  servos.setTorque(false);
  ros::Publisher states = node.advertise<sensor_msgs::JointState>("leader/joint_states", 1);
  for (ros::Rate rate(settings.param("rate", 50.0)); ros::ok(); rate.sleep()) {
    sensor_msgs::JointState state;
    if (servos.readState(state)) states.publish(state);
  }
}
