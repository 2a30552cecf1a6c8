# shellcheck shell=bash
# The bridge is tested against Mosquitto, and the example flow in Node-RED.
need_debian mosquitto mosquitto-clients
need_npm examples/node-red --omit=optional
