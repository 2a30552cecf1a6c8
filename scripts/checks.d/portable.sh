#!/usr/bin/env bash
# Checks that the pure packages compute the same bits on amd64, arm64 and armv7.
set -euo pipefail
cd "$(dirname "$0")/../.."
export CGO_ENABLED=0

# Prints each place where the arm64 code of the given packages fuses a multiply and an add.
fused() {
	local assembly
	assembly=$(GOARCH=arm64 go build -gcflags=-S "$@" 2>&1) || {
		GOARCH=arm64 go build "$@"
		return 1
	}
	sed -nE 's/.*\((.*\.go:[0-9]+)\)\s+FN?M(ADD|SUB)[DS]\s.*/\1/p' <<<"$assembly" | sort -u
}

if [[ -z $(fused ./portable/testdata/fused) ]]; then
	echo "the check no longer recognises a fused multiply-add in the compiler's listing" >&2
	exit 1
fi

pure=(./portable/... ./engine/... ./behavior/... ./types/... ./systems/... ./internal/logic/fusion ./internal/logic/geometry ./internal/logic/smooth)
places=$(fused "${pure[@]}")
if [[ -n $places ]]; then
	printf 'arm64 fuses a multiply and an add here; write the product as float64(a*b):\n%s\n' "$places" >&2
	exit 1
fi

if grep -rnE --include='*.go' --exclude='*_test.go' \
	'\bmath\.(A?(Sin|Cos|Tan|sin|cos|tan)h?|Sincos|Atan2|Exp(2|m1)?|Log(2|10|1p)?|Pow|Hypot|Cbrt|Erfc?|Gamma)\b' \
	engine behavior types systems internal/logic/fusion internal/logic/geometry internal/logic/smooth >&2; then
	echo "these functions differ between CPUs; use package portable" >&2
	exit 1
fi

GOARCH=arm64 go test -vet=off -exec qemu-aarch64-static -run SameOnEveryCPU ./portable/... ./systems/... ./internal/logic/fusion
GOARCH=arm GOARM=7 go test -vet=off -exec qemu-arm-static -run SameOnEveryCPU ./portable/... ./systems/... ./internal/logic/fusion
