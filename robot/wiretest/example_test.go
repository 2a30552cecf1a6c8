package wiretest_test

import (
	"fmt"
	"log"

	"github.com/cognet-robot/cognet/robot/wiretest"
	"github.com/cognet-robot/cognet/types/body"
)

// The file is of an emulated MPU-6050 that lost its power for a moment. In a test, use Play.
func ExampleRun() {
	result, err := wiretest.Run("testdata/capture-v1.mcap", "imu", wiretest.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, h := range result.Health {
		fmt.Printf("%s %q\n", h.State, h.Error)
	}
	samples := wiretest.Values[body.IMU](result, "imu")
	fmt.Printf("%.0f m/s²\n", samples[len(samples)-1].Accel.Z)
	// Output:
	// starting ""
	// ok ""
	// lost "imus.imu: the chip reset itself and lost its settings: check its power supply and ground"
	// ok ""
	// 10 m/s²
}
