package main

import (
	"math"

	"github.com/cognet-robot/cognet/types/body"
)

const (
	wallX    = 1.5 // m ahead of where the simulated robot starts
	maxRange = 6.0 // m
)

// toTheWall is what both emulated sensors measure.
func toTheWall(pose body.Pose) (metres float64) {
	facing := math.Cos(pose.Heading)
	if facing <= 0 {
		return maxRange
	}
	return max(0, min((wallX-pose.X)/facing, maxRange))
}
