package coordinator

// ListedJoint is a row of the dashboard's list of joints.
type ListedJoint struct {
	Name      string `json:"name"`
	NoEncoder bool   `json:"no_encoder"` // its position and velocity are zero because they are unknown
}
