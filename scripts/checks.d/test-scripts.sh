#!/usr/bin/env bash
# Checks the scripts that run the tests, on a small repository of two modules: no
# test is left out or run twice, and no failure is lost.
set -Eeuo pipefail
top=$(realpath "$(dirname "$0")/../..")
work=$(mktemp -d) said=''
trap 'rm -rf "$work"' EXIT
trap 'echo "$0:$LINENO: failed: $BASH_COMMAND"; echo "last output: $said"' ERR
# shellcheck source=scripts/lib.sh
. "$top/scripts/lib.sh"

cd "$work"
git init -q
mkdir -p scripts/checks.d mixed plain nested
cp "$top"/scripts/{lib.sh,test,test-go,fuzz} scripts
touch scripts/checks.d/slow.sh
printf 'mixed/*_test.go\n!mixed/pure_test.go\n' >scripts/real-time-tests.txt
printf 'module outer\n\ngo 1.26\n' >go.mod
printf 'module nested\n\ngo 1.26\n' >nested/go.mod

# write_test FILE NAME writes a test that says it ran, and fails if BROKEN is its folder and name.
write_test() {
	gofmt >"$1" <<-EOF
		package p
		import ("os"; "testing")
		func $2(t *testing.T) { if os.Getenv("BROKEN") == "${1%/*}.$2" { t.Fail() }; t.Log("ran ${1%/*}.$2") }
	EOF
}
write_test mixed/clock_test.go TestClock
write_test mixed/pure_test.go TestPure
write_test plain/same_name_test.go TestClock
write_test plain/longer_name_test.go TestClockFace
write_test nested/nested_test.go TestNested

exits 0 '' scripts/test-go -v
test "$(grep -oE 'ran .*|need real time' <<<"$said" | paste -sd,)" = 'ran mixed.TestPure,ran plain.TestClockFace,need real time,ran mixed.TestClock,ran plain.TestClock'
exits 0 'Left out.*slow.*quick run passed' scripts/test --quick
for broken in mixed.TestPure mixed.TestClock nested.TestNested; do
	exits 1 "FAILED: tests.*FAIL: ${broken#*.}" env BROKEN=$broken scripts/test --quick
done
exits 2 'two passes' scripts/test-go -run=Pure
echo 'moved/*_test.go' >>scripts/real-time-tests.txt
exits 1 'no file matches moved' scripts/test-go

cat >nested/fuzz_test.go <<'END'
package p
import "testing"
func FuzzSound(f *testing.F) { f.Add(1); f.Fuzz(func(*testing.T, int) {}) }
func FuzzBroken(f *testing.F) { f.Add(1); f.Fuzz(func(t *testing.T, n int) { if n != 1 { t.Fail() } }) }
END
printf '//go:build other\n\npackage p\nfunc FuzzHidden(f *testing.F) {}\n' >plain/hidden_test.go
exits 0 'ok    nested FuzzSound' scripts/fuzz --time 3s Sound
exits 1 'FAILED: nested FuzzBroken.FAILED: plain FuzzHidden' scripts/fuzz 'Broken|Hidden'
exits 2 'no fuzz target matches' scripts/fuzz Absent
