# scripts/release sets the variables, and runs nfpm from the top of the repository.
name: cognet-ros2
arch: ${ARCH}
version: ${VERSION}
version_schema: none
section: misc
priority: optional
maintainer: The cognet authors
homepage: https://github.com/cognet-robot/cognet
license: Apache-2.0
description: |-
  bridge between a cognet robot and ROS 2
  It publishes the sensors of a robot on this machine or another, and can take
  /cmd_vel. Its service is off until it is enabled, since DDS has no password.
depends: [libacl1, libc6 (>= 2.35), libgcc-s1, libssl3, libstdc++6 (>= 12)]
suggests: [cognet]
contents:
  - {src: "${TREE}/", dst: /usr, type: tree, expand: true}
scripts:
  postinstall: packaging/files/ros2/postinst
  preremove: packaging/files/ros2/prerm
