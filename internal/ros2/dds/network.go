//go:build ros2 && cgo

package dds

import (
	"fmt"
	"math"
	"net"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// configXML is Cyclone's whole config, so CYCLONEDDS_URI cannot widen it.
//
//   - The participant takes one of a domain's well-known ports and asks at all the others
//     every second, so it is found without multicast.
//   - The limit on a message holds both ways, and is above that on a frame from the robot.
const configXML = `<CycloneDDS><Domain>
<General><Interfaces>%s</Interfaces><AllowMulticast>%s</AllowMulticast></General>
<Discovery>
	<ParticipantIndex>auto</ParticipantIndex><MaxAutoParticipantIndex>%d</MaxAutoParticipantIndex>
	<SPDPInterval>1s</SPDPInterval><Peers>%s</Peers>
</Discovery>
<Internal><MaxSampleSize>40MB</MaxSampleSize></Internal>
</Domain></CycloneDDS>`

func (n Network) config() string {
	if !n.Subnet {
		return fmt.Sprintf(configXML, ownInterfaces(), "false", n.lastIndex(), `<Peer address="127.0.0.1"/>`)
	}
	chosen, peers := `<NetworkInterface autodetermine="true"/>`, ""
	if n.Interface != "" {
		chosen = `<NetworkInterface name="` + n.Interface + `"/>`
	}
	for _, peer := range n.Peers {
		peers += `<Peer address="` + peer + `"/>`
	}
	// Only discovery is multicast, since Wi-Fi sends multicast at its lowest rate.
	return fmt.Sprintf(configXML, chosen, "spdp", n.lastIndex(), peers)
}

// lastIndex is the highest participant index whose ports are within both the domain's 250 and 16 bits.
func (n Network) lastIndex() int {
	firstDataPort := 7411 + 250*n.Domain // each index takes two ports
	return min(119, (math.MaxUint16-firstDataPort)/2)
}

// ownInterfaces lists loopback, and the first few of this machine's other addresses. Fast DDS
// announces only those, even to this machine, and Cyclone would not answer them from loopback.
func ownInterfaces() string {
	const most = 4 // that Cyclone takes
	list := []string{`<NetworkInterface address="127.0.0.1"/>`}
	interfaces, _ := net.Interfaces() // without them, loopback is all that there is
	for _, i := range interfaces {
		if i.Flags&net.FlagRunning == 0 || i.Flags&net.FlagLoopback != 0 {
			continue
		}
		addresses, _ := i.Addrs()
		for _, address := range addresses {
			if own, ok := address.(*net.IPNet); ok && own.IP.To4() != nil {
				list = append(list, `<NetworkInterface address="`+own.IP.String()+`" presence_required="false"/>`)
				break
			}
		}
	}
	return strings.Join(list[:min(len(list), most)], "")
}

// hearOnlyLoopback makes the kernel drop all that comes to this process's UDP sockets from
// another machine. Cyclone listens on every address, whichever interfaces it is given. What
// this machine sends to any address of its own comes by loopback.
func hearOnlyLoopback() error {
	loopback, err := net.InterfaceByName("lo")
	if err != nil {
		return err
	}
	const interfaceIndex = 0xfffff000 + 8 // SKF_AD_OFF + SKF_AD_IFINDEX
	filter := []unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: interfaceIndex},
		{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: uint32(loopback.Index), Jf: 1},
		{Code: unix.BPF_RET | unix.BPF_K, K: 0xffffffff}, // keep all of it
		{Code: unix.BPF_RET | unix.BPF_K, K: 0},
	}
	files, err := os.ReadDir("/proc/self/fd")
	if err != nil {
		return err
	}
	for _, file := range files {
		fd, _ := strconv.Atoi(file.Name())
		if protocol, err := unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_PROTOCOL); err != nil || protocol != unix.IPPROTO_UDP {
			continue
		}
		program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
		if err := unix.SetsockoptSockFprog(fd, unix.SOL_SOCKET, unix.SO_ATTACH_FILTER, &program); err != nil {
			return err
		}
	}
	return nil
}
