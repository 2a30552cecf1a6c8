package turn_test

import (
	"math"
	"math/cmplx"
	"slices"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/hil/emulate"
	emulatedrplidar "github.com/cognet-robot/cognet/internal/catalog/emulators/rplidar"
	"github.com/cognet-robot/cognet/internal/scenery/plane"
	"github.com/cognet-robot/cognet/types/device"
	ranging "github.com/cognet-robot/cognet/types/range"
)

func (b *bench) wantRoom() {
	b.t.Helper()
	scans := b.working().run(4 * time.Second) // in which the LD19's clock wraps
	if turns := int(4 * b.head.Speed / 360); len(scans) < turns || b.health.State != device.OK {
		b.t.Fatalf("%d scans came of %d turns, and the health is %+v", len(scans), turns, b.health)
	}
	for _, scan := range scans {
		for i, want := range map[int]float64{0: 3, 90: 2, 180: 1.5, 270: 1, 315: math.Sqrt2} {
			if got := scan.Ranges[i]; !(math.Abs(got-want) < 0.04) {
				b.t.Fatalf("ranges[%d] is %v, want %v", i, got, want)
			}
		}
		if i := slices.IndexFunc(scan.Ranges, func(r float64) bool { return !(r < 4) }); i >= 0 {
			b.t.Fatalf("ranges[%d] is %v in a closed room", i, scan.Ranges[i])
		}
	}
}

func TestEveryTurnShowsALopsidedRoom(t *testing.T) {
	eachModel(t, "", (*bench).wantRoom)
	eachModel(t, "upside_down: true", func(b *bench) {
		b.head.UpsideDown = true
		b.wantRoom()
	})
}

func TestAThinPostInTheOpenIsInEveryScanAndTheRestIsNoReturn(t *testing.T) {
	eachModel(t, "", func(b *bench) {
		for _, degrees := range []int{0, 3, 117, 356} {
			post := cmplx.Rect(2, float64(degrees)*math.Pi/180)
			b.scene.Walls = []plane.Wall{{From: post, To: post * 1.1}} // seen end on
			b.working().run(400 * time.Millisecond)
			for _, scan := range b.run(time.Second) {
				if nearest := slices.Min(scan.Ranges); !(math.Abs(nearest-2) < 0.02) {
					b.t.Fatalf("the post at %d° reads as %v", degrees, nearest)
				}
				for i, r := range scan.Ranges {
					if math.Abs(math.Remainder(float64(i-degrees), 360)) > 2 && !math.IsInf(r, 1) {
						b.t.Fatalf("with a post at %d°, ranges[%d] is %v", degrees, i, r)
					}
				}
			}
		}
	})
}

func TestTheTimesUndoTheSkewOfASpinningRobot(t *testing.T) {
	spinning := func(b *bench) {
		const rate = 2 // rad/s, so that 10 ms is over a degree
		b.yaw = func(now time.Duration) float64 { return rate * now.Seconds() }
		b.scene.Walls = []plane.Wall{{From: 2, To: 2.01}}
		seen := 0
		for _, scan := range b.working().run(4 * time.Second) {
			for i, r := range scan.Ranges {
				bearing := float64(i)*scan.AngleStep + b.yaw(scan.Time+time.Duration(i)*scan.TimeStep)
				if off := math.Remainder(bearing, 2*math.Pi) * 180 / math.Pi; r < 3 {
					if seen++; math.Abs(off) > 2.7 {
						b.t.Fatalf("ranges[%d] puts the post %.1f° from where it is", i, off)
					}
				}
			}
		}
		if seen < 15 {
			b.t.Errorf("the post was seen %d times", seen)
		}
	}
	eachModel(t, "", spinning)
	eachModel(t, "upside_down: true", func(b *bench) {
		b.head.UpsideDown = true
		spinning(b)
	})
}

