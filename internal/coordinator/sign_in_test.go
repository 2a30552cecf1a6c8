package coordinator

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
)

func signInWith(token, query string) *httptest.ResponseRecorder {
	reply := httptest.NewRecorder()
	newGate(Options{Token: token}, true).signIn(reply, &http.Request{URL: &url.URL{Path: "/", RawQuery: query}})
	return reply
}

func TestAPastedTokenIsFound(t *testing.T) {
	for _, c := range []struct{ token, pasted string }{
		{"ABC", "ABC "},
		{"ABC", "\t\u200bABC\u00a0\r\n"},
		{"ABC", "http://127.0.0.1:8080/?token=ABC"},
		{"ABC", "dashboard  http://rover.local:8080/?a=b&token=ABC#values "},
		{"a+b/c&d", "http://127.0.0.1:8080/?token=a%2Bb%2Fc%26d"},
		{"a?token=b%", " a?token=b%"},
	} {
		reply := signInWith(c.token, "token="+url.QueryEscape(c.pasted))
		if to := reply.Header().Get("Location"); reply.Code != http.StatusSeeOther || to != "?token="+url.QueryEscape(c.token) {
			t.Errorf("%q: %d to %q", c.pasted, reply.Code, to)
		}
	}
}

func TestOnlyAWrongTokenIsCalledWrong(t *testing.T) {
	for query, wrong := range map[string]bool{"": false, "token=": true, "token=+": true, "token=AB": true, "token=abc": true, "token=/?token=ABCD": true} {
		reply := signInWith("ABC", query)
		if said := strings.Contains(reply.Body.String(), `role="alert">That token is wrong`); reply.Code != http.StatusUnauthorized || said != wrong {
			t.Errorf("%q: %d, and called wrong: %t", query, reply.Code, said)
		}
	}
}

// Any token is found in the address that is printed for it, and no text without the token gets in.
func FuzzPastedToken(f *testing.F) {
	f.Add("a+b%2", " http://x/?token=%zz&token=a")
	f.Fuzz(func(t *testing.T, token, other string) {
		if token == "" || CheckToken(token) != nil {
			return
		}
		address := "http://127.0.0.1:8080/?token=" + url.QueryEscape(token)
		if reply := signInWith(token, "token="+url.QueryEscape(address)); reply.Code != http.StatusSeeOther {
			t.Fatalf("%q: %d", address, reply.Code)
		}
		longer := token + strings.Repeat("x", len(other))
		if reply := signInWith(longer, "token="+url.QueryEscape(other)); reply.Code != http.StatusUnauthorized {
			t.Fatalf("%q was taken for %q", other, longer)
		}
	})
}
