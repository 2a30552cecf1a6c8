package imu

// BuiltIn lets the conformance suite check that it leaves no chip out.
var BuiltIn = released
