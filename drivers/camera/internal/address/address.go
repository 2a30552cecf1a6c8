// Package address reads a camera's URL as people write it, with a password that
// nobody escaped. It also says in plain words why a connection failed. No error
// of this package quotes the URL.
package address

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"regexp"
	"strings"
)

// Address is a URL with its login taken out.
type Address struct {
	Scheme string // in lower case
	Host   string // with its port, if it has one
	Rest   string // the path and the query, as they were written
	// Logins are the ways to read the login, the likeliest first. There are two
	// if it holds something like %41, which may be an escape or may be itself.
	Logins []Login
}

// Login is a name and a password, unescaped.
type Login struct{ User, Password string }

var hostAndPort = regexp.MustCompile(`^([\pL\pN_.~-]*|\[[0-9A-Fa-f:.]+(?:%[\w.-]+)?\])(:[0-9]{1,5})?$`)

// IsHost reports whether a text can be a host's name or IP address, with or without a port.
func IsHost(text string) bool { return hostAndPort.MatchString(text) }

// reading is one guess at where the login ends.
type reading struct {
	login, host, rest string
	isIP, hasPort     bool
}

// readFrom guesses that the host starts at an index.
func readFrom(text string, start int) (r reading, ok bool) {
	r.login, r.host = text[:max(start-1, 0)], text[start:]
	if end := strings.IndexAny(r.host, "/?#"); end >= 0 {
		r.host, r.rest = r.host[:end], r.host[end:]
	}
	match := hostAndPort.FindStringSubmatch(r.host)
	if match == nil || r.host == "" {
		return r, false
	}
	_, err := netip.ParseAddr(strings.Trim(match[1], "[]"))
	r.isIP, r.hasPort = err == nil, match[2] != ""
	return r, true
}

// yieldsTo reports whether a later @ ends the login, so that what r takes for
// the host is a part of the password. If not, that @ is in r's path or query.
func (r reading) yieldsTo(later reading) bool {
	if r.isIP || !strings.Contains(r.login+r.host, ":") {
		return false
	}
	between := r.rest[:len(r.rest)-len(later.rest)]
	return later.isIP || later.hasPort || strings.HasPrefix(between, "#") || later.rest != "" && !strings.Contains(between, "=")
}

// Parse reads scheme://user:password@host/rest. The password may hold any character.
func Parse(source string) (Address, error) {
	scheme, text, _ := strings.Cut(source, "://")
	scheme = strings.ToLower(scheme)
	if scheme == "file" || scheme == "unix" { // they name a path, and have no host
		return Address{Scheme: scheme, Rest: text}, nil
	}
	best, found := readFrom(text, 0)
	for i, c := range text {
		if c != '@' {
			continue
		}
		if later, ok := readFrom(text, i+1); ok && (!found || best.yieldsTo(later)) {
			best, found = later, true
		}
	}
	if !found {
		return Address{}, errors.New("the address names no host: after the scheme, write USER:PASSWORD@HOST:PORT/PATH, where the login and the port may be left out")
	}
	return Address{Scheme: scheme, Host: best.host, Rest: best.rest, Logins: logins(best.login)}, nil
}

func logins(text string) []Login {
	if text == "" {
		return nil
	}
	var written Login
	written.User, written.Password, _ = strings.Cut(text, ":")
	unescaped := Login{unescape(written.User), unescape(written.Password)}
	switch {
	case unescaped == written:
		return []Login{written}
	case strings.ContainsAny(written.Password, "/?#@ "): // whoever escapes would have escaped these
		return []Login{written, unescaped}
	}
	return []Login{unescaped, written}
}

func unescape(text string) string {
	if unescaped, err := url.PathUnescape(text); err == nil {
		return unescaped
	}
	return text
}

// URLs returns a well-formed URL for each reading of the login, or one without any.
func (a Address) URLs() (urls []string) {
	for _, l := range a.Logins {
		const special = "%@/?#[]+" // and no more, since FFmpeg has room for 127 bytes of login
		urls = append(urls, a.url(escape(l.User, special+":")+":"+escape(l.Password, special)+"@"))
	}
	if urls == nil {
		return []string{a.WithoutLogin()}
	}
	return urls
}

// WithoutLogin returns a well-formed URL, which may still have a secret in its path or query.
func (a Address) WithoutLogin() string { return a.url("") }

// IsHTTP reports whether the scheme is http or https.
func (a Address) IsHTTP() bool { return a.Scheme == "http" || a.Scheme == "https" }

var percent = regexp.MustCompile(`%(?:[0-9A-Fa-f]{2})?`)

func (a Address) url(login string) string {
	rest := a.Rest
	if a.IsHTTP() { // a fragment would mean nothing to a camera, so a # is part of a password in the query
		rest = percent.ReplaceAllStringFunc(rest, func(match string) string {
			if match == "%" {
				return "%25"
			}
			return match
		})
		rest = escape(rest, "#")
	}
	return a.Scheme + "://" + login + a.Host + rest
}

// escape also escapes spaces and whatever is not printable ASCII.
func escape(text, special string) string {
	var out strings.Builder
	for _, b := range []byte(text) {
		if b <= ' ' || b > '~' || strings.IndexByte(special, b) >= 0 {
			fmt.Fprintf(&out, "%%%02X", b)
		} else {
			out.WriteByte(b)
		}
	}
	return out.String()
}
