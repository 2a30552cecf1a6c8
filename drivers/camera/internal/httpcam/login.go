package httpcam

import (
	"crypto/md5"
	"crypto/rand"
	"crypto/sha256"
	"crypto/sha512"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/cognet-robot/cognet/drivers/camera/internal/address"
)

// authenticator answers a camera's demand for a login, by Basic or Digest
// (RFC 7617 and 7616). It sends nothing unasked, so that a camera which uses
// Digest never gets the password in the clear.
type authenticator struct {
	next   *http.Transport
	host   string          // the only one that gets the login, wherever a redirect leads
	logins []address.Login // those that have not been refused

	asked  bool
	digest map[string]string // the challenge's parameters, or nil for Basic
	count  int               // of the requests that used its nonce
}

// RoundTrip implements http.RoundTripper.
func (a *authenticator) RoundTrip(request *http.Request) (*http.Response, error) {
	if len(a.logins) == 0 || request.URL.Hostname() != a.host {
		return a.next.RoundTrip(request)
	}
	for attempt := 0; ; attempt++ {
		signed := request.Clone(request.Context())
		if a.asked {
			a.sign(signed)
		}
		response, err := a.next.RoundTrip(signed)
		if err != nil || response.StatusCode != http.StatusUnauthorized {
			return response, err
		}
		if attempt > 0 { // the challenge was fresh, so the login is wrong
			if len(a.logins) == 1 {
				return response, nil
			}
			a.logins = a.logins[1:]
		}
		a.asked, a.count = true, 0
		a.digest = digestChallenge(response.Header.Values("WWW-Authenticate"))
		_ = response.Body.Close() // nothing was written to it
	}
}

// challengePart is a parameter with its value, quoted or bare, or else the name of a scheme.
var challengePart = regexp.MustCompile(`([\w-]+)(\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,]*)))?`)

var quotedPair = regexp.MustCompile(`\\(.)`)

// digestChallenge returns the first Digest challenge that can be answered, or nil.
func digestChallenge(headers []string) map[string]string {
	var digests []map[string]string
	current := map[string]string{}
	for _, part := range challengePart.FindAllStringSubmatch(strings.Join(headers, ", "), -1) {
		name := strings.ToLower(part[1])
		if part[2] != "" {
			current[name] = quotedPair.ReplaceAllString(part[3], "$1") + part[4]
			continue
		}
		current = map[string]string{}
		if name == "digest" {
			digests = append(digests, current)
		}
	}
	for _, digest := range digests {
		if hashOf(digest) != nil {
			return digest
		}
	}
	return nil
}

// hashOf returns a challenge's hash, which joins its arguments with colons, or nil for an unknown one.
func hashOf(digest map[string]string) func(...string) string {
	var sum func([]byte) any
	switch strings.TrimSuffix(strings.ToLower(digest["algorithm"]), "-sess") {
	case "", "md5":
		sum = func(data []byte) any { return md5.Sum(data) }
	case "sha-256":
		sum = func(data []byte) any { return sha256.Sum256(data) }
	case "sha-512-256":
		sum = func(data []byte) any { return sha512.Sum512_256(data) }
	default:
		return nil
	}
	return func(parts ...string) string { return fmt.Sprintf("%x", sum([]byte(strings.Join(parts, ":")))) }
}

func (a *authenticator) sign(request *http.Request) {
	if a.digest == nil {
		request.SetBasicAuth(a.logins[0].User, a.logins[0].Password)
		return
	}
	a.count++
	request.Header.Set("Authorization", answer(a.digest, a.logins[0], request.URL.RequestURI(), a.count, rand.Text()))
}

var quoting = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// answer is the Authorization header for a GET.
func answer(digest map[string]string, login address.Login, uri string, count int, ownNonce string) string {
	hash, nonce := hashOf(digest), digest["nonce"]
	secret, target := hash(login.User, digest["realm"], login.Password), hash(http.MethodGet, uri)
	if strings.HasSuffix(strings.ToLower(digest["algorithm"]), "-sess") {
		secret = hash(secret, nonce, ownNonce)
	}
	quoted := func(name, value string) string { return name + `="` + quoting.Replace(value) + `"` }
	fields := []string{quoted("username", login.User), quoted("realm", digest["realm"]), quoted("nonce", nonce), quoted("uri", uri)}
	response := hash(secret, nonce, target)
	if slices.Contains(strings.Fields(strings.ReplaceAll(digest["qop"], ",", " ")), "auth") {
		number := fmt.Sprintf("%08x", count)
		response = hash(secret, nonce, number, ownNonce, "auth", target)
		fields = append(fields, "qop=auth", "nc="+number, quoted("cnonce", ownNonce))
	}
	fields = append(fields, quoted("response", response))
	if algorithm := digest["algorithm"]; algorithm != "" {
		fields = append(fields, "algorithm="+algorithm)
	}
	if opaque, ok := digest["opaque"]; ok {
		fields = append(fields, quoted("opaque", opaque))
	}
	return "Digest " + strings.Join(fields, ", ")
}
