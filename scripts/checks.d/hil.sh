#!/usr/bin/env bash
# Runs the scenarios as a user does, and a quick soak of each stock robot and kit.
set -euo pipefail
cd "$(dirname "$0")/../.."

cognet=$(scripts/test-program)

"$cognet" hil run --strict --junit .cache/hil/junit.xml hil/scenarios/*.yaml
for config in hil/scenarios/robots/{rover,slow,arm,feetech,arduino}.yaml configs/{arduino,jetson}.yaml; do
	"$cognet" hil soak "$config" --seeds 40 --out .cache/hil
done
for config in configs/kits/*.yaml configs/patrol.yaml hil/scenarios/robots/{unattended,avoid-{rover,mecanum,car}}.yaml; do
	"$cognet" hil soak "$config" --seeds 20 --out .cache/hil
done
