package arduino

import (
	"time"

	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
)

// Opening the port resets most boards. These times count from then.
const (
	// A board that was not reset may be driving. By this time it has stopped by
	// itself, so that falling silent delays no stop.
	firstAttempt = sketchAutoStop
	// A Mega's bootloader stays for as long as bytes keep coming.
	megaSilence = 2 * time.Second
	slowestBoot = 3500 * time.Millisecond
)

// untilBooted repeats try until the sketch answers it. If it never has on this
// link, the board is reset once more and left in silence first.
func untilBooted(link *protocol.Link, try func() error) error {
	err := repeatUntil(link, firstAttempt, try)
	if !protocol.Missed(err) || link.Stopping() {
		return err
	}
	if protocol.CanReopen(link) {
		if err := protocol.Reopen(link); err != nil {
			return err
		}
		for link.Age() < megaSilence && !link.Stopping() {
			link.Sleep(50 * time.Millisecond)
		}
	} else if link.Age() > slowestBoot {
		return err
	}
	return repeatUntil(link, slowestBoot, try)
}

func repeatUntil(link *protocol.Link, age time.Duration, try func() error) error {
	for {
		if err := protocol.Retry(try); !protocol.Missed(err) || link.Age() > age || link.Stopping() {
			return err
		}
	}
}
