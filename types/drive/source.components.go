package drive

// Source says what the base is obeying. It is written when that changes.
type Source struct {
	Name string `json:"name"` // a component, such as drive/teleop; empty while nothing drives
}
