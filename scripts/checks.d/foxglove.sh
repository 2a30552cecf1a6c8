#!/usr/bin/env bash
# Lints the script that drives the rover with Foxglove's own client.
set -euo pipefail
cd "$(dirname "$0")/../../internal/coordinator"

dashboard/node_modules/.bin/oxlint --deny-warnings foxglove/interop/drive.mjs
