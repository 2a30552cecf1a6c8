package hints

// OrCyclePower ends the error of a controller that keeps a fault until a person clears it.
// The soak looks for it in the controller's health, and then cycles the power as a person would.
const OrCyclePower = "or cycle its power"
