package drivers

// sharer is the settings of a kind whose sensors disturb each other, and so must take turns.
type sharer interface {
	// ShareAmong is given the settings of all the robot's sensors of the kind,
	// these among them, before any device is made. It is called on only one.
	ShareAmong(all []any)
}

// shareSettings lets the sensors of each kind in a family know of each other.
func shareSettings(members []Member) {
	byKind := map[string][]any{}
	for _, m := range members {
		if _, shares := m.Settings.(sharer); shares {
			byKind[m.Kind.name] = append(byKind[m.Kind.name], m.Settings)
		}
	}
	for _, all := range byKind {
		all[0].(sharer).ShareAmong(all)
	}
}
