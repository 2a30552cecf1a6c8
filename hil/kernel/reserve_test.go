//go:build guest

package kernel

import (
	"bufio"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/internal/board/buses"
)

// holdVariable makes this program the other process of a test. Its value is a claim's bus, name and address.
const holdVariable = "COGNET_HOLD"

func board() drivers.Env { return drivers.Env{Buses: buses.New()} }

func take(claim string) (release func(), err error) {
	var c drivers.Claim
	if _, err := fmt.Sscan(claim, &c.Bus, &c.Name, &c.Address); err != nil {
		return nil, err
	}
	if c.Bus != drivers.OnPin {
		return board().Reserve([]drivers.Claim{c})
	}
	pin, err := board().Output(c.Name, false)
	return func() { pin.Close() }, err
}

func holdUntilKilled(claim string) {
	release, err := take(claim)
	if err != nil {
		log.Fatal(err)
	}
	defer release()
	fmt.Println("held")
	time.Sleep(time.Hour)
}

// heldByAnother returns once another process has taken a claim.
func heldByAnother(t *testing.T, claim string) (pid int, kill func()) {
	t.Helper()
	other := exec.Command("kernel.test")
	other.Env, other.Stderr = append(os.Environ(), holdVariable+"="+claim), os.Stderr
	said, err := other.StdoutPipe()
	must(t, err)
	must(t, other.Start())
	kill = func() { _, _ = other.Process.Kill(), other.Wait() }
	t.Cleanup(kill)
	if !bufio.NewScanner(said).Scan() {
		t.Fatalf("the other process could not take %s", claim)
	}
	return other.Process.Pid, kill
}

func TestWhatAnotherProcessDrivesIsBusyUntilItIsKilled(t *testing.T) {
	connectIMU(t)
	connectGPIOCard(t)
	addCAN(t)
	for claim, neighbour := range map[string]string{
		"i2c 0 0x40": "i2c 0 0x41", "can can0 3": "can can0 4", "pwm 0 2": "pwm 0 3", "pin OUT0 0": "pin OUT1 0",
	} {
		pid, kill := heldByAnother(t, claim)
		heldByAnother(t, neighbour)
		_, err := take(claim)
		busy, ok := errors.AsType[*buses.BusyError](err)
		if !ok || len(busy.Holders) != 1 || !strings.Contains(err.Error(), fmt.Sprintf("(pid %d)", pid)) {
			t.Fatalf("%s is held by pid %d, and gave %v", claim, pid, err)
		}
		t.Log(err)
		kill()
		release, err := take(claim)
		must(t, err)
		release()
	}
}
