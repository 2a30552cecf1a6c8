package servo

import (
	"fmt"
	"slices"

	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
)

// missesToBlame is how many reads in a row must break off at one servo before it is named.
const missesToBlame = 3

// Group is the servos that are read together.
//
// Replies that stop coming part of the way through look the same whether one
// servo is dead or all are late. So after a failed read, the servo at which it
// broke off is asked last, then first, then last again. It is named only if the
// reads break off at it wherever it stands, which means that all the others answer.
type Group struct {
	bus    *Bus
	servos []*Servo
	order  []int  // places in servos, in the order of asking
	ids    []byte // in the same order

	suspect int // a place in servos
	misses  int // reads in a row that broke off at the suspect
}

// NewGroup returns a group of at least one servo.
func NewGroup(bus *Bus, servos []*Servo) *Group {
	g := &Group{bus: bus, servos: servos}
	for i, s := range servos {
		g.order, g.ids = append(g.order, i), append(g.ids, s.BusID)
	}
	return g
}

// Read reads the same registers of every servo, and hands each reply over with
// its servo's place in the group.
func (g *Group) Read(address, size int, each func(i int, r Reply)) error {
	witness := 0
	if g.misses > 0 && g.order[0] == g.suspect && len(g.order) > 1 {
		witness = 1
	}
	if err := g.bus.resync(g.ids[witness]); err != nil {
		return g.brokeOffAt(witness, err)
	}
	n, err := g.bus.SyncRead(g.ids, address, size, func(at int, r Reply) { each(g.order[at], r) })
	if err != nil {
		return g.brokeOffAt(n, err)
	}
	g.misses = 0
	return nil
}

func (g *Group) brokeOffAt(at int, err error) error {
	if !protocol.Missed(err) {
		return err
	}
	i, last := g.order[at], len(g.order)-1
	if i != g.suspect {
		g.suspect, g.misses = i, 0
	}
	g.misses++
	to := last
	if at == last {
		to = 0
	}
	g.order = slices.Insert(slices.Delete(g.order, at, at+1), to, i)
	g.ids = slices.Insert(slices.Delete(g.ids, at, at+1), to, g.servos[i].BusID)
	if g.misses < missesToBlame || last == 0 {
		return lineProblem(err)
	}
	return g.servos[i].Named(fmt.Errorf("%w, though the others answer: check its cable", protocol.ErrNoReply))
}

// lineProblem words a lost reply that cannot be put down to one servo.
func lineProblem(err error) error {
	return fmt.Errorf("%w from the servos: check their power and cables, and raise reply_timeout if this computer is busy", err)
}
