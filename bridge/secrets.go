package bridge

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/cognet-robot/cognet/internal/network/broker"
	"github.com/cognet-robot/cognet/internal/text/textfile"
)

const maxSecretFile = 1 << 20

// secrets is what a config keeps in files. They are read anew for each
// connection, so that a renewed certificate needs no restart.
type secrets struct {
	password string
	tls      *tls.Config
}

// CheckSecrets reports what is wrong with the password and the certificates. It
// stands apart from Check because a recorded config has none of them.
func (c *Config) CheckSecrets(report func(key, problem string)) {
	if _, key, err := c.readSecrets(); err != nil && c.Broker != Off {
		report(key, err.Error())
	}
}

func (c *Config) loadSecrets() (secrets, error) {
	s, key, err := c.readSecrets()
	if err != nil {
		err = fmt.Errorf("mqtt.%s: %w", key, err)
	}
	return s, err
}

func (c *Config) readSecrets() (s secrets, faultyKey string, err error) {
	s = secrets{password: c.Password, tls: &tls.Config{MinVersion: tls.VersionTLS12}}
	if c.Broker == Embedded && c.Username != "" && !c.hasPassword() {
		return s, "password", errors.New("the embedded broker needs a password for its user: set password or password_file")
	}
	var password, ca, cert, key []byte
	for _, file := range []struct {
		key, path string
		text      *[]byte
	}{{"password_file", c.PasswordFile, &password}, {"tls.ca", c.TLS.CA, &ca}, {"tls.cert", c.TLS.Cert, &cert}, {"tls.key", c.TLS.Key, &key}} {
		if *file.text, err = readText(file.path); err != nil {
			return s, file.key, err
		}
	}
	if c.PasswordFile != "" {
		s.password = strings.TrimSpace(string(password))
		if s.password == "" || strings.ContainsAny(s.password, "\r\n") {
			return s, "password_file", fmt.Errorf("%s must hold the password alone, on one line", c.PasswordFile)
		}
	}
	if c.TLS.CA != "" {
		s.tls.RootCAs = x509.NewCertPool()
		if !s.tls.RootCAs.AppendCertsFromPEM(ca) {
			return s, "tls.ca", fmt.Errorf("%s holds no certificate: it must be PEM, with a BEGIN CERTIFICATE line", c.TLS.CA)
		}
	}
	if c.TLS.Cert != "" {
		pair, err := tls.X509KeyPair(cert, key)
		if err != nil {
			return s, "tls", fmt.Errorf("cert and key must be a matching pair of PEM files, without a passphrase: %w", err)
		}
		s.tls.Certificates = []tls.Certificate{pair}
	}
	return s, "", nil
}

func readText(path string) ([]byte, error) {
	if path == "" {
		return nil, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(textfile.NewReader(file), maxSecretFile+1))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(text) > maxSecretFile {
		return nil, fmt.Errorf("%s is larger than %d bytes: is it the right file?", path, maxSecretFile)
	}
	return text, nil
}

// shortestToken is the length below which a part of an address is taken for a
// word, such as "mqtt", which an error may use for reasons of its own.
const shortestToken = 5

// withoutTokens takes the private parts of a broker's address out of an error,
// since a server may quote them in a redirection or a refusal.
func withoutTokens(err error, address string) error {
	host, hasPrivateParts := strings.CutSuffix(broker.PublicAddress(address), "/...")
	if err == nil || !hasPrivateParts {
		return err
	}
	var tokens []string
	for _, part := range strings.FieldsFunc(address[len(host):], func(r rune) bool { return strings.ContainsRune("/?#&;=", r) }) {
		decoded, _ := url.PathUnescape(part) // empty if it cannot be
		tokens = append(tokens, part, decoded, url.PathEscape(decoded), url.QueryEscape(decoded))
	}
	slices.SortFunc(tokens, func(a, b string) int { return len(b) - len(a) }) // one may hold another
	text := err.Error()
	for _, token := range tokens {
		if len(token) >= shortestToken {
			text = strings.ReplaceAll(text, token, "...")
		}
	}
	if text == err.Error() {
		return err
	}
	return errors.New(text)
}
