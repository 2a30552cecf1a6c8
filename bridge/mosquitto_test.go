//go:build integration

package bridge_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	mqtt "github.com/eclipse/paho.mqtt.golang"

	"github.com/cognet-robot/cognet/internal/project/mqtttest"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/device"
	"github.com/cognet-robot/cognet/types/drive"
	"github.com/cognet-robot/cognet/types/vision"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newMosquitto(t *testing.T, extra string) *mqtttest.Mosquitto {
	t.Helper()
	m, err := mqtttest.NewMosquitto(t.TempDir(), extra)
	must(t, err)
	t.Cleanup(m.Kill)
	return m
}

func startMosquitto(t *testing.T) (url string, client *mqtttest.Client) {
	t.Helper()
	m := newMosquitto(t, "")
	must(t, m.Start())
	return m.URL(), mqtttest.Connect(t, m.URL(), everything)
}

// certify writes name.pem and name.key, signed by an authority or else by itself.
func certify(t *testing.T, dir, name string, authority *tls.Certificate) *tls.Certificate {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: name}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour),
		IsCA: authority == nil, BasicConstraintsValid: true,
	}
	if authority == nil {
		authority = &tls.Certificate{Leaf: template, PrivateKey: key}
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, authority.Leaf, &key.PublicKey, authority.PrivateKey)
	must(t, err)
	private, err := x509.MarshalPKCS8PrivateKey(key)
	must(t, err)
	path := filepath.Join(dir, name)
	must(t, os.WriteFile(path+".pem", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}), 0o600))
	must(t, os.WriteFile(path+".key", pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private}), 0o600))
	pair, err := tls.LoadX509KeyPair(path+".pem", path+".key")
	must(t, err)
	return &pair
}

func TestMosquittoOverTLSWithAPasswordAndAClientCertificate(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	in := strings.NewReplacer("DIR", dir).Replace
	authority := certify(t, dir, "ca", nil)
	certify(t, dir, "broker", authority)
	ours := certify(t, dir, "robot", authority)
	must(t, exec.Command("mosquitto_passwd", "-b", "-c", in("DIR/users"), "me", "sesame").Run())
	secure := in("cafile DIR/ca.pem\ncertfile DIR/broker.pem\nkeyfile DIR/broker.key\n")
	socket, err := mqtttest.FreeAddress()
	must(t, err)
	m := newMosquitto(t, secure+in("require_certificate true\nallow_anonymous false\npassword_file DIR/users\n")+webSocketListener(socket)+secure)
	must(t, m.Start())

	roots := x509.NewCertPool()
	roots.AddCert(authority.Leaf)
	client := mqtttest.Connect(t, "ssl://"+m.Address, everything, func(o *mqtt.ClientOptions) {
		o.SetUsername("me").SetPassword("sesame").SetTLSConfig(&tls.Config{RootCAs: roots, Certificates: []tls.Certificate{*ours}})
	})
	const all = "tls: {ca: DIR/ca.pem, cert: DIR/robot.pem, key: DIR/robot.key}"
	for section, want := range map[string]string{
		"password: sesame":                        "set mqtt.tls.ca",
		"password: sesame, tls: {ca: DIR/ca.pem}": "certificate",
		"password: sesame2, " + all:               "check mqtt.username",
	} {
		r := startRig(t, "rover", "broker: 'ssl://"+m.Address+"', username: me, "+in(section))
		r.awaitHealth(device.Lost, want)
		r.Close()
		r.do(func() {
			if strings.Contains(r.health.Error+r.log.String(), "sesame") {
				t.Errorf("the password shows: %s %s", r.health.Error, &r.log)
			}
		})
	}
	for _, url := range []string{"ssl://" + m.Address, "wss://" + socket + "/mqtt"} {
		roundTrip(t, rover(t, url, "username: me, password: sesame, "+in(all)), client)
	}
}

func webSocketListener(address string) string {
	host, port, _ := net.SplitHostPort(address)
	return fmt.Sprintf("listener %s %s\nprotocol websockets\nsocket_domain ipv4\n", port, host)
}

func roundTrip(t *testing.T, r *rig, client *mqtttest.Client) {
	t.Helper()
	client.Forget()
	client.Send(teleop, `{"linear":1}`)
	r.awaitCommands(drive.Teleop{Linear: 1})
	r.set("self", "body/pose", body.Pose{X: 1})
	client.Await(pose, `"x":1`)
	r.Close()
	client.Await(status, "offline")
}

func TestMosquittoOverWebSocket(t *testing.T) {
	t.Parallel()
	socket, err := mqtttest.FreeAddress()
	must(t, err)
	m := newMosquitto(t, webSocketListener(socket))
	must(t, m.Start())
	roundTrip(t, rover(t, "ws://"+socket, ""), mqtttest.Connect(t, m.URL(), everything))
}

func TestMosquittoThatIsAbsentAtBootAndThenRestarts(t *testing.T) {
	t.Parallel()
	m := newMosquitto(t, "")
	r := startRig(t, "rover", "broker: '"+m.URL()+"', export: {pose: {retain: true}}")
	for round := range 2 {
		r.awaitHealth(device.Lost, "start the broker")
		r.set("self", "body/pose", body.Pose{X: float64(round + 1)})
		must(t, m.Start())
		client := mqtttest.Connect(t, m.URL(), everything)
		client.Await(status, "online")
		client.Await(pose, fmt.Sprint(`"x":`, round+1))
		client.Await("cognet/rover/info/schema/body/pose", "heading")
		client.Send(teleop, `{"linear":1}`)
		r.awaitCommands(drive.Teleop{Linear: 1})
		m.Kill()
	}
}

func TestMosquittoWithRetainedCommands(t *testing.T) {
	t.Parallel()
	url, client := startMosquitto(t)
	retainedCommands(t, url, client)
}

func TestMosquittoBehindAShortStall(t *testing.T) {
	t.Parallel()
	url, client := startMosquitto(t)
	stalledCommands(t, url, client)
}

// It is not parallel, because it weighs the heap.
func TestMosquittoBehindALongStall(t *testing.T) {
	url, client := startMosquitto(t)
	proxy := mqtttest.NewProxy(t, url)
	r := rover(t, proxy.URL, "keep_alive: 3s, rate: 1000, export: {frame: {full: true, qos: 1}}")
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	before, frame := heap(), vision.Frame{Pixels: make([]byte, 1<<20)}
	proxy.Stall()
	client.Send(teleop, `{"linear":1}`)
	for range 200 { // each waits for a tick, which therefore goes on
		r.set("front", "vision/frame", frame)
	}
	if grown := heap() - before; grown > 40<<20 {
		t.Errorf("the heap grew by %d MB", grown>>20)
	}
	r.set("front", "vision/frame", nil)
	r.set("self", "body/pose", body.Pose{X: 5})
	r.awaitHealth(device.Lost, "")
	client.Send(teleop, `{"linear":2}`)
	proxy.Restore()
	r.awaitHealth(device.OK, "")
	client.Await(pose, `"x":5`)
	client.Send(teleop, `{"linear":3}`)
	r.awaitCommands(drive.Teleop{Linear: 3})
}

func TestMosquittoEvictingTwoRobotsWithOneClientID(t *testing.T) {
	t.Parallel()
	url, _ := startMosquitto(t)
	section := "broker: '" + url + "', client_id: fixed, stop_link: false"
	startRig(t, "rover", section)
	startRig(t, "rover", section).awaitHealth(device.Lost, "same name or client id")
}
