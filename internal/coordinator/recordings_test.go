package coordinator_test

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/internal/recorder/recording"
	"github.com/cognet-robot/cognet/internal/recorder/stored"
)

type recordingList struct {
	Recordings []struct {
		Name    string
		Serial  int
		Size    int64
		Writing bool
	}
	More, Busy bool
}

// store puts a file among the robot's recordings, and returns its path.
func (r *rig) store(name, content string) string {
	r.Helper()
	path := filepath.Join(r.dir, "recordings", name)
	r.must(os.MkdirAll(filepath.Dir(path), 0o700))
	r.must(os.WriteFile(path, []byte(content), 0o600))
	return path
}

func recordingName(robot string, serial int64) string {
	return stored.Name(robot, serial, time.Unix(0, 0), false)
}

func expectWhole(t *testing.T, path string) {
	t.Helper()
	reader, err := recording.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	events := 0
	for range reader.Events() {
		events++
	}
	if err := reader.Damage(); err != nil || events == 0 {
		t.Errorf("the download has %d events, and then: %v", events, err)
	}
}

func TestOnlyTheRobotsOwnRecordingsAreServed(t *testing.T) {
	r := newRover(t)
	r.expect("GET recordings", "", 200, `"enabled":false,"recordings":[]`)
	for serial := range int64(101) {
		r.store(recordingName("rover", serial+1), "0123456789")
	}
	own, other, link := recordingName("rover", 1), recordingName("arm", 1), recordingName("rover", 200)
	r.must(os.Symlink("../token", filepath.Join(filepath.Dir(r.store(other, "secret")), link)))

	if list := ask[recordingList](r, "GET recordings", ""); len(list.Recordings) != 100 || list.Recordings[0].Serial != 101 || !list.More {
		t.Errorf("the first page is %+v", list)
	}
	r.expect("GET recordings?before=2", "", 200, `[{"name":"`+own+`","serial":1,"began":"1970-01-01T00:00:00Z","size":10,"simulated":false,"writing":false}],"more":false`)
	r.expect("GET recordings?before=x", "", 400, "before")
	for _, name := range []string{other, link, "..%2Ftoken", "..%2Frecordings%2F" + own, own + "%00", recordingName("rover", 300)} {
		r.expect("GET recordings/"+name, "", 404, "recording_not_found")
	}
	for _, c := range []struct {
		headers []string
		status  int
		text    string
	}{
		{nil, 200, "0123456789"},
		{[]string{"Range", "bytes=7-", "If-Range", `"10"`}, 206, "789"},
		{[]string{"Range", "bytes=7-", "If-Range", `"9"`}, 200, "0123456789"},
		{[]string{"Range", "bytes=10-"}, 416, `{"error":{"code":"bad_range"`},
		{[]string{"Authorization", ""}, 401, `{"error"`},
	} {
		if status, text := r.send("GET recordings/"+own, "", c.headers...); status != c.status || !strings.HasPrefix(text, c.text) {
			t.Errorf("with %q: %d %s", c.headers, status, text)
		}
	}
}

func TestTheFileBeingWrittenDownloadsWholeEvenWhileATickHangs(t *testing.T) {
	r := newRover(t, "record.enabled=true")
	var list recordingList
	r.until("a file has ticks", func() bool {
		list = ask[recordingList](r, "GET recordings", "")
		return len(list.Recordings) == 1 && list.Recordings[0].Writing && list.Recordings[0].Size > 1000
	})
	r.hang()
	_, content := r.send("GET recordings/"+list.Recordings[0].Name, "")
	expectWhole(t, r.store("copy.mcap", content))
}

func TestStalledDownloadsAreLimitedAndHoldUpNoStop(t *testing.T) {
	r := newRover(t)
	name := recordingName("rover", 1)
	r.must(os.Truncate(r.store(name, ""), 1<<30))
	var stalled []net.Conn
	for range 2 {
		conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(r.url, "http://"))
		r.must(err)
		defer conn.Close()
		_, err = fmt.Fprintf(conn, "GET %srecordings/%s?token=%s HTTP/1.1\r\nHost: localhost\r\n\r\n", roverPath, name, r.token)
		r.must(err)
		if line, _ := bufio.NewReader(conn).ReadString('\n'); !strings.Contains(line, "200") {
			t.Fatal(line)
		}
		stalled = append(stalled, conn)
	}
	if status, text := r.send("GET recordings/"+name, "", "Range", "bytes=0-0"); status != http.StatusTooManyRequests {
		t.Errorf("a third download: %d %q", status, text)
	}
	r.expect("GET recordings", "", 200, `"busy":true`)
	r.drive()
	r.set("self", `"safety/stop": {"engaged": true}`)
	r.awaitHalt()
	r.must(stalled[0].Close())
	r.until("a place is free", func() bool { return !ask[recordingList](r, "GET recordings", "").Busy })
}
