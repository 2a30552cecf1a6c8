package playback

import (
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/internal/recorder/wire"
)

// heldUp is a capture from a busy machine. Its Poll began 5 ms late, and it
// stood still for 30 ms after its request. The reply took 3 ms, in two pieces.
const heldUp = `{"op":"connect"}
{"op":"open","bus":"serial","name":"a"}
{"op":"write","poll_ns":5000000,"time_ns":5000000,"bus":"serial","name":"a","sent":"01"}
{"op":"read","time_ns":35000000,"timeout_ns":20000000,"took_ns":1000000,"bus":"serial","name":"a","got":"02"}
{"op":"read","time_ns":36000000,"timeout_ns":19000000,"took_ns":2000000,"bus":"serial","name":"a","got":"03"}
{"op":"disconnect","time_ns":1000000000}`

// asker waits for a reply of two bytes, for a time from its request.
type asker struct {
	env      drivers.Env
	patience time.Duration
	port     drivers.Port
	polledAt time.Duration
	reply    []byte
}

func (a *asker) Open() (err error) {
	a.port, err = a.env.Buses.Serial("a", 0)
	return err
}

func (a *asker) Poll() (time.Duration, error) {
	a.polledAt = a.env.Clock.Now()
	_, err := a.port.Write([]byte{1})
	var piece [2]byte
	for n := 1; n > 0 && len(a.reply) < 2 && err == nil; {
		_ = a.port.SetReadTimeout(max(a.polledAt+a.patience-a.env.Clock.Now(), 0))
		n, err = a.port.Read(piece[:])
		a.reply = append(a.reply, piece[:n]...)
	}
	return 0, err
}

func (*asker) Close() error { return nil }

func TestAMachineThatWasHeldUpIsNotTakenForASlowDevice(t *testing.T) {
	for patience, want := range map[time.Duration]string{20 * time.Millisecond: "\x02\x03", 2 * time.Millisecond: "\x02", 0: ""} {
		var entries []*wire.Entry
		for line := range strings.Lines(heldUp) {
			e, err := wire.Decode([]byte(line))
			if err != nil {
				t.Fatal(err)
			}
			entries = append(entries, e)
		}
		script, err := NewScript(entries)
		if err != nil {
			t.Fatal(err)
		}
		clock := new(handClock)
		p := NewPlayer(script, clock)
		driver := &asker{env: drivers.Env{Clock: clock, Buses: p.Buses(nil)}, patience: patience}
		device := p.Device(driver)
		if err = device.Open(); err == nil {
			_, err = device.Poll()
		}
		if err != nil || string(driver.reply) != want || driver.polledAt != 5*time.Millisecond {
			t.Errorf("a driver that waits %v was polled at %v and got % x, %v", patience, driver.polledAt, driver.reply, err)
		}
	}
}
