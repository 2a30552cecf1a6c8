package broker

import "time"

// Limits on what is read.
const (
	maxPayload = 8 << 20 // a client that sends a larger message is disconnected
	// maxSmallPacket holds any command, and the longest topic. Only a PUBLISH may
	// be larger, and it must wait for its share of maxLargePackets.
	maxSmallPacket  = 80 << 10
	maxLargePackets = 34 << 20 // being read at once: four of the largest
	maxClientID     = 1024

	// maxServing bounds the connections' goroutines, which can outlast their
	// sockets while the robot has yet to take their messages.
	maxServing = 1024
)

// Limits on what is kept for clients other than the robot. Sizes are in bytes,
// and include the overheads below.
const (
	maxBacklogs    = 32 << 20 // undelivered, for all sessions together
	maxInFlight    = 256      // messages that one session has yet to acknowledge
	maxReplies     = 64 << 10 // acknowledgements that one client has yet to read
	maxDeparted    = 1024     // lasting sessions without a connection
	maxRetained    = 24 << 20
	maxTopics      = 16384 // with a retained message
	maxFilters     = 16 << 20
	maxFiltersEach = 2 << 20   // of one session
	socketBuffer   = 128 << 10 // what the kernel holds for one client
)

// Limits on what is queued for the robot. Beyond them nothing is dropped:
// senders who have more than their share in the queue are made to wait.
const (
	maxRobotQueue = 8 << 20
	maxStopQueue  = 64 << 10
	robotShare    = 16 << 10
	stopShare     = 4 << 10
	maxKeptStops  = 16 // topics
)

// Roughly what each thing takes in memory, beside its text.
const (
	messageOverhead  = 64
	deliveryOverhead = 64
	levelOverhead    = 384 // one level of a filter
)

const (
	connectLimit   = 10 * time.Second // for the CONNECT packet
	largeWaitLimit = 2 * time.Second  // for a share of maxLargePackets
	largeReadLimit = time.Minute      // for a large packet to arrive
	lastReadLimit  = 100 * time.Millisecond
	closeLimit     = 250 * time.Millisecond // for the last writes to a client
	acceptPause    = 20 * time.Millisecond
	warningPause   = 10 * time.Second // between two warnings of one kind
)
