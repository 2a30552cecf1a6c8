package buses

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"periph.io/x/conn/v3/i2c"
	"periph.io/x/conn/v3/i2c/i2ctest"

	"github.com/cognet-robot/cognet/drivers"
)

// fakeBoard has plain files where the kernel would have an I2C bus, a PWM chip
// whose channel 0 is exported, and two CAN interfaces that are down.
func fakeBoard(t *testing.T) *board {
	root := t.TempDir()
	for name, text := range map[string]string{
		"dev/i2c-1": "", "pwm/pwmchip2/export": "", "pwm/pwmchip2/npwm": "2\n",
		"pwm/pwmchip2/pwm0/period": "0\n", "pwm/pwmchip2/pwm0/duty_cycle": "0\n", "pwm/pwmchip2/pwm0/enable": "0\n",
		"net/can0/type": "280\n", "net/can0/ifindex": "4\n", "net/can0/flags": "0x80\n",
		"net/can1/type": "280\n", "net/can1/ifindex": "5\n", "net/eth0/type": "1\n",
	} {
		path := filepath.Join(root, name)
		succeed(t, os.MkdirAll(filepath.Dir(path), 0o700))
		succeed(t, os.WriteFile(path, []byte(text), 0o600))
	}
	succeed(t, os.Symlink("../../1f00098000.pwm", root+"/pwm/pwmchip2/device"))
	return &board{dev: root + "/dev", class: root, openI2C: func(int) (i2c.BusCloser, error) { return &i2ctest.Playback{}, nil }}
}

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func claim(bus drivers.BusKind, name string, address uint16) drivers.Claim {
	return drivers.Claim{Bus: bus, Name: name, Address: address}
}

func TestWhatIsReservedIsBusyUnderEveryNameUntilItIsReleased(t *testing.T) {
	for _, c := range []struct{ first, same, neighbour drivers.Claim }{
		{claim(drivers.OnI2C, "1", 0x40), claim(drivers.OnI2C, "/dev/i2c-1", 0x40), claim(drivers.OnI2C, "1", 0x41)},
		{claim(drivers.OnPWM, "2", 0), claim(drivers.OnPWM, "1f00098000.pwm", 0), claim(drivers.OnPWM, "pwmchip2", 1)},
		{claim(drivers.OnCAN, "can0", 3), claim(drivers.OnCAN, "can0", 3), claim(drivers.OnCAN, "can0", 4)},
		{claim(drivers.OnCAN, "can0", 0), claim(drivers.OnCAN, "can0", 0), claim(drivers.OnCAN, "can1", 0)},
	} {
		b := fakeBoard(t)
		release, err := b.Reserve([]drivers.Claim{c.first, c.same, claim(drivers.OnSerial, "/dev/absent", 0)})
		succeed(t, err)
		_, err = b.Reserve([]drivers.Claim{c.neighbour, c.same})
		if _, busy := errors.AsType[*BusyError](err); !busy {
			t.Fatalf("%v beside %v gave %v", c.same, c.first, err)
		}
		wantError(t, err, fmt.Sprintf("in use by buses.test (pid %d)", os.Getpid()))
		releaseNeighbour, err := b.Reserve([]drivers.Claim{c.neighbour}) // the refusal kept nothing
		succeed(t, err)
		release()
		release, err = b.Reserve([]drivers.Claim{c.same})
		succeed(t, err)
		release()
		releaseNeighbour()
	}
}

func TestAWrongBusListsThosePresent(t *testing.T) {
	b := fakeBoard(t)
	for want, c := range map[string]drivers.Claim{
		"i2c-7 does not exist":                         claim(drivers.OnI2C, "7", 0x40),
		"PWM chips present: pwmchip2 (1f00098000.pwm)": claim(drivers.OnPWM, "0", 0),
		"no channel 2: choose one from 0 to 1":         claim(drivers.OnPWM, "2", 2),
		"CAN interfaces present: can0, can1)":          claim(drivers.OnCAN, "eth0", 1),
	} {
		_, err := b.Reserve([]drivers.Claim{c})
		wantError(t, err, want)
	}
}
