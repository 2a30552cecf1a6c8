package buses

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/cognet-robot/cognet/drivers"
)

// A frame in the kernel is its ID and flags, its length, three spare bytes and its data.
const canLengthAt, canDataAt = 4, 8

// canInterfaces lists the network interfaces that are CAN buses.
func (b *board) canInterfaces() (names []string) {
	for _, folder := range glob(b.class, "net/*") {
		if attribute(folder, "type") == strconv.Itoa(unix.ARPHRD_CAN) {
			names = append(names, filepath.Base(folder))
		}
	}
	return names
}

// canFolder returns an interface's folder in sysfs.
func (b *board) canFolder(name string) (string, error) {
	if all := b.canInterfaces(); !slices.Contains(all, name) {
		return "", fmt.Errorf("there is no CAN interface %s (%s): plug the adapter in, or correct the name", name, present("CAN interfaces", all))
	}
	return filepath.Join(b.class, "net", name), nil
}

// attribute reads a file of sysfs. It is empty if it cannot be read.
func attribute(folder, name string) string {
	text, _ := os.ReadFile(filepath.Join(folder, name))
	return strings.TrimSpace(string(text))
}

// CAN implements drivers.CANOpener with SocketCAN. It sets no bit rate, which takes root.
func (b *board) CAN(name string) (drivers.CAN, error) {
	folder, err := b.canFolder(name)
	if err != nil {
		return nil, err
	}
	index, indexErr := strconv.Atoi(attribute(folder, "ifindex"))
	flags, flagsErr := strconv.ParseUint(attribute(folder, "flags"), 0, 32)
	if errors.Join(indexErr, flagsErr) != nil {
		return nil, fmt.Errorf("%s went away while it was being opened: check its adapter's cable", name)
	}
	if flags&unix.IFF_UP == 0 {
		return nil, fmt.Errorf("%s is down: run sudo ip link set %[1]s up type can bitrate 250000, with your bus's own rate", name)
	}
	fd, err := unix.Socket(unix.AF_CAN, unix.SOCK_RAW|unix.SOCK_CLOEXEC, unix.CAN_RAW)
	if err != nil {
		return nil, fmt.Errorf("opening %s: %w: try sudo modprobe can-raw; a systemd unit needs AF_CAN among its RestrictAddressFamilies", name, err)
	}
	if err := unix.Bind(fd, &unix.SockaddrCAN{Ifindex: index}); err != nil {
		return nil, errors.Join(fmt.Errorf("opening %s: %w: check its adapter's cable", name, err), unix.Close(fd))
	}
	socket, err := newDescriptor(fd, name)
	if err != nil {
		return nil, fmt.Errorf("opening %s: %w", name, err)
	}
	return canSocket{socket}, nil
}

type canSocket struct{ descriptor }

func (s canSocket) Send(frame drivers.CANFrame) error {
	raw := encodeCAN(frame)
	err := s.use(func(fd uintptr) error {
		_, err := unix.Write(int(fd), raw[:])
		return err
	})
	if errors.Is(err, unix.ENOBUFS) || errors.Is(err, unix.EAGAIN) {
		return fmt.Errorf("%w: frames are not leaving: check the nodes' power, the bit rate and the terminators", err)
	}
	return err
}

func (s canSocket) Receive(timeout time.Duration) (drivers.CANFrame, bool, error) {
	var raw [unix.CAN_MTU]byte
	if n, err := s.read(raw[:], timeout); n != len(raw) { // a socket gives whole frames
		return drivers.CANFrame{}, false, err
	}
	return decodeCAN(raw), true, nil
}

func encodeCAN(frame drivers.CANFrame) (raw [unix.CAN_MTU]byte) {
	id := frame.ID
	if frame.Extended {
		id |= unix.CAN_EFF_FLAG
	}
	if frame.Remote {
		id |= unix.CAN_RTR_FLAG
	}
	binary.NativeEndian.PutUint32(raw[:], id)
	raw[canLengthAt] = byte(frame.Len)
	copy(raw[canDataAt:], frame.Data[:])
	return raw
}

func decodeCAN(raw [unix.CAN_MTU]byte) (frame drivers.CANFrame) {
	id := binary.NativeEndian.Uint32(raw[:])
	frame.Extended, frame.Remote = id&unix.CAN_EFF_FLAG != 0, id&unix.CAN_RTR_FLAG != 0
	if frame.ID = id & unix.CAN_SFF_MASK; frame.Extended {
		frame.ID = id & unix.CAN_EFF_MASK
	}
	frame.Len = min(int(raw[canLengthAt]), len(frame.Data))
	if !frame.Remote {
		copy(frame.Data[:frame.Len], raw[canDataAt:])
	}
	return frame
}
