package panel

import (
	"time"

	"github.com/cognet-robot/cognet/internal/logic/geometry"
	"github.com/cognet-robot/cognet/types/gnss"
	ranging "github.com/cognet-robot/cognet/types/range"
)

const (
	// readingPeriod is short enough that every turn of a lidar at 10 Hz is shown, early or late.
	readingPeriod = 50 * time.Millisecond
	// noPoint stands for a range that is not finite, which JSON cannot carry as a number. Foxglove
	// holds ranges in 32 bits, where this is infinite. A zero or a null would be a point at the sensor.
	noPoint = 1e39
	// approximated is a position_covariance_type.
	approximated = 1
)

type (
	laserScan struct {
		Timestamp   timestamp `json:"timestamp"`
		Frame       string    `json:"frame_id"`
		Pose        placement `json:"pose"`
		StartAngle  float64   `json:"start_angle"`
		EndAngle    float64   `json:"end_angle"`
		Ranges      []float64 `json:"ranges"`
		Intensities []float64 `json:"intensities"`
	}
	locationFix struct {
		Timestamp      timestamp  `json:"timestamp"`
		Frame          string     `json:"frame_id"`
		Latitude       float64    `json:"latitude"`
		Longitude      float64    `json:"longitude"`
		Altitude       float64    `json:"altitude"`
		Covariance     [9]float64 `json:"position_covariance"`
		CovarianceType uint8      `json:"position_covariance_type"` // zero is unknown
	}
)

var (
	scans = kindOf[laserScan]("foxglove.LaserScan")
	fixes = kindOf[locationFix]("foxglove.LocationFix")
)

// scanTopic stamps a scan with the middle of its turn, so that it is drawn from where the body was then.
func scanTopic(entity string, mount placement) Topic {
	var ranges []float64 // reused from one scan to the next
	return newTopic(entity, "scan", scans, readingPeriod, func(scan ranging.Scan, at Moment) (laserScan, bool) {
		end := scan.AngleMin + float64(len(scan.Ranges)-1)*scan.AngleStep
		if scan.Time != 0 {
			at.Time = scan.Time + time.Duration(len(scan.Ranges)/2)*scan.TimeStep
		}
		ranges = append(ranges[:0], scan.Ranges...)
		for i, distance := range ranges {
			if distance <= 0 || !geometry.Finite(distance) {
				ranges[i] = noPoint
			}
		}
		message := laserScan{Timestamp: at.timestamp(), Frame: bodyFrame, Pose: mount, StartAngle: scan.AngleMin, EndAngle: end, Ranges: ranges}
		return message, len(ranges) > 0 && geometry.Finite(end)
	}).asReading()
}

// fixTopics gives the antenna a frame of its own, since a LocationFix is at its frame's origin.
func fixTopics(entity string, mount placement) []Topic {
	known := func(fix gnss.Fix) bool { return fix.Fix && geometry.Finite(fix.Latitude+fix.Longitude) }
	place := newTopic(entity, "fix", fixes, readingPeriod, func(fix gnss.Fix, at Moment) (locationFix, bool) {
		return locationOf(entity, fix, at), known(fix)
	}).asReading()
	if entity == bodyFrame {
		return []Topic{place}
	}
	return []Topic{place, newTopic(entity, "mount", transforms, readingPeriod, func(fix gnss.Fix, at Moment) (frameTransform, bool) {
		return mount.transform(bodyFrame, entity, at), known(fix)
	})}
}

func locationOf(entity string, fix gnss.Fix, at Moment) locationFix {
	message := locationFix{Timestamp: at.timestamp(), Frame: entity, Latitude: fix.Latitude, Longitude: fix.Longitude}
	if geometry.Finite(fix.Altitude) { // the schema demands a number
		message.Altitude = fix.Altitude
	}
	// Accuracy is for east and north together.
	across, up := fix.Accuracy*fix.Accuracy/2, fix.VerticalAccuracy*fix.VerticalAccuracy
	if across > 0 && up > 0 && geometry.Finite(across+up) {
		message.Covariance, message.CovarianceType = [9]float64{0: across, 4: across, 8: up}, approximated
	}
	return message
}
