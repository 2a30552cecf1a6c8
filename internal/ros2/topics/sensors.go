package topics

import (
	"cmp"
	"math"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/coordinator/telemetry"
	"github.com/cognet-robot/cognet/internal/ros2/msg"
	"github.com/cognet-robot/cognet/types/gnss"
)

// unknownReach stands for the range_max of a lidar that does not tell it, in metres. ROS
// discards the ranges beyond that field, so it cannot be left zero.
const unknownReach = 100

// imus gives each sample in base_link, since the robot has turned it into the body's axes.
// Only the main IMU carries the attitude, so that a filter which reads them all counts it once.
func (m *Mapper) imus(f telemetry.Frame, date Dater) (messages []Message) {
	for i, key := range m.robot.IMUs {
		sample, ok := f.IMUs[key]
		measured := cmp.Or(sample.Value.Time, sample.Written)
		if !ok || !m.isNew(m.imuTopic(i), measured, date) {
			continue
		}
		imu := msg.IMU{
			Header:          msg.NewHeader(date(measured), baseFrame),
			AngularVelocity: msg.Vector3(sample.Value.Gyro), LinearAcceleration: msg.Vector3(sample.Value.Accel),
		}
		if attitude, known := f.Attitudes[string(engine.Self)]; known && i == 0 {
			imu.Orientation = quaternion(attitude.Value.Orientation)
		} else {
			imu.Orientation.W, imu.OrientationCovariance[0] = 1, -1
		}
		messages = append(messages, Message{m.imuTopic(i), imu})
	}
	return messages
}

// joints gives those that have a new reading, stamped with the newest.
func (m *Mapper) joints(f telemetry.Frame, date Dater) []Message {
	var state msg.JointState
	var newest time.Duration
	for _, key := range m.robot.Joints {
		if sample, ok := f.Joints[key]; ok {
			state.Name = append(state.Name, key)
			state.Position = append(state.Position, sample.Value.Position)
			state.Velocity = append(state.Velocity, sample.Value.Velocity)
			newest = max(newest, sample.Written)
		}
	}
	if state.Name == nil || !m.isNew(jointsTopic, newest, date) {
		return nil
	}
	state.Header = msg.NewHeader(date(newest), "")
	return []Message{{jointsTopic, state}}
}

func (m *Mapper) scans(f telemetry.Frame, date Dater) (messages []Message) {
	for i, lidar := range m.robot.Lidars {
		sample := f.Scans[lidar.Key]
		scan, rays := sample.Value, len(sample.Value.Ranges)
		measured := cmp.Or(scan.Time, sample.Written)
		if rays == 0 || !m.isNew(m.scanTopic(i), measured, date) {
			continue
		}
		out := msg.LaserScan{
			Header:   msg.NewHeader(date(measured), m.sensorFrame(lidar.Key)),
			AngleMin: float32(scan.AngleMin), AngleMax: float32(scan.AngleMin + float64(rays-1)*scan.AngleStep), AngleIncrement: float32(scan.AngleStep),
			TimeIncrement: float32(scan.TimeStep.Seconds()), ScanTime: float32(scan.TimeStep.Abs().Seconds() * float64(rays)),
			RangeMin: float32(scan.RangeMin), RangeMax: float32(cmp.Or(scan.RangeMax, unknownReach)),
			Ranges: make([]float32, rays),
		}
		for ray, metres := range scan.Ranges {
			if metres <= 0 {
				metres = math.NaN()
			}
			out.Ranges[ray] = float32(metres)
		}
		messages = append(messages, Message{m.scanTopic(i), out})
	}
	return messages
}

func (m *Mapper) fixes(f telemetry.Frame, date Dater) (messages []Message) {
	for i, receiver := range m.robot.Receivers {
		if sample, ok := f.Fixes[receiver.Key]; ok && m.isNew(m.fixTopic(i), sample.Written, date) {
			fix := navSatFix(sample.Value)
			fix.Header = msg.NewHeader(date(sample.Written), m.sensorFrame(receiver.Key))
			messages = append(messages, Message{m.fixTopic(i), fix})
		}
	}
	return messages
}

// fixStatuses has the qualities that are better than a plain fix.
var fixStatuses = map[gnss.Quality]int8{gnss.Differential: msg.StatusSBASFix, gnss.RTKFloat: msg.StatusGBASFix, gnss.RTKFixed: msg.StatusGBASFix}

func navSatFix(fix gnss.Fix) msg.NavSatFix {
	if !fix.Fix {
		return msg.NavSatFix{Status: msg.StatusNoFix, Latitude: math.NaN(), Longitude: math.NaN(), Altitude: math.NaN()}
	}
	// ROS's altitude is above the ellipsoid, and so is not known without the geoid's height.
	out := msg.NavSatFix{Status: msg.StatusFix, Latitude: fix.Latitude, Longitude: fix.Longitude, Altitude: fix.Altitude + fix.GeoidSeparation}
	if status, better := fixStatuses[fix.Quality]; better {
		out.Status = status
	}
	if fix.Accuracy > 0 && fix.VerticalAccuracy > 0 {
		eachWay := fix.Accuracy * fix.Accuracy / 2 // shared between east and north
		out.PositionCovariance = [9]float64{0: eachWay, 4: eachWay, 8: fix.VerticalAccuracy * fix.VerticalAccuracy}
		out.PositionCovarianceType = msg.CovarianceApproximated
	}
	return out
}
