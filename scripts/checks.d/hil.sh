#!/usr/bin/env bash
# Runs the scenarios as a user does, and a quick soak of each stock robot.
set -euo pipefail
cd "$(dirname "$0")/../.."

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
go build -o "$work/cognet" ./cmd/cognet

"$work/cognet" hil run --strict --junit .cache/hil/junit.xml hil/scenarios/*.yaml
for config in hil/scenarios/robots/{rover,slow,arm,feetech}.yaml configs/{arduino,jetson}.yaml; do
	"$work/cognet" hil soak "$config" --seeds 40 --out .cache/hil
done
