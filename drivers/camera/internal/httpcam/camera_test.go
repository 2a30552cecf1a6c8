package httpcam

import (
	"bufio"
	"bytes"
	"crypto/md5"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/cognet-robot/cognet/drivers/camera/internal/address"
)

// jpegOf is a noisy picture, which tests know by its width.
func jpegOf(width int) string {
	picture := image.NewGray(image.Rect(0, 0, width, 32))
	for i := range picture.Pix {
		picture.Pix[i] = byte(i * i)
	}
	var file strings.Builder
	_ = jpeg.Encode(&file, picture, nil) // a builder takes any write
	return file.String()
}

func pngOf(width int) string {
	var file strings.Builder
	_ = png.Encode(&file, image.NewGray(image.Rect(0, 0, width, 32))) // a builder takes any write
	return file.String()
}

func withThumbnail(file string) string {
	thumbnail := jpegOf(8)
	size := len(thumbnail) + 2
	return file[:2] + string([]byte{0xFF, 0xE1, byte(size >> 8), byte(size)}) + thumbnail + file[2:]
}

func serve(t *testing.T, handler http.HandlerFunc) (host string) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

// read returns the widths of some pictures.
func read(t *testing.T, source string, count int) (widths []int, err error) {
	at, err := address.Parse(source)
	if err != nil {
		return nil, err
	}
	c, err := Open(t.Context(), at)
	if err != nil {
		return nil, err
	}
	defer c.Close()
	for range count {
		p, err := c.Read()
		if err != nil {
			return widths, err
		}
		widths = append(widths, p.Width)
	}
	return widths, nil
}

func TestPicturesAreFoundHoweverTheyAreFramed(t *testing.T) {
	const multipart, head = "multipart/x-mixed-replace;boundary=b", "\r\n--b\r\nContent-Type: image/jpeg\r\n\r\n"
	a, b := jpegOf(40), jpegOf(24)
	for name, c := range map[string]struct{ stated, body string }{
		"no lengths":              {multipart, head + a + head + b},
		"no first boundary":       {multipart, "Content-Type: image/jpeg\r\n\r\n" + a + head + b},
		"wrong lengths":           {multipart, "--b\nContent-Length: 9\n\n" + a + "--b\nContent-Length: 99999\n\n" + b},
		"another boundary":        {`multipart/mixed; boundary="--a b"`, head + a + head + b + "\r\n--b--\r\n"},
		"the wrong type":          {"text/html", head + a + head + b},
		"no framing":              {"application/octet-stream", a + b},
		"thumbnails":              {multipart, head + withThumbnail(a) + head + withThumbnail(b)},
		"a text part and padding": {multipart, head + a + "\x00\x00\xFF\r\n--b\r\n\r\nmotion" + head + b},
		"one cut short":           {multipart, head + a + head + a[:len(a)-40] + head + b},
		"no end markers":          {multipart, head + a[:len(a)-2] + head + b[:len(b)-2]},
		"PNGs":                    {multipart, head + pngOf(40) + head + pngOf(24)},
	} {
		host := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", c.stated)
			fmt.Fprint(w, c.body)
		})
		if got, err := read(t, "http://"+host, 4); !slices.Equal(got, []int{40, 24, 40, 24}) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func FuzzNextPicture(f *testing.F) {
	f.Add([]byte("--b\r\n\r\n" + withThumbnail(jpegOf(16)) + "\r\n--b\r\n\r\n" + pngOf(4)))
	f.Fuzz(func(t *testing.T, stream []byte) {
		whole, dribbled := bufio.NewReader(bytes.NewReader(stream)), bufio.NewReader(iotest.OneByteReader(bytes.NewReader(stream)))
		for {
			a, err := nextPicture(whole, 0)
			b, _ := nextPicture(dribbled, 100)
			if err != nil {
				return
			} else if !bytes.Equal(a, b) || len(a) == 0 || !bytes.Contains(stream, a) {
				t.Fatalf("got %q at once, and %q byte by byte", a, b)
			}
		}
	})
}

// The examples of RFC 2617, 3.5, and RFC 7616, 3.9.1.
func TestDigestAnswersAreThoseOfTheStandards(t *testing.T) {
	const newer = `realm="http-auth@example.org", qop="auth, auth-int", nonce="7ypf/xlj9XXwfDPEoM4URrv/xwf94BcCAzFZH4GiTo0v"`
	const ownNonce = "f2/wE4q74E6zIJEtWaHKaf5wv/H5QzzpXusqGemxURZJ"
	for _, c := range []struct{ challenge, password, ownNonce, want string }{
		{`Basic realm="x", Digest realm="testrealm@host.com", qop="auth,auth-int", nonce="dcd98b7102dd2f0e8b11d0f600bfb0c093"`,
			"Circle Of Life", "0a4f113b", "6629fae49393a05397450978507c4ef1"},
		{"Digest algorithm=SHA-3, Digest algorithm=MD5, " + newer, "Circle of Life", ownNonce, "8ca523f5e9506fed4657c9700eebdbec"},
		{"Digest algorithm=SHA-256, " + newer, "Circle of Life", ownNonce, "753927fa0e85d155564e2e272a28d1802ca10daf4496794697cf8db5856cb6c1"},
	} {
		got := answer(digestChallenge([]string{c.challenge}), address.Login{User: "Mufasa", Password: c.password}, "/dir/index.html", 1, c.ownNonce)
		if !strings.Contains(got, `response="`+c.want+`"`) {
			t.Errorf("%s: got %s", c.challenge, got)
		}
	}
}

