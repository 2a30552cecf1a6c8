package main

import "testing"

// BenchmarkChain is the first row alone, for profiling.
func BenchmarkChain(b *testing.B) {
	w, verify, err := newChain()
	if err != nil {
		b.Fatal(err)
	}
	step := stepper(w)
	for b.Loop() {
		step()
	}
	if err := verify(); err != nil {
		b.Fatal(err)
	}
}

// BenchmarkChannels is its baseline.
func BenchmarkChannels(b *testing.B) {
	pass, stop := channels()
	defer stop()
	for b.Loop() {
		pass()
	}
}
