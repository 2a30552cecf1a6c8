package behavior_test

import (
	"fmt"
	"log"
	"reflect"
	"time"

	"github.com/cognet-robot/cognet/behavior"
	"github.com/cognet-robot/cognet/types/drive"
)

func Example() {
	const rules = `
rules:
  speed-up:
    on: {every: 1s}
    do:
      - add: {gear: 1}
      - set: {drive.auto: {linear: gear / 4}}
`
	schema := behavior.Schema{Components: []behavior.Component{{Name: "drive/auto", Type: reflect.TypeFor[drive.Auto]()}}}
	program, err := behavior.Compile(schema, behavior.Source{Name: "rules.yaml", Text: rules})
	if err != nil {
		log.Fatal(err)
	}
	machine, err := behavior.NewMachine(program, behavior.Host{})
	if err != nil {
		log.Fatal(err)
	}

	view, slots := program.NewView(), program.Slots()
	var effects []behavior.Effect
	for ; view.Now <= 3*time.Second; view.Now += 100 * time.Millisecond {
		if effects, err = machine.Exec(view, effects[:0]); err != nil {
			log.Fatal(err)
		}
		for _, e := range effects {
			if slots[e.Slot].Name == "drive/auto" {
				fmt.Printf("%v %s %+v\n", view.Now, e.Entity, e.Value)
			}
		}
		view.Apply(effects...)
	}
	// Output:
	// 1s self {Linear:0 Angular:0 Lateral:0}
	// 2s self {Linear:0.25 Angular:0 Lateral:0}
	// 3s self {Linear:0.5 Angular:0 Lateral:0}
}