func TestABadLineHidesNothing(t *testing.T) {
	eachModel(t, "", func(b *bench) {
		all := []emulate.LineFaults{{Drop: 0.005}, {Noise: 0.005}, {Drop: 0.1, Noise: 0.1}, {Split: 3 * time.Millisecond}, {Echo: true}}
		if b.model == "LD19" { // the others have no checksum that could show every flipped bit
			all = append(all, emulate.LineFaults{Corrupt: 0.1}, emulate.LineFaults{Corrupt: 0.5})
		}
		for _, faults := range all {
			b.working().line.SetFaults(faults)
			scans := b.run(3 * time.Second)
			if b.wantNothingHidden(scans); len(scans) == 0 {
				b.t.Logf("no scan with %+v", faults)
			}
			if faults.Drop == 0.1 && b.health.State == device.OK || faults.Drop == 0.005 && len(scans) == 0 {
				b.t.Errorf("with %+v, %d scans came and the health is %+v", faults, len(scans), b.health)
			}
			b.line.SetFaults(emulate.LineFaults{})
		}
	})
}

func TestTurnsWithFlippedBitsAreNotPassedOn(t *testing.T) {
	for _, model := range []string{"A1", "C1"} {
		b := newBench(t, model, "").working()
		b.line.SetFaults(emulate.LineFaults{Corrupt: 0.5})
		if scans := b.until(time.Second, device.Lost, "damaged"); len(scans) > 1 {
			t.Errorf("%s: %d scans came", model, len(scans))
		}
	}
}

func TestALidarThatFailsGivesNoScanSaysWhyAndComesBack(t *testing.T) {
	drive := func(share float64) func(*bench, bool) {
		return func(b *bench, on bool) {
			if b.head.Drive = 1; on {
				b.head.Drive = share
			}
		}
	}
	line := func(faults emulate.LineFaults) func(*bench, bool) {
		return func(b *bench, on bool) {
			if b.line.SetFaults(emulate.LineFaults{}); on {
				b.line.SetFaults(faults)
			}
		}
	}
	for name, fault := range map[string]struct {
		set           func(b *bench, on bool)
		ld19, rplidar string
	}{
		"slow":   {drive(0.3), "less than 4 times", "less than 4 times"},
		"stuck":  {drive(0), "stuck", "motor is not turning"},
		"frozen": {func(b *bench, on bool) { b.device.Freeze(on) }, "same packet", "stand still"},
		"silent": {line(emulate.LineFaults{Silent: true}), "sends nothing", "does not answer"},
		"late":   {line(emulate.LineFaults{Delay: 230 * time.Millisecond}), "comes late", "as late"},
	} {
		t.Run(name, func(t *testing.T) {
			eachModel(t, "", func(b *bench) {
				fault.set(b.working(), true)
				b.wantNothingHidden(b.until(2*time.Second, device.Lost, ""))
				if scans := b.run(200 * time.Millisecond); len(scans) > 0 {
					b.t.Fatalf("%d scans came", len(scans))
				}
				why := fault.rplidar
				if b.model == "LD19" {
					why = fault.ld19
				}
				scans := append(b.run(3*time.Second), b.until(5*time.Second, device.Lost, why)...)
				if _, present := engine.Get[ranging.Scan](b.world, "lidar"); present || len(scans) > 0 {
					b.t.Fatalf("%d scans came, or the old one has stayed", len(scans))
				}
				fault.set(b, false)
				b.until(8*time.Second, device.OK, "")
			})
		})
	}
}

func TestALidarComesBackFromAResetAndAReplug(t *testing.T) {
	eachModel(t, "", func(b *bench) {
		b.working().line.Reset()
		b.until(time.Second, device.Lost, "")
		b.wantNothingHidden(b.until(5*time.Second, device.OK, ""))
		b.line.Unplug()
		b.until(100*time.Millisecond, device.Lost, "cable")
		b.run(time.Second)
		b.must(b.line.Replug())
		b.wantRoom()
	})
}

