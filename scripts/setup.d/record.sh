# shellcheck shell=bash
# Recordings are read back with @mcap/core, and made on an emulated arm64.
need_debian qemu-user-static
npm ci --prefix internal/recorder/interop --no-audit --no-fund
