package arduino

import (
	"bytes"
	"strconv"
)

// sketchAppend builds a request with two arguments.
func sketchAppend(dst []byte, command byte, left, right int32) []byte {
	dst = strconv.AppendInt(append(dst, command, ' '), int64(left), 10)
	return append(strconv.AppendInt(append(dst, ' '), int64(right), 10), '\r')
}

// sketchNumbers finds the first line that ends in exactly len(into) numbers.
// Whatever else comes before them on the line is an echo or noise.
func sketchNumbers(received []byte, into []int32) bool {
	for {
		line, rest, whole := bytes.Cut(received, []byte("\r\n"))
		if !whole {
			return false
		}
		start := len(line)
		for start > 0 && bytes.IndexByte([]byte("0123456789- "), line[start-1]) >= 0 {
			start--
		}
		received = rest
		if parseNumbers(line[start:], into) {
			return true
		}
	}
}

func parseNumbers(text []byte, into []int32) bool {
	for i := range into {
		word, rest, more := bytes.Cut(text, []byte(" "))
		n, err := strconv.ParseInt(string(word), 10, 32)
		if err != nil || more != (i < len(into)-1) {
			return false
		}
		into[i], text = int32(n), rest
	}
	return true
}

func sketchOK(received []byte) bool { return bytes.Contains(received, []byte("OK\r\n")) }

// sketchNearlyOK also finds an OK that noise has damaged.
func sketchNearlyOK(received []byte) bool {
	return sketchOK(received) || len(received) <= len("OK\r\n") && bytes.ContainsAny(received, "OK")
}

func sketchRefused(received []byte) bool {
	return bytes.Contains(received, []byte("Invalid Command\r\n"))
}

// sketchBaud finds the reply to "b": the port's baud rate or, since a board on
// native USB answers at any, one of the usual ones.
func sketchBaud(received []byte, portBaud int) bool {
	for _, baud := range []string{strconv.Itoa(portBaud), "9600", "19200", "38400", "57600", "115200", "230400", "250000", "500000", "1000000"} {
		at := bytes.Index(received, []byte(baud+"\r\n"))
		if at == 0 || at > 0 && bytes.IndexByte([]byte("0123456789- "), received[at-1]) < 0 {
			return true
		}
	}
	return false
}
