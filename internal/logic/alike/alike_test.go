package alike

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/types/drive"
	"github.com/cognet-robot/cognet/types/safety"
)

type word string

type Wish struct {
	Reason word   `json:"reason"`
	Speed  uint16 `json:"maxSpeed"`
	Stop   bool
}

func TestAComponentIsReadByItsFieldsNamesWithoutAllocating(t *testing.T) {
	wish := engine.ComponentOf(Wish{})
	world, err := engine.New(engine.Options{Components: []engine.Component{wish}, Outside: map[string][]string{engine.Input: {wish.Name}}})
	if err == nil {
		err = world.Set(engine.Self, Wish{"why", 3, true})
	}
	if err != nil {
		t.Fatal(err)
	}
	table, _ := world.Table(wish.Name)
	var requests Reader[safety.Request]
	if got, err := requests.Row(table, 0); err != nil || got != (safety.Request{Stop: true, MaxSpeed: 3, Reason: "why"}) {
		t.Errorf("got %+v, %v", got, err)
	}
	if n := testing.AllocsPerRun(100, func() { _, _ = requests.Row(table, 0) }); n != 0 {
		t.Errorf("a read allocates %g times", n)
	}
	var commands Reader[drive.Auto]
	for range 2 {
		if _, err := commands.Row(table, 0); fmt.Sprint(err) != "alike/wish has no field linear: give it one that is a number" {
			t.Errorf("got %v", err)
		}
	}
}

func TestOnlyAFieldThatWasAddedLaterMayBeMissing(t *testing.T) {
	for want, value := range map[string]any{
		"<nil>": struct{ Linear, Angular float32 }{},
		"has no field angular: give it one that is a number":               struct{ Linear, Lateral float64 }{},
		"has a field Linear that is text: make it a number":                struct{ Linear, Angular string }{},
		"has a field Linear that is a list or an object: make it a number": struct{ Linear, Angular [3]float64 }{},
	} {
		if got := fmt.Sprint(Check[drive.Auto](reflect.TypeOf(value))); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
