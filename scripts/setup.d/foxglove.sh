# shellcheck shell=bash
# The live connection is tested with Foxglove's own client.
need_npm internal/coordinator/foxglove/interop
