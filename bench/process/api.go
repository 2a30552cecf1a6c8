package process

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// API returns the address and the token that a running robot has left in its state folder.
func API(stateDir string) (address, token string, err error) {
	read := func(name string) string {
		text, failed := os.ReadFile(filepath.Join(stateDir, name))
		err = errors.Join(err, failed)
		return strings.TrimSpace(string(text))
	}
	address, token = read("api-url"), read("token")
	return address, token, err
}