func TestABacklogIsNotPassedOffAsFresh(t *testing.T) {
	eachModel(t, "", func(b *bench) {
		b.working().stall = 450 * time.Millisecond
		b.run(400 * time.Millisecond)
		b.scene.Walls = append(slices.Clone(room), plane.Wall{From: -0.5 - 1i, To: -0.5 + 1i}, plane.Wall{From: 0.5 - 1i, To: 0.5 + 1i})
		b.wantNothingHidden(b.run(time.Second))
		b.working()
	})
}

func TestAShortHoldUpLosesNoLidarAndShowsNothingOld(t *testing.T) {
	const pause, every = 280 * time.Millisecond, 530 * time.Millisecond
	for name, holdUp := range map[string]func(*bench){
		"of the driver": func(b *bench) { b.stall = pause },
		"of the port":   func(b *bench) { b.dammed = b.clock.Now() + pause },
	} {
		t.Run(name, func(t *testing.T) {
			eachModel(t, "", func(b *bench) {
				// The walls recede at 1 m/s, so that a distance tells when it was measured.
				b.head.Scene = func(float64, float64) float64 { return 1 + b.head.Time().Seconds() }
				b.working()
				for i := range 8 * time.Second / tick {
					if i*tick%every == 0 {
						holdUp(b)
					}
					for _, scan := range b.run(tick) {
						measured := time.Duration((scan.Ranges[0] - 1) * float64(time.Second))
						if (scan.Time-measured).Abs() > 45*time.Millisecond || b.clock.Now()-measured > 150*time.Millisecond {
							b.t.Fatalf("a scan of %v came at %v, dated %v", measured, b.clock.Now(), scan.Time)
						}
					}
					if b.health.State == device.Lost {
						b.t.Fatalf("at %v: %s", b.clock.Now(), b.health.Error)
					}
				}
			})
		})
	}
}

func TestAnLD19ThatRestartsAsItsClockWrapsIsFoundAgain(t *testing.T) {
	// Its first packet is stamped 300 ms after it gets power, which here seems to follow the last one.
	b := newBench(t, "LD19", "").working()
	b.run(3290*time.Millisecond - b.clock.Now())
	b.line.Reset()
	b.until(time.Second, device.Lost, "")
	b.wantNothingHidden(b.until(2*time.Second, device.OK, ""))
}

func TestASilenceOfAWholeTurnJoinsNoTwoTurns(t *testing.T) {
	b := newBench(t, "LD19", "").working()
	b.run(50 * time.Millisecond)
	b.line.SetFaults(emulate.LineFaults{Silent: true})
	b.run(100 * time.Millisecond)
	b.line.SetFaults(emulate.LineFaults{})
	for _, scan := range b.run(time.Second) {
		if turn := -360 * scan.TimeStep; turn > 110*time.Millisecond {
			t.Errorf("a scan spans %v", turn)
		}
	}
}

func TestAnRPLIDARThatReportsAFaultIsRestarted(t *testing.T) {
	b := newBench(t, "A1", "")
	b.device.(*emulatedrplidar.Lidar).Fault = 0x8002
	b.until(time.Second, device.Lost, "fault 0x8002")
	b.working()
}

func TestEachProbeFindsItsOwnLidarAtItsOwnRate(t *testing.T) {
	for model, want := range map[string]string{"LD19": "ld19 230400", "A1": "rplidar 115200", "C1": "rplidar 460800"} {
		b := newBench(t, model, "")
		b.line.Unplug() // which keeps the bench's own driver away
		env := drivers.Env{Clock: b.clock, Buses: emulate.Board{Lines: map[string]*emulate.Line{"p": emulate.NewLine(b.clock, b.device, 1)}}}
		if got := probeAll(t, env); !slices.Equal(got, []string{want}) {
			t.Errorf("%s is found as %q", model, got)
		}
	}
}
