package motor

import (
	"errors"
	"fmt"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/internal/boardimu"
	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
	"github.com/cognet-robot/cognet/types/body"
)

// imuPatience is how long an imuSampler waits for one sample.
const imuPatience = 2 * time.Second

var errNoIMU = errors.New("its driver reads no IMU")

// imuRelay passes on what a board's IMU has measured. The zero value has nowhere to pass it.
type imuRelay struct {
	out    *boardimu.Feed
	batch  []body.IMU
	readAt time.Duration
}

// pass follows a Read. A board does not say when it took its samples, so they are
// spread over the time since the Read before.
func (r *imuRelay) pass(c Controller, now time.Duration) {
	if r.out == nil {
		return
	}
	err := errNoIMU
	if board, ok := c.(protocol.Inertial); ok {
		r.batch, err = board.TakeSamples(r.batch[:0])
	}
	if r.out.SetProblem(err); err == nil {
		for i, sample := range r.batch {
			sample.Time = r.readAt + (now-r.readAt)*time.Duration(i+1)/time.Duration(len(r.batch))
			r.out.Samples.Put(sample)
		}
	}
	r.readAt = now
}

// imuSampler is a protocol.IMUSampler.
type imuSampler struct{ device *port }

// OpenIMU opens a section as a robot would, to read its board's IMU. It is for cognet's own use.
func (all Drivers) OpenIMU(env drivers.Env, key string, c Config) (protocol.IMUSampler, error) {
	d, err := all.connectPort(env, key, c)
	if err != nil {
		return nil, err
	}
	setup := d.setup
	setup.WantsIMU = true
	if d.controller, err = d.conn.Open(setup); err != nil {
		_ = d.conn.Close()
		return nil, d.named(err)
	}
	d.imu = imuRelay{out: &boardimu.Feed{Samples: drivers.NewMailbox[body.IMU](boardimu.Backlog)}, readAt: env.Clock.Now()}
	return &imuSampler{d}, nil
}

func (s *imuSampler) Next() (body.IMU, error) {
	d := s.device
	for giveUp := d.clock.Now() + imuPatience; d.clock.Now() < giveUp; {
		if sample, ok := d.imu.out.Samples.Take(); ok {
			return sample, nil
		}
		d.clock.Sleep(d.period)
		err := Retry(d.read)
		if err == nil {
			err = errors.Join(d.halt(), d.imu.out.Problem()) // as in every cycle, a write follows a read
		}
		if err != nil && !protocol.Missed(err) {
			return body.IMU{}, d.named(err)
		}
	}
	return body.IMU{}, d.named(fmt.Errorf("its IMU gave no sample in %v: cycle the board's power", imuPatience))
}

func (s *imuSampler) Close() error { return s.device.Close() }
