package robot

import (
	"crypto/rand"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/coordinator"
	"github.com/cognet-robot/cognet/internal/host/version"
)

// API is the api section of a config.
type API struct {
	Listen  string   `yaml:"listen" doc:"Where the HTTP API and the dashboard listen, or off; port 0 takes a free one."`
	Token   string   `yaml:"token" secret:"true" doc:"The token that every request needs; one is generated if this is left out."`
	Hosts   []string `yaml:"hosts" doc:"Names by which the robot may be reached, beside its addresses, localhost and its own host name."`
	Metrics []string `yaml:"metrics" doc:"The components whose numbers and booleans are Prometheus metrics."`
	Full    []string `yaml:"full" doc:"The components whose large arrays the API gives whole."`
}

// SetDefaults fills in what a file may leave out.
func (c *API) SetDefaults() { c.Listen = "127.0.0.1:8080" }

func (c *API) off() bool { return strings.EqualFold(c.Listen, "off") }

// Check reports the section's problems.
func (c *API) Check(report func(key, problem string)) {
	_, port, _ := net.SplitHostPort(c.Listen)
	if _, err := strconv.ParseUint(port, 10, 16); err != nil && !c.off() {
		report("listen", fmt.Sprintf(`%q is no address and port: write "127.0.0.1:8080" for this machine, "0.0.0.0:8080" for the network, or off`, c.Listen))
	}
	if err := coordinator.CheckToken(c.Token); err != nil {
		report("token", err.Error())
	}
	for i, host := range c.Hosts {
		if host == "" || strings.ContainsAny(host, "/* ") {
			report(fmt.Sprintf("hosts[%d]", i), fmt.Sprintf("%q is no host name: write one in full, such as rover.example.org", host))
		}
	}
}

// apiPart serves the API, and restores what was changed through it even when it is off.
type apiPart struct {
	replay  bool
	loop    *apiLoop
	options coordinator.Options
	server  *coordinator.Server
	ready   chan struct{} // closed once the loop runs; before that, requests would race with the start
}

func (p *apiPart) declare(a *assembly) { p.replay = a.replay }

func (p *apiPart) bind(r *Robot) {
	p.loop = &apiLoop{robot: r}
	if p.replay {
		return
	}
	var components []engine.Component
	for _, c := range r.world.Components() {
		components = append(components, c.Component)
	}
	resolve := func(key string, names []string) (full []string) {
		for i, name := range names {
			if c, ok := r.findComponent(components, fmt.Sprintf("api.%s[%d]", key, i), name); ok {
				full = append(full, c.Name)
			}
		}
		return full
	}
	c := r.config.API
	p.options = coordinator.Options{
		Loop: p.loop, Inputs: r.inputs, Hub: partOf[*workersPart](r).project.Hub, Tuner: partOf[*tuningPart](r).tuner, Log: r.log,
		Listen: c.Listen, Token: c.Token, Hosts: c.Hosts, Metrics: resolve("metrics", c.Metrics), Full: resolve("full", c.Full),
	}
}

func (p *apiPart) start(r *Robot) (err error) {
	if r.lockstep { // a virtual clock cannot keep step with a network
		return nil
	}
	p.options.Systems = coordinator.Restore(r.world, p.loop, p.options.Hub, r.savedDir(), r.log)
	if r.config.API.off() {
		return nil
	}
	generated, query := "", "" // a token from the config is a secret, and is not printed
	if p.options.Token == "" {
		if p.options.Token, err = coordinator.StoredToken(r.stateDir()); err != nil {
			r.log.Error("the token is not safely stored, so use the one in the dashboard's address", "error", err)
		}
		generated, query = p.options.Token, "?token="+url.QueryEscape(p.options.Token)
	}
	p.options.Robot, p.ready = r.dashboardFacts(), make(chan struct{})
	p.options.Recordings, p.options.Foxglove = r.servedRecordings(), r.foxgloveFacts(p.options)
	p.options.Telemetry = r.telemetryFacts()
	if p.server, err = coordinator.Listen(p.options, p.ready); err != nil {
		return fmt.Errorf("api.listen: %w: stop what uses that address, or choose another, as in --set api.listen=127.0.0.1:8081", err)
	}
	if err := partOf[*stateLockPart](r).lock.Announce(p.server.URL(), generated); err != nil {
		r.log.Warn("the API's address was not stored, so give its clients --url", "error", err)
	}
	r.endpoints = append(r.endpoints, Endpoint{Name: "dashboard", Address: p.server.URL() + "/" + query})
	return nil
}

func (r *Robot) dashboardFacts() coordinator.Robot {
	facts := coordinator.Robot{Name: r.config.Name, Version: version.String(), Simulated: r.options.Sim, Joints: []coordinator.Joint{}}
	facts.Surroundings, facts.Routing, facts.Run = r.surroundings(), r.routeFacts(), rand.Text()
	facts.StockNames = r.stockNames()
	if d := r.config.Drive; d != nil {
		can := r.config.agility()
		facts.Drive = &coordinator.Drive{
			MaxSpeed: d.MaxSpeed, MaxTurn: d.MaxTurn, TimeoutMS: d.Timeout.Milliseconds(),
			Sideways: can.sideways, TurningRadius: can.turningRadius,
		}
	}
	r.config.listJoints(&facts)
	return facts
}

func (p *apiPart) beforeTick() {
	if p.ready != nil {
		close(p.ready)
		p.ready = nil
	}
	p.loop.takeStop()
}

func (p *apiPart) afterTick() {
	if p.server != nil {
		p.server.AfterTick(p.loop.robot.world)
	}
}

func (p *apiPart) stop(bool) {
	if p.server != nil {
		p.server.Close()
	}
}
