package mqtttest

import (
	"bytes"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"time"
)

// Mosquitto is a private Mosquitto process on a free loopback port.
type Mosquitto struct {
	Address string
	config  string
	process *exec.Cmd
	exited  chan struct{}
}

// FreeAddress returns a loopback address on which nothing listens.
func FreeAddress() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), listener.Close()
}

// NewMosquitto writes a config to dir, with extra lines for its one listener,
// which is open to all unless they say otherwise. It does not start the broker.
func NewMosquitto(dir, extra string) (*Mosquitto, error) {
	address, err := FreeAddress()
	if err != nil {
		return nil, err
	}
	me, err := user.Current() // as root it would become a user who cannot read dir
	if err != nil {
		return nil, err
	}
	host, port, _ := net.SplitHostPort(address)
	m := &Mosquitto{Address: address, config: filepath.Join(dir, "mosquitto.conf")}
	text := fmt.Sprintf("user %s\nset_tcp_nodelay true\nlistener %s %s\nallow_anonymous true\n%s\n", me.Username, port, host, extra)
	return m, os.WriteFile(m.config, []byte(text), 0o600)
}

// URL is the broker's address for a plain listener.
func (m *Mosquitto) URL() string { return "tcp://" + m.Address }

// Start returns once the broker accepts connections.
func (m *Mosquitto) Start() error {
	program, err := exec.LookPath("mosquitto")
	if err != nil {
		program = "/usr/sbin/mosquitto" // not on an ordinary user's path
	}
	var output bytes.Buffer
	process, exited := exec.Command(program, "-c", m.config), make(chan struct{})
	process.Stderr = &output
	if err := process.Start(); err != nil {
		return fmt.Errorf("%w: install Debian's mosquitto", err)
	}
	m.process, m.exited = process, exited
	go func() {
		_ = process.Wait()
		close(exited)
	}()
	for began := time.Now(); time.Since(began) < Patience; {
		if conn, err := net.Dial("tcp", m.Address); err == nil {
			return conn.Close()
		}
		select {
		case <-exited:
			return fmt.Errorf("mosquitto did not start: %s", &output)
		case <-time.After(5 * time.Millisecond):
		}
	}
	m.Kill()
	return fmt.Errorf("mosquitto does not listen on %s: %s", m.Address, &output)
}

// Kill ends the broker without warning. It can be started again.
func (m *Mosquitto) Kill() {
	if m.process != nil {
		_ = m.process.Process.Kill()
		<-m.exited
	}
}
