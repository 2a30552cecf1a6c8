package rosmaster

import (
	"time"

	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
)

// replyLasts is for how many reads one prompt answer is good.
const replyLasts = 6

// replyCheck shows what reports cannot: that the board still hears the driver, and so
// would hear a stop, and that what it sends is not old. Each read asks a question.
// Two take turns, and each is asked until it is answered. A line keeps its order, so
// an answer is never older than the first asking of its turn.
type replyCheck struct {
	patience   time.Duration
	asking     question
	asked      bool
	firstAsked time.Duration
	readsLeft  int
}

func newReplyCheck(link *protocol.Link) replyCheck {
	return replyCheck{patience: reportPeriod + protocol.ReplyTimeout(link), asking: askCarType}
}

// beginRead returns the question to ask.
func (c *replyCheck) beginRead(now time.Duration) question {
	if !c.asked {
		c.asked, c.firstAsked = true, now
	}
	c.readsLeft = max(c.readsLeft-1, 0)
	return c.asking
}

func (c *replyCheck) note(now time.Duration, f frame) {
	if !c.asked || !f.is(c.asking.answer) {
		return
	}
	if now-c.firstAsked <= c.patience {
		c.readsLeft = replyLasts
	}
	c.asked = false
	if c.asking == askCarType {
		c.asking = askVersion
	} else {
		c.asking = askCarType
	}
}

func (c *replyCheck) sound() bool { return c.readsLeft > 0 }
