// Package project holds the checks on the repository as a whole: which package
// may import which, the exported API, and that what a release made still works.
package project
