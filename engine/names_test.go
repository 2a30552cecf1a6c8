package engine

import "testing"

func TestAUsersShortNameWinsOverAStockOneAddedLater(t *testing.T) {
	defer func(before []string) { addedSinceFirstRelease = before }(addedSinceFirstRelease)
	addedSinceFirstRelease = []string{"range/scan", "radio/scan"}
	for _, c := range []struct {
		names []string
		name  string
		want  int
	}{
		{[]string{"range/scan"}, "scan", 0},
		{[]string{"range/scan", "lab/scan"}, "scan", 1},
		{[]string{"lab/scan", "range/scan", "radio/scan"}, "scan", 0},
		{[]string{"range/scan", "lab/scan"}, "range/scan", 0},
		{[]string{"range/scan", "radio/scan"}, "scan", -1},
		{[]string{"range/scan", "lab/scan", "shed/scan"}, "scan", -1},
		{[]string{"lab/rescan"}, "scan", -1},
	} {
		if got := IndexOfName(c.names, c.name); got != c.want {
			t.Errorf("%s among %q: got %d, want %d", c.name, c.names, got, c.want)
		}
	}
}
