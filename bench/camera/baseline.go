package main

import (
	_ "embed"
	"fmt"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

//go:embed opencv/read.cpp
var loopSource string

func buildLoop(dir string) (string, error) {
	program := filepath.Join(dir, "read")
	compile := exec.Command("sh", "-c", `g++ -O2 -x c++ - -o "$0" $(pkg-config --cflags opencv4) -lopencv_core -lopencv_videoio`, program)
	compile.Stdin = strings.NewReader(loopSource)
	if out, err := compile.CombinedOutput(); err != nil {
		return "", fmt.Errorf("compiling the OpenCV baseline: %w: %s", err, out)
	}
	return program, nil
}

// runLoop returns the CPU seconds that the OpenCV loop takes for the frames.
func runLoop(program, source string) (float64, error) {
	loop := exec.Command(program, source, strconv.Itoa(warmUp), strconv.Itoa(frames))
	var complaints strings.Builder
	loop.Stderr = &complaints
	out, err := loop.Output()
	if err != nil {
		return 0, fmt.Errorf("the OpenCV baseline: %w: %s", err, &complaints)
	}
	return strconv.ParseFloat(strings.TrimSpace(string(out)), 64)
}
