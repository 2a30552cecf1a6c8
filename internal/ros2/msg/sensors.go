package msg

// LaserScan is sensor_msgs/LaserScan.
type LaserScan struct {
	Header                             Header
	AngleMin, AngleMax, AngleIncrement float32
	TimeIncrement, ScanTime            float32
	RangeMin, RangeMax                 float32
	Ranges, Intensities                []float32
}

// IMU is sensor_msgs/Imu. A covariance of zeros is unknown, and one that begins with -1
// says that its quantity is absent.
type IMU struct {
	Header                       Header
	Orientation                  Quaternion
	OrientationCovariance        [9]float64
	AngularVelocity              Vector3
	AngularVelocityCovariance    [9]float64
	LinearAcceleration           Vector3
	LinearAccelerationCovariance [9]float64
}

// JointState is sensor_msgs/JointState. A quantity that is not measured is an empty list.
type JointState struct {
	Header                     Header
	Name                       []string
	Position, Velocity, Effort []float64
}

// BatteryState is sensor_msgs/BatteryState. A number that is not measured is NaN.
type BatteryState struct {
	Header                           Header
	Voltage, Temperature, Current    float32
	Charge, Capacity, DesignCapacity float32
	Percentage                       float32 // from 0 to 1
	Status, Health, Technology       uint8   // zero is unknown
	Present                          bool
	CellVoltage, CellTemperature     []float32
	Location, SerialNumber           string
}

// Values of BatteryState.Technology.
const (
	TechnologyNiMH = 1
	TechnologyLion = 2
	TechnologyLiPo = 3
	TechnologyLiFe = 4
)

// NavSatFix is sensor_msgs/NavSatFix.
type NavSatFix struct {
	Header                        Header
	Status                        int8
	Service                       uint16 // zero is unknown
	Latitude, Longitude, Altitude float64
	PositionCovariance            [9]float64 // east, north, up
	PositionCovarianceType        uint8      // zero is unknown
}

// Values of NavSatFix.Status and NavSatFix.PositionCovarianceType.
const (
	StatusNoFix   = -1
	StatusFix     = 0
	StatusSBASFix = 1
	StatusGBASFix = 2

	CovarianceApproximated = 1
)

// CompressedImage is sensor_msgs/CompressedImage.
type CompressedImage struct {
	Header Header
	Format string
	Data   []byte
}

// CameraInfo is sensor_msgs/CameraInfo. A K that begins with zero says that the lens is not known.
type CameraInfo struct {
	Header             Header
	Height, Width      uint32
	DistortionModel    string
	D                  []float64
	K, R               [9]float64
	P                  [12]float64
	BinningX, BinningY uint32
	ROI                struct {
		XOffset, YOffset, Height, Width uint32
		DoRectify                       bool
	}
}
