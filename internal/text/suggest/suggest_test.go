package suggest

import "testing"

func TestClosestFindsTyposAndNothingElse(t *testing.T) {
	known := []string{"wheel_radius", "track", "port", "x", "y"}
	for word, want := range map[string]string{
		"wheelRadius": "wheel_radius", "WHEEL-RADIUS": "wheel_radius", "trakc": "track", "prot": "port",
		"X": "x", "z": "", "camera": "", "": "",
	} {
		if got := Closest(word, known); got != want {
			t.Errorf("Closest(%q) = %q, want %q", word, got, want)
		}
	}
	if got := Hint("prt", known); got != `; did you mean "port"?` {
		t.Errorf("Hint = %q", got)
	}
}
