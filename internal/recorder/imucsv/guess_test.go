package imucsv

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const plain, plain9 = "t,gx,gy,gz,ax,ay,az", "t,gx,gy,gz,ax,ay,az,mx,my,mz"

func TestUnitsThatCannotBeRightAreCorrectedOrWarnedOf(t *testing.T) {
	for name, c := range map[string]struct {
		rate        float64
		header, row string
		right       bool // the rows come out in SI
		warning     string
	}{
		"SI":                        {30, plain, "{s},{rad/s},{m/s2}", true, ""},
		"a true fast spin":          {600, plain9, "{s},{rad/s},{m/s2},{uT}", true, ""},
		"one with no compass":       {600, plain, "{s},{rad/s},{m/s2}", true, "taken to be in rad/s, yet it spins"},
		"millis":                    {30, plain, "{ms},{rad/s},{m/s2}", true, `100 Hz: name its unit, as in "t (ms)"`},
		"micros":                    {30, plain, "{wrapping us},{rad/s},{m/s2}", true, `"t (us)"`},
		"degrees":                   {30, plain, "{s},{deg/s},{m/s2}", true, "taken to be in deg/s"},
		"many degrees":              {300, plain, "{s},{deg/s},{m/s2}", true, "taken to be in deg/s"},
		"few degrees and a compass": {3, plain9, "{s},{deg/s},{m/s2},{uT}", true, "taken to be in deg/s"},
		"few degrees and g":         {3, plain, "{ms},{deg/s},{g}", true, "taken to be in deg/s"},
		"few degrees alone":         {3, plain, "{s},{deg/s},{m/s2}", false, "far noisier"},
		"degrees in raw counts":     {30 * 131, plain, "{s},{deg/s},{m/s2}", false, "if it is in raw counts"},
		"g":                         {30, plain, "{s},{rad/s},{g}", true, `"ax (g)"`},
		"mg":                        {30, plain, "{s},{rad/s},{mg}", true, `"ax (mg)"`},
		"counts":                    {30, plain, "{s},{rad/s},{counts}", false, "raw counts"},
		"no gravity":                {30, plain, "{s},{rad/s},{linear}", false, "with gravity in it"},
		"false g":                   {30, "t,gx,gy,gz" + xyz("a* (g)", "xyz"), "{s},{rad/s},{m/s2}", false, "reads about 96.2 m/s²"},
		"false rad/s":               {30, "t" + xyz("g* (rad/s)", "xyz") + ",ax,ay,az", "{s},{deg/s},{m/s2}", false, "whether it is in deg/s"},
		"false deg/s":               {120, "t" + xyz("g* (deg/s)", "xyz") + ",ax,ay,az,mx,my,mz", "{s},{rad/s},{m/s2},{uT}", false, "turns far less"},
		"false ms":                  {30, "t (ms),gx,gy,gz,ax,ay,az", "{s},{rad/s},{m/s2}", false, "check the unit of t"},
	} {
		t.Run(name, func(t *testing.T) {
			want := turn(c.rate)
			r, err := NewReader(strings.NewReader(logOf(want, c.header, c.row)))
			if err != nil {
				t.Fatal(err)
			}
			if !c.right {
				want = nil
			}
			if got := expectMoments(t, r, want, c.header == plain9); !strings.Contains(got, c.warning) || c.warning == "" && got != "" {
				t.Errorf("warned %q, want %q", got, c.warning)
			}
		})
	}
}

func TestAStuckMagnetometerDoesNotChangeTheGyrosUnit(t *testing.T) {
	want := turn(120)
	for i := range want {
		want[i].mag = want[0].mag
	}
	r, err := NewReader(strings.NewReader(logOf(want, plain9, "{s},{rad/s},{m/s2},{uT}")))
	if err != nil {
		t.Fatal(err)
	}
	if got := expectMoments(t, r, want, true); !strings.Contains(got, "calibrate the magnetometer") {
		t.Error(got)
	}
}

func TestAGuessedUnitHoldsBeyondTheRowsThatShowedIt(t *testing.T) {
	got, err := readAll("# rate: 100 Hz\ngx,gy,gz,ax,ay,az\n" + strings.Repeat("0,0,90,0,0,1\n", samplesAhead+1))
	if err != nil || math.Abs(got[samplesAhead].Gyro.Z-math.Pi/2) > 1e-9 || got[samplesAhead].Accel.Z != gravity {
		t.Fatal(err, got[len(got)-1:])
	}
}

func TestSensorsThatTakeTurnsKeepTheirLastReading(t *testing.T) {
	got, err := readAll(head + "0,1,2,3,,,\n0.01,,,,0,0,9\n0.02,4,5,6,,,\n")
	if err != nil || got[1].Gyro.X != 1 || got[2].Gyro.X != 4 || got[2].Accel.Z != 9 {
		t.Fatal(got, err)
	}
}

func TestALastLineThatPowerLossCutShortIsLeftOut(t *testing.T) {
	r, err := NewReader(strings.NewReader(clean + "5.5,0,0"))
	if err != nil {
		t.Fatal(err)
	}
	if got := expectMoments(t, r, nil, false); !strings.Contains(got, "the last line, 4, is cut short") {
		t.Error(got)
	}
}

func TestSeveralFilesAreMergedByTime(t *testing.T) {
	open := func(files ...string) (*Reader, error) {
		folder := t.TempDir()
		for i, text := range files {
			files[i] = filepath.Join(folder, string(rune('a'+i))+".csv")
			if err := os.WriteFile(files[i], []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		return Open(t.Context(), files...)
	}
	const gyro = "t,gx,gy,gz\n0,0,0,1\n0.1,0,0,2\n0.2,0,0,3\n0.3,0,0,4\n0.8,0,0,5\n"
	r, err := open("t,ax,ay,az,mx,my,mz\n0.05,0,0,9,0,20,-40\n0.25,0,0,10,0,20,-40\n", gyro)
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	for i, want := range []string{"9 fresh", "9 fresh", "9", "10 fresh", "NaN"} {
		row, err := r.Read()
		if got := fmt.Sprint(row.Accel.Z, map[bool]string{true: " fresh"}[row.MagFresh]); err != nil || got != want {
			t.Errorf("row %d: %s, %v; want %s", i, got, err, want)
		}
	}
	for want, files := range map[string][]string{
		"give their folder":             {gyro},
		"a.csv and b.csv both have gx":  {gyro, gyro},
		"b.csv: no header line":         {gyro, "notes"},
		`b.csv: the unit of "ax (lsb)"`: {gyro, "t,ax (lsb),ay,az\n"},
	} {
		if _, err := open(files...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
