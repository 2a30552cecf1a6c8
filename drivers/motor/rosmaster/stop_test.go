package rosmaster

import (
	"testing"
	"time"

	"github.com/cognet-robot/cognet/hil/emulate"
	emulator "github.com/cognet-robot/cognet/internal/catalog/emulators/rosmaster"
)

func isMotion(request []byte) bool { return len(request) > 3 && request[3] == funcMotion }

func TestTheFirstBrakeWorksWhereverAFrameWasCutShort(t *testing.T) {
	for _, whole := range []string{"fffc0a12012c01000000004a", "fffc11"} {
		for n := range len(whole)/2 + 1 {
			r := moving(t, emulator.Options{})
			r.Board.Receive(r.clock.Now(), unhex(whole)[:n])
			brakes := 0
			r.loses = func(request []byte) bool {
				if isMotion(request) {
					brakes++
				}
				return isMotion(request) && brakes > 1
			}
			if err := r.stop(); err != nil || r.driven() {
				t.Fatalf("after %d bytes of %s: %v, driven: %v", n, whole, err, r.driven())
			}
		}
	}
}

func TestABrakeSurvivesTheQuestionThatFollowsIt(t *testing.T) {
	for phase := range 10 {
		r := moving(t, emulator.Options{})
		r.clock.Sleep(time.Duration(phase) * ms / 10)
		if r.must(r.drive(ms)); r.drivenAfter(10 * ms) {
			t.Fatalf("the brake was lost at phase %d", phase)
		}
	}
}

func TestAStopEndsPowerThatAnotherProgramLeftOn(t *testing.T) {
	r := newRig(t, emulator.Options{ReportsOff: true})
	r.Board.Receive(r.clock.Now(), unhex(loadVectors(t)["pwm"].Steps[0].Request))
	if r.wait(0); !r.driven() {
		t.Fatal("it does not move")
	}
	if r.must(r.stop()); r.driven() {
		t.Fatal("it is still driven")
	}
}

func TestAStopThatCannotBeConfirmedSaysWhy(t *testing.T) {
	for want, fault := range map[string]func(*rig){
		"no reply":   func(r *rig) { r.loses = func([]byte) bool { return true } }, // its reports still come
		"still turn": func(r *rig) { r.loses = isMotion },
	} {
		r := moving(t, emulator.Options{})
		fault(r)
		r.wantError(r.stop(), "Rosmaster", want)
	}
}

func TestAStopIsNotConfirmedByABoardThatIsJammedAndDeaf(t *testing.T) {
	r := moving(t, emulator.Options{})
	for _, shaft := range r.shafts {
		shaft.Stall(true)
	}
	r.loses = func([]byte) bool { return true }
	r.wantError(r.stop(), "no reply")
}

func TestABoardThatAFlatBatteryHaltedCountsAsStoppedAndSaysWhatToDo(t *testing.T) {
	r := moving(t, emulator.Options{})
	r.SetSupply(9.25)
	r.wantError(r.drive(3*time.Second, 300, 300, 300, 300), "no report", "battery")
	r.must(r.stop()) // though it goes on giving its last speed
	r.SetSupply(12)
	r.wantError(r.open(), "halted at 9.2 V", "RESET")
}

func TestALowBatteryAloneConfirmsNoStop(t *testing.T) {
	r := moving(t, emulator.Options{})
	r.SetSupply(9.25)
	r.loses = isMotion
	r.wantError(r.stop(), "still turn")
}

func TestABoardThatCannotHearOrIsHeardLateIsNotRead(t *testing.T) {
	faults := []func(*rig){func(r *rig) { r.loses = func([]byte) bool { return true } }}
	for delay := 100 * ms; delay < 600*ms; delay += 13 * ms {
		faults = append(faults, func(r *rig) { r.line.SetFaults(emulate.LineFaults{Delay: delay}) })
	}
	for i, fault := range faults {
		r := moving(t, emulator.Options{})
		fault(r)
		for reads := range 60 {
			if err := r.drive(ms); err == nil && reads > replyLasts {
				t.Fatalf("fault %d: read %d worked", i, reads)
			}
		}
	}
}

func TestAMotionSentDuringARebootDoesNotOutlastAStop(t *testing.T) {
	r := moving(t, emulator.Options{})
	r.line.Reset()
	r.must(r.board.move(x3, motion{300}))
	r.wantError(r.stop(), "to start")
	if r.drivenAfter(3 * time.Second) {
		t.Fatal("it drove off once it had started")
	}
}
