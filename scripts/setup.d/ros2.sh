# shellcheck shell=bash
# The ROS 2 bridge is built on Cyclone DDS, and tested against Fast DDS and Foxglove's codec.
need_debian cppcheck cyclonedds-dev cyclonedds-tools g++ iproute2 libfastcdr-dev libfastrtps-dev
need_npm internal/ros2/interop
