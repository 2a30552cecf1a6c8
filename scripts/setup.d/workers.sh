# shellcheck shell=bash
# The SDKs run against a real hub, and generated code goes through each language's compiler.
need_debian python3-numpy python3-websockets mypy flake8
if ! { cargo clippy --version && rustfmt --version; } &>/dev/null; then
	if command -v rustup >/dev/null; then
		rustup component add clippy rustfmt
	else
		need_debian rustc cargo rust-clippy rustfmt
	fi
fi
need_npm sdk/typescript
need_npm examples/polyglot
