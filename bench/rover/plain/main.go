// Command plain is the rover's baseline: the loop that a Go programmer would write for
// one RoboClaw, with no middleware. It ticks at 100 Hz, and on every second tick makes
// the four exchanges that cognet's driver makes. Its argument is the serial port.
package main

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"log"
	"math"
	"os"
	"syscall"
	"time"

	"golang.org/x/term"
)

const (
	address = 0x80

	readTimeout, setDuties, readEncoders             = 15, 34, 78
	readStatus, readVolts, readAmps, readTemperature = 90, 24, 49, 82

	metresPerCount = 2 * math.Pi * 0.035 / 1440
	track          = 0.18
)

var slowQueries = []struct {
	command byte
	size    int
}{{readStatus, 4}, {readVolts, 2}, {readAmps, 4}, {readTemperature, 2}}

type rover struct {
	port          *os.File
	turn          int
	left, right   int32
	x, y, heading float64
}

func main() {
	port, err := open(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	r := rover{port: port}
	ticker := time.NewTicker(10 * time.Millisecond)
	for tick := 0; ; tick++ {
		<-ticker.C
		if tick%2 != 0 {
			continue
		}
		if err := r.poll(); err != nil {
			log.Print(err)
		}
	}
}

func open(path string) (*os.File, error) {
	fd, err := syscall.Open(path, syscall.O_RDWR|syscall.O_NOCTTY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	_, err = term.MakeRaw(fd)
	return os.NewFile(uintptr(fd), path), err
}

func (r *rover) poll() error {
	stop := []byte{address, setDuties, 0, 0, 0, 0}
	if _, err := r.exchange(binary.BigEndian.AppendUint16(stop, crc(stop)), 1); err != nil {
		return err
	}
	r.turn = (r.turn + 1) % len(slowQueries)
	if _, err := r.read(slowQueries[r.turn].command, slowQueries[r.turn].size); err != nil {
		return err
	}
	counts, err := r.read(readEncoders, 8)
	if err != nil {
		return err
	}
	r.move(int32(binary.BigEndian.Uint32(counts)), int32(binary.BigEndian.Uint32(counts[4:])))
	_, err = r.read(readTimeout, 1)
	return err
}

func (r *rover) move(left, right int32) {
	dl, dr := float64(left-r.left)*metresPerCount, float64(right-r.right)*metresPerCount
	r.left, r.right = left, right
	r.heading += (dr - dl) / track
	r.x += (dl + dr) / 2 * math.Cos(r.heading)
	r.y += (dl + dr) / 2 * math.Sin(r.heading)
}

func (r *rover) read(command byte, size int) ([]byte, error) {
	request := []byte{address, command}
	reply, err := r.exchange(request, size+2)
	if err != nil {
		return nil, err
	}
	if crc(append(request, reply[:size]...)) != binary.BigEndian.Uint16(reply[size:]) {
		return nil, fmt.Errorf("the reply to command %d is corrupt", command)
	}
	return reply[:size], nil
}

func (r *rover) exchange(request []byte, size int) ([]byte, error) {
	_, err := r.port.Write(request)
	if err = errors.Join(err, r.port.SetReadDeadline(time.Now().Add(50*time.Millisecond))); err != nil {
		return nil, err
	}
	reply := make([]byte, size)
	_, err = io.ReadFull(r.port, reply)
	return reply, err
}

func crc(data []byte) (sum uint16) {
	for _, b := range data {
		sum ^= uint16(b) << 8
		for range 8 {
			sum = sum<<1 ^ sum>>15*0x1021
		}
	}
	return sum
}
