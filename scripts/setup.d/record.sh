# shellcheck shell=bash
# Recordings are read back with @mcap/core, and made on an emulated arm64.
need_debian qemu-user-static
need_npm internal/recorder/interop
