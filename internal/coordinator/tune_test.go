package coordinator_test

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"
)

func TestTuningNeedsTheTokenAndSurvivesARestartOnlyIfSaved(t *testing.T) {
	r := newRover(t)
	const slower = `{"set": {"drive.max_speed": 0.2}}`
	if status, _ := r.send("PATCH tuning", slower, "Authorization", ""); status != http.StatusUnauthorized {
		t.Errorf("without the token: %d", status)
	}
	if status, _ := r.send("PATCH tuning", slower, "Origin", "http://elsewhere.example"); status != http.StatusForbidden {
		t.Errorf("from another site: %d", status)
	}
	r.expect("PATCH tuning", `{}`, 400, "say what to change")
	r.expect("PATCH tuning", `{"set": {"drive.max_speed": 0.2, "drive.max_speed": 0.3}}`, 400, "given twice")
	r.expect("PATCH tuning", `{"set": {"drive.max_turn": 1, "drive.max_speed": 0.9}}`, 422, "above the 0.8")
	r.expect("GET tuning", "", 200, `"value":0.8,"config":0.8,"min":0.001,"max":0.8`, `"value":4,`)

	r.expect("PATCH tuning", `{"set": {"drive.max_turn": 1}}`, 200, `"value":1,"config":4,"min"`)
	r.expect("PATCH tuning", `{"set": {"drive.max_speed": 0.2}, "save": true}`, 200, `"value":0.2,"config":0.8,"saved":0.2`)
	r = r.restart()
	r.expect("GET tuning", "", 200, `"value":0.2,"config":0.8,"saved":0.2`, `"value":4,`)

	file := filepath.Join(r.dir, "sim", "tuning.rover.yaml")
	r.must(os.WriteFile(file, []byte("version: ["), 0o600))
	r.expect("PATCH tuning", `{"set": {"drive.max_speed": 0.1}, "save": true}`, 507, "not_durable")
	r.expect("GET tuning", "", 200, `"value":0.1,`)
}
