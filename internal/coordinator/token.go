package coordinator

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/cognet-robot/cognet/internal/text/textfile"
)

// The one-line files in state_dir by which clients on the robot find the API.
const (
	TokenFile   = "token"
	AddressFile = "api-url"
)

// CheckToken says why a text cannot be a token.
func CheckToken(token string) error {
	if len(token) > 512 || strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return errors.New("a token must fit in an HTTP header: use up to 512 ASCII letters, digits and signs, without spaces")
	}
	return nil
}

// ReadLine returns the text of a one-line file in a state folder.
func ReadLine(dir, name string) (string, error) {
	data, err := os.ReadFile(filepath.Join(dir, name))
	if err == nil {
		data, err = textfile.Clean(data)
	}
	return strings.TrimSpace(string(data)), err
}

// WriteLine replaces a one-line file, which only its owner may then read.
func WriteLine(dir, name, text string) error {
	return renameio.WriteFile(filepath.Join(dir, name), []byte(text+"\n"), 0o600, renameio.WithStaticPermissions(0o600), renameio.WithTempDir(dir))
}

// StoredToken returns the token in a state folder, after making one if there is none. With
// an error it still returns a token, good until the robot ends, so that the dashboard's
// stop works on a full disk.
func StoredToken(dir string) (string, error) {
	path := filepath.Join(dir, TokenFile)
	token, err := ReadLine(dir, TokenFile)
	if errors.Is(err, fs.ErrNotExist) || err == nil && token == "" {
		token = rand.Text()
		return token, WriteLine(dir, TokenFile, token)
	}
	if err == nil {
		err = CheckToken(token)
	}
	if err != nil {
		return rand.Text(), fmt.Errorf("%s: %w", path, err)
	}
	if info, err := os.Stat(path); err == nil && info.Mode().Perm()&0o077 != 0 {
		return token, os.Chmod(path, 0o600)
	}
	return token, nil
}
