// Accuracy scores the attitude filter on recordings from BROAD, the Berlin
// Robust Orientation Estimation Assessment Dataset, beside VQF's scores:
//
//	go run ./internal/project/accuracy FOLDER
//
// It exits 1 if a recording that VQF was scored on is missing, or its error is
// over 1.05 times VQF's.
// docs/attitude.md describes the files and the measure.
package main

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cognet-robot/cognet/internal/logic/fusion"
	"github.com/cognet-robot/cognet/internal/recorder/imucsv"
	"github.com/cognet-robot/cognet/types/body"
)

const allowed = 1.05

// errs is the RMS error in degrees: inclination with 6 axes, and total with 9.
type errs struct{ six, nine float64 }

// vqf was measured on the same files with VQF 2.1.1, its authors' C++, at its defaults.
var vqf = map[string]errs{
	"05_undisturbed_slow_rotation_with_breaks_B": {0.35, 0.98},
	"16_undisturbed_fast_translation_B":          {0.54, 0.74},
	"29_disturbed_stationary_magnet_B":           {1.06, 2.38},
}

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: accuracy FOLDER, which holds broad_*.csv.gz")
		os.Exit(2)
	}
	if err := run(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(folder string) error {
	files, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	fmt.Println("| Trial | 6 axes | VQF | Ratio | 9 axes | VQF | Ratio |\n|---|---|---|---|---|---|---|")
	var missed error
	var sum errs
	var trials []string
	for _, file := range files {
		trial, ok := strings.CutSuffix(strings.TrimPrefix(file.Name(), "broad_"), ".csv.gz")
		if !ok {
			continue
		}
		ours, err := score(filepath.Join(folder, file.Name()))
		if err != nil {
			return fmt.Errorf("%s: %w", file.Name(), err)
		}
		sum, trials = errs{sum.six + ours.six, sum.nine + ours.nine}, append(trials, trial)
		base, known := vqf[trial]
		printRow(trial, ours, base)
		if met := ours.six <= allowed*base.six && ours.nine <= allowed*base.nine; known && !met {
			missed = errors.Join(missed, fmt.Errorf("%s: the error is over %v times VQF's", trial, allowed))
		}
	}
	if n := float64(len(trials)); n > 0 {
		printRow(fmt.Sprintf("Mean of %v", n), errs{sum.six / n, sum.nine / n}, errs{})
	}
	for _, trial := range slices.Sorted(maps.Keys(vqf)) {
		if !slices.Contains(trials, trial) {
			missed = errors.Join(missed, fmt.Errorf("%s has no broad_%s.csv.gz: docs/attitude.md says how to make it", folder, trial))
		}
	}
	return missed
}

func printRow(name string, ours, base errs) {
	cells := func(ours, base float64) string {
		if base == 0 {
			return fmt.Sprintf("%.2f° | |", ours)
		}
		return fmt.Sprintf("%.2f° | %.2f° | %.2f", ours, base, ours/base)
	}
	fmt.Printf("| %s | %s | %s |\n", name, cells(ours.six, base.six), cells(ours.nine, base.nine))
}

func score(path string) (errs, error) {
	file, err := os.Open(path)
	if err != nil {
		return errs{}, errors.Unwrap(err)
	}
	defer file.Close()
	rows, err := imucsv.NewReader(file)
	if err != nil {
		return errs{}, err
	}
	var six, nine fusion.Filter
	var squares errs
	var n float64
	for {
		row, err := rows.Read()
		if errors.Is(err, io.EOF) {
			return errs{math.Sqrt(squares.six / n), math.Sqrt(squares.nine / n)}, nil
		} else if err != nil {
			return errs{}, err
		}
		nine.Update(row.IMU, fusion.Unknown)
		row.MagFresh = false
		six.Update(row.IMU, fusion.Unknown)
		if !row.Moving || math.IsNaN(row.Truth.W) {
			continue
		}
		inclination, _ := angles(six.Attitude().Orientation, row.Truth)
		_, total := angles(nine.Attitude().Orientation, row.Truth)
		squares.six += inclination * inclination
		squares.nine += total * total
		n++
	}
}

// angles is BROAD's measure, in degrees, from the w and z of q × conj(truth).
func angles(q, truth body.Quaternion) (inclination, total float64) {
	length := math.Hypot(math.Hypot(truth.W, truth.X), math.Hypot(truth.Y, truth.Z))
	w := (q.W*truth.W + q.X*truth.X + q.Y*truth.Y + q.Z*truth.Z) / length
	z := (q.Z*truth.W - q.W*truth.Z + q.Y*truth.X - q.X*truth.Y) / length
	degrees := func(cosine float64) float64 { return 2 * math.Acos(min(1, cosine)) * 180 / math.Pi }
	return degrees(math.Hypot(w, z)), degrees(math.Abs(w))
}