func FuzzDigestChallenge(f *testing.F) {
	f.Add(`Digest realm="a\"b", algorithm=MD5-sess, qop=auth, Basic`)
	f.Fuzz(func(t *testing.T, header string) {
		if digest := digestChallenge([]string{header}); digest != nil && !strings.Contains(answer(digest, address.Login{}, "/", 1, "n"), `response="`) {
			t.Error("no answer")
		}
	})
}

func basicCamera(password string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if _, got, ok := r.BasicAuth(); !ok || got != password {
			w.Header().Set("WWW-Authenticate", `Basic realm="cam"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		fmt.Fprint(w, jpegOf(16))
	}
}

// digestCamera takes each nonce twice.
func digestCamera(t *testing.T, password string) http.HandlerFunc {
	hash := func(text string) string { return fmt.Sprintf("%x", md5.Sum([]byte(text))) }
	given := 0
	return func(w http.ResponseWriter, r *http.Request) {
		header := r.Header.Get("Authorization")
		if strings.HasPrefix(header, "Basic") {
			t.Error("the password was sent in the clear")
		}
		ownNonce := strings.Trim(strings.TrimPrefix(regexp.MustCompile(`cnonce="\w*"`).FindString(header), "cnonce="), `"`)
		want := hash(fmt.Sprintf("%s:n%d:%08d:%s:auth:%s", hash("localhost:cam:"+password), given/2, given%2+1, ownNonce, hash("GET:"+r.RequestURI)))
		if !strings.Contains(header, want) {
			w.Header().Add("WWW-Authenticate", `Basic realm="cam"`)
			w.Header().Add("WWW-Authenticate", fmt.Sprintf(`Digest realm="cam", nonce="n%d", qop="auth"`, given/2))
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		given++
		fmt.Fprint(w, jpegOf(16))
	}
}

func TestAnyPasswordLogsIn(t *testing.T) {
	for written, password := range map[string]string{`a#b/c?d@e:f "é"`: `a#b/c?d@e:f "é"`, "100%": "100%", "a%23b": "a#b", "a%41": "a%41"} {
		for _, camera := range []http.HandlerFunc{basicCamera(password), digestCamera(t, password)} {
			if _, err := read(t, "http://localhost:"+written+"@"+serve(t, camera)+"/still?size=1", 5); err != nil {
				t.Errorf("%s: %v", written, err)
			}
		}
	}
}

func TestALoginDoesNotFollowARedirectToAnotherHost(t *testing.T) {
	_, port, _ := strings.Cut(serve(t, basicCamera("b")), ":")
	for host, follows := range map[string]bool{"127.0.0.1": true, "localhost": false} {
		first := serve(t, http.RedirectHandler("http://"+host+":"+port, http.StatusFound).ServeHTTP)
		if _, err := read(t, "http://a:b@"+first, 1); (err == nil) != follows {
			t.Errorf("%s: got %v", host, err)
		}
	}
}

func TestACameraMaySignItsOwnCertificate(t *testing.T) {
	server := httptest.NewTLSServer(basicCamera("b"))
	defer server.Close()
	if _, err := read(t, "https://a:b@"+server.Listener.Addr().String(), 1); err != nil {
		t.Error(err)
	}
}

func TestAFailureNamesItsCauseAndNoSecret(t *testing.T) {
	saying := func(status int, body string) string {
		return serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(status)
			fmt.Fprint(w, body)
		})
	}
	notHTTP := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		conn, _, _ := w.(http.Hijacker).Hijack()
		defer conn.Close()
		_, _ = io.WriteString(conn, "RTSP/1.0 400 hunter2\r\n\r\n")
	})
	for want, source := range map[string]string{
		"asks for a login":     "http://" + serve(t, basicCamera("b")),
		"refuses the login":    "http://a:hunter2@" + serve(t, digestCamera(t, "b")),
		"nothing at that path": "http://" + saying(404, ""),
		"fault of its own":     "http://" + saying(503, ""),
		"a web page":           "http://" + saying(200, "<html><img src=stream>"),
		"is empty":             "http://" + saying(200, ""),
		"cut short":            "http://" + saying(200, jpegOf(16)[:300]),
		"not HTTP":             "http://" + notHTTP,
		"does not speak TLS":   "https://" + saying(200, ""),
		"redirects":            "http://" + serve(t, http.RedirectHandler("/hunter2", http.StatusFound).ServeHTTP),
	} {
		if _, err := read(t, source+"/?pwd=hunter2", 1); !strings.Contains(fmt.Sprint(err), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
