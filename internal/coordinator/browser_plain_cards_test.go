//go:build integration

package coordinator_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"github.com/cognet-robot/cognet/drivers"
)

// Air is what a user's own kind of sensor measures.
type Air struct {
	Temperature float64 `json:"temperature" unit:"°C"`
	Humidity    float64 `json:"humidity"`
	Visibility  float64 `json:"visibility" unit:"m"`
	Remark      string  `json:"remark"`
}

type airSettings struct {
	Every   time.Duration
	Fragile bool // it obeys airIsBroken and airIsSilent
}

var airIsBroken, airIsSilent atomic.Bool

type airSensor struct {
	airSettings
	out *drivers.Mailbox[Air]
}

func (airSensor) Close() error { return nil }

func (s airSensor) Open() error {
	if s.Fragile && airIsBroken.Load() {
		return errors.New("the probe has come off")
	}
	return nil
}

func (s airSensor) Poll() (time.Duration, error) {
	if !s.Fragile || !airIsSilent.Load() {
		s.out.Put(Air{Temperature: 21.5, Humidity: math.NaN(), Visibility: math.Inf(1), Remark: "Infinity"})
	}
	return s.Every, s.Open()
}

func init() {
	extensions.Sensors = append(extensions.Sensors, drivers.Sensor("air", func(s airSettings, _ drivers.Env, out *drivers.Mailbox[Air]) drivers.Device {
		return airSensor{s, out}
	}))
}

func showOwnSensors(browser context.Context, t *testing.T) {
	airIsBroken.Store(false)
	airIsSilent.Store(false)
	types := t.TempDir()
	if err := os.CopyFS(types, fstest.MapFS{"farm/export.components.ts": {Data: []byte("export interface Crop { rows: number }\n")}}); err != nil {
		t.Fatal(err)
	}
	p := startRover(t, t.TempDir(), "types="+types, "inputs=[farm/crop]", "sensors.cabin={kind: air, every: 100ms, fragile: true}",
		"sensors.attic={kind: air, every: 3s}", "sensors.nose={kind: tfluna, port: /dev/ttyUSB0}").openDashboard(browser)
	const card = "#plain-cards .card"
	p.awaitRow(card, "cabin", `^cabintemperature21.500 °Chumidityunknownvisibility∞remarkInfinitycoordinator/air · .*s old$`)
	p.awaitRow(card, "nose", "^nosedistance∞")
	if n := evaluate[int](p, "document.querySelectorAll(%q).length", card); n != 3 {
		t.Errorf("%d plain cards for 3 sensors: %s", n, evaluate[string](p, `document.querySelector("#plain-cards").textContent`))
	}

	airIsSilent.Store(true)
	p.strike("unplug", "nose", true, 0)
	p.awaitRow(card+".stale", "cabin", "Stale for.*no reading from cabin")
	airIsBroken.Store(true)
	p.awaitRow(card+".stale", "cabin", "the probe has come off")
	p.awaitRow(card+".stale", "nose", "^noseNo data")
	p.awaitRow(card+":not(.stale)", "attic", `2\.\d s old`) // which is usual for it

	for i := range 11 {
		p.set(fmt.Sprintf("field-%02d", i), `"farm/crop": {"rows": 4}`)
	}
	p.awaitRow(card, "field-00", "rows4")
	p.awaitText("#plain-cards > .hint", "At most 12 of these cards are shown. Values has the other 2.")
}

func showNoVoltage(browser context.Context, t *testing.T) {
	// The battery's estimator writes zeros when it has no voltage. Here an input stands in for it, to save its wait.
	p := startRover(t, t.TempDir(), "motors=null", "drive=null", "inputs=[power/battery]").openDashboard(browser)
	p.set("self", `"power/battery": {"voltage": 0, "fraction": 0, "warning": "no voltage"}`)
	p.awaitRow(".legend button", "power/battery voltage", "voltageunknown")
	p.click(`[href="#values"]`)
	p.awaitRow("#value-rows tr", "power/battery", "voltageunknownfractionunknown")
	p.awaitRow("#value-rows tr", "imubody/imu", "mag.xunknown")
	p.set("self", `"power/battery": {"voltage": 9, "fraction": 0}`)
	p.awaitRow("#value-rows tr", "power/battery", "voltage9 Vfraction0")
}
