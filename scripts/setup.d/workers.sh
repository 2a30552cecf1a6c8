# shellcheck shell=bash
# The SDKs run against a real hub, and generated code goes through each language's compiler.
need_debian python3-numpy python3-websockets mypy flake8
command -v rustc >/dev/null || need_debian rustc
need_npm sdk/typescript
need_npm examples/polyglot
