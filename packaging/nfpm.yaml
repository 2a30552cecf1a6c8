# scripts/release sets the variables, and runs nfpm from the top of the repository.
name: ${NAME}
arch: ${ARCH}
version: ${VERSION}
version_schema: none
section: misc
priority: optional
maintainer: The cognet authors
homepage: https://github.com/cognet-robot/cognet
license: Apache-2.0
description: |-
  robot middleware between sensors, motors and MQTT
  cognet runs a robot that is described in one YAML file, on real buses or on
  emulated ones, and records all that it does.
depends: [passwd, "${DEPENDS}"]
recommends: ["${RECOMMENDS}"]
provides: ["${PROVIDES}"]
conflicts: ["${OTHER}"]
replaces: ["${OTHER}"]
deb:
  fields: {Built-For-System: "${SYSTEM}"}
contents:
  - {src: "${TREE}/", dst: /usr, type: tree, expand: true}
scripts:
  postinstall: packaging/files/postinst
  preremove: packaging/files/prerm
