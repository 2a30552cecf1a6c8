// Package detector is a Python worker that runs an ONNX object detector on each
// camera. The only Go here is its test. README.md says how to run it.
package detector
