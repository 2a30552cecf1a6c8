#!/usr/bin/env bash
# Lints and type-checks the SDKs, and the systems written with them against
# freshly generated components. It runs the Rust SDK's own tests too.
set -euo pipefail
cd "$(dirname "$0")/../.."
. scripts/lib.sh
root=$PWD tools=$PWD/sdk/typescript/node_modules/.bin

tracked '*.py' | xargs /usr/bin/python3 -m flake8 --config sdk/python/setup.cfg
tracked '*.ts' 'sdk/*.mjs' | xargs "$tools/oxlint" --deny-warnings
"$tools/tsc" -p sdk/typescript

# The SDK is written for Python 3.8, and the file that refuses an older one must be readable by those too.
/usr/bin/python3 - <<'PYTHON'
import ast, pathlib
for file in pathlib.Path("sdk/python/cognet").glob("*.py"):
    ast.parse(file.read_text(), file, feature_version=(3, 4) if file.name == "__init__.py" else (3, 8))
PYTHON
test "$(grep -c __future__ sdk/python/cognet/__init__.py)" = 0

project=$(mktemp -d)
trap 'rm -r "$project"' EXIT
cp -r examples/polyglot/{src,types,tsconfig.json} "$project"
cp -r internal/coordinator/workers/testdata/types "$project"
cp -r internal/coordinator/workers/testdata/probe bench/workers/*.py "$project/src"
cp -r examples/detector/src/vision "$project/src/detector"
"$(scripts/test-program)" prepare "$project"
"$tools/tsc" -p "$project" --typeRoots sdk/typescript/node_modules/@types --types node --skipLibCheck
# The dot in a system file's name makes it no module, so each is checked as a script.
for system in "$project"/src/*.py "$project"/src/*/*.py sdk/python/cognet bench/arm/ros; do
	MYPYPATH=$project/generated/python /usr/bin/python3 -m mypy --strict --cache-dir "$root/.cache/mypy" "$system"
done

# Clippy also holds the SDK to the oldest Rust that its Cargo.toml names.
export CARGO_TARGET_DIR=$root/.cache/cargo
tracked 'sdk/*.rs' '*.system.rs' | xargs rustfmt --check --edition 2021
cargo clippy --quiet --locked --manifest-path sdk/rust/cognet/Cargo.toml --all-targets -- -D warnings
cargo test --quiet --locked --manifest-path sdk/rust/cognet/Cargo.toml
cp -r internal/coordinator/workers/testdata/ranges "$project/src"
cd "$project"
{
	printf '[package]\nname = "systems"\nversion = "1.0.0"\nedition = "2021"\n[workspace]\n[dependencies]\n'
	printf '%s = { path = "generated/rust/%s" }\n' cognet cognet components components
	for system in src/*/*.system.rs; do
		printf '[[bin]]\nname = "%s"\npath = "%s"\n' "${system//[\/.]/-}" "$system"
	done
} >Cargo.toml
rustfmt --check --edition 2021 generated/rust/components/lib.rs
CARGO_TARGET_DIR=$project/target cargo clippy --quiet --workspace -- -D warnings
