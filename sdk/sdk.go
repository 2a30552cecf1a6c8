// Package sdk carries the Python, TypeScript and Rust SDKs inside the cognet binary,
// so that a system in those languages needs no package of ours installed.
package sdk

import "embed"

// Files holds what a system imports. cognet prepare copies it into a project.
// It is for cognet's own use.
//
//go:embed python/cognet/*.py typescript/cognet/*.ts rust/cognet/Cargo.toml rust/cognet/src/*.rs
var Files embed.FS

// NodeRuntime holds the program that loads a TypeScript system and attaches it
// to a robot. It is for cognet's own use.
//
//go:embed typescript/runtime/*.ts typescript/runtime/*.mjs
var NodeRuntime embed.FS
