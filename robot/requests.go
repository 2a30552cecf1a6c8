package robot

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/types/safety"
)

func (c *Config) listedRequests() (listed []engine.Component) {
	if c.Safety.Requests != nil {
		for _, name := range *c.Safety.Requests {
			listed = append(listed, engine.Component{Name: name})
		}
	}
	return listed
}

// checkRequests refuses a request that would keep the robot stopped for ever, and one that would not be heard.
func (r *Robot) checkRequests() {
	for i, name := range r.requests {
		if !r.isWritten(name) {
			r.report(fmt.Sprintf("safety.requests[%d]", i), "nothing keeps writing "+name+", so the robot could never move: add its writer, list it under inputs, or take it off this list")
		}
	}
	stock := r.nameInWorld(reflect.TypeFor[safety.Request]())
	if writer, live := r.writerOf(stock); live && !slices.Contains(r.requests, stock) {
		r.report("safety.requests", fmt.Sprintf("%s writes %s, which would stop nothing: add it to this list", writer, stock))
	}
}
