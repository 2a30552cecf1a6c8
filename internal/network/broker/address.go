package broker

import "strings"

// PublicAddress is a broker's URL without its path, query and fragment, any of
// which may hold a token. Only this form may be logged or recorded. It is still
// a valid address, and the usual path /mqtt stays.
func PublicAddress(address string) string {
	scheme, rest, isURL := strings.Cut(address, "://")
	i := strings.IndexAny(rest, "/?#")
	if !isURL || i < 0 || rest[i:] == "/" || rest[i:] == "/mqtt" {
		return address
	}
	return scheme + "://" + rest[:i] + "/..."
}
