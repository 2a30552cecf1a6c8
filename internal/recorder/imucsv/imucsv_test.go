package imucsv

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/types/body"
)

const (
	head  = "t,gx,gy,gz,ax,ay,az\n"
	rows  = "5,0.1,0.2,-0.3,1,2,9.5\n5.25,0,0,0,0,0,9\n"
	clean = head + rows
)

func readAll(text string) (samples []body.IMU, err error) {
	r, err := NewReader(strings.NewReader(text))
	for err == nil {
		var row Row
		if row, err = r.Read(); err == nil {
			samples = append(samples, row.IMU)
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return samples, err
}

func zipped(text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return b.String()
}

func TestEverySavedFormGivesTheSameSamples(t *testing.T) {
	want := []body.IMU{
		{Gyro: body.Vec3{X: 0.1, Y: 0.2, Z: -0.3}, Accel: body.Vec3{X: 1, Y: 2, Z: 9.5}},
		{Accel: body.Vec3{Z: 9}, Time: 250 * time.Millisecond},
	}
	for name, text := range map[string]string{
		"clean":            clean,
		"gzip":             zipped(clean),
		"Windows":          "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"German":           strings.NewReplacer(",", ";", ".", ",").Replace(clean),
		"tabs":             strings.ReplaceAll(clean, ",", "\t"),
		"aligned":          strings.ReplaceAll(clean, ",", "   "),
		"capitals, spaces": strings.ToUpper(strings.ReplaceAll(clean, ",", " , ")),
		"title and blanks": "Run 3, in the yard\n\n" + head + ",,,,,,\n# still\n" + rows + "\n",
		"NumPy":            "# " + clean,
		"repeated header":  head + clean,
		"trailing commas":  head + strings.ReplaceAll(rows, "\n", ",\n"),
		"units and order":  "note,az (m/s²),ay,ax,gz,gy,gx,Time [ms]\n\"a, b\",\"9.5\",2,1,-0.3,0.2,0.1,5000\n,9,0,0,0,0,0,5250",
	} {
		if got, err := readAll(text); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestMissingReadings(t *testing.T) {
	got, err := readAll("t,gx,gy,gz,ax,ay,az,mx,my,mz\n0,0,0,0,0,0,9,1,2,3\n1,,0,0,0,0,9,,,\n")
	if err != nil || !got[0].MagFresh || got[1].MagFresh || got[1].Mag != got[0].Mag || !math.IsNaN(got[1].Gyro.X) {
		t.Fatalf("got %+v, %v", got, err)
	}
}

func TestBadFilesAreExplained(t *testing.T) {
	for text, want := range map[string]string{
		"":                                    "no header line",
		rows:                                  "no header line",
		"gx,gy,gz,ax,ay,az\n":                 "# rate: 100 Hz",
		"PK\x03\x04":                          "unpack it",
		"t,gx,gy,ax,ay,az\n":                  "line 1: no column is named gz",
		"t,gx,gy,gz,ax,ay,az,mx\n":            "no column is named my",
		"t,gx,gx,gy,gz,ax,ay,az\n":            "two columns are gx",
		"t,gx (rpm),gy,gz,ax,ay,az\n":         `the unit of "gx (rpm)" is unknown`,
		clean + "6,0,0\n":                     "line 4: 3 values under a header of 7",
		clean + "6,0,0,0,0,0,9,81\n":          "line 4: 8 values",
		clean + "6,0,x,0,0,0,9\n":             `line 4: gy is "x"`,
		clean + "\"1,234\",0,0,0,0,0,9\n":     "do not group thousands",
		clean + "#REF!,0,0,0,0,0,9\n":         `line 4: t is "#REF!"`,
		clean + "4,0,0,0,0,0,9\n":             "line 4: t goes back",
		clean + ",0,0,0,0,0,9\n":              "give every row its time",
		clean + strings.Repeat("1", 1<<17):    "line 4 is longer than 64 KiB",
		zipped(clean)[:len(zipped(clean))-12]: "cut short",
	} {
		if _, err := readAll(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzReader(f *testing.F) {
	f.Add(clean)
	f.Add(zipped(clean))
	f.Add(logOf(turn(45)[80:140], "rtcTime,stamp.sec,stamp.nsec,aX,aY,aZ,gyro_rad[0],gY,gZ,mX,mY,mZ", "{clock},{sec,nsec},{mg},{deg/s},{uT}"))
	f.Add("x\n\"t\";gx;gy;gz;ax;ay;az (g)\n0,5;;0;0;0;0;1\n")
	f.Fuzz(func(t *testing.T, text string) {
		samples, _ := readAll(text)
		for i := 1; i < len(samples); i++ {
			if samples[i].Time < samples[i-1].Time {
				t.Fatalf("time goes back at row %d", i)
			}
		}
	})
}
