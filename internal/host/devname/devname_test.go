package devname

import "testing"

func TestEverySpellingOfABusHasOneName(t *testing.T) {
	for _, name := range []string{"1", "01", "I2C1", "i2c1", "i2c-1", "I2C-1", "/dev/i2c-1"} {
		if got := Bus(name); got != "/dev/i2c-1" {
			t.Errorf("%s is %s", name, got)
		}
	}
	for _, name := range []string{"", "-1", "+1", "i2c", "i2c--1", "/dev/1", "one", "1.0", "12345"} {
		if number, err := I2C(name); err == nil {
			t.Errorf("%q is taken for bus %d", name, number)
		}
	}
}

func FuzzBus(f *testing.F) {
	f.Add("I2C-07")
	f.Fuzz(func(t *testing.T, name string) {
		number, err := I2C(name)
		if again, errAgain := I2C(Bus(name)); again != number || (err == nil) != (errAgain == nil) {
			t.Fatalf("%q is bus %d (%v), but %q is %d (%v)", name, number, err, Bus(name), again, errAgain)
		}
	})
}
