package coordinator

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"net/http"
	"slices"
	"strconv"

	"github.com/cognet-robot/cognet/internal/recorder/mcap"
	"github.com/cognet-robot/cognet/internal/recorder/stored"
)

const recordingsPerPage = 100

// Recordings says where a robot's recordings are. Their routes never wait for the tick, nor it for them.
type Recordings struct {
	Dir string
	// Current returns the name of the file that is being written, if one is, and whether this run is recorded at all.
	Current func() (name string, enabled bool)
}

type recordingList struct {
	Enabled    bool              `json:"enabled"`
	Recordings []listedRecording `json:"recordings"`
	More       bool              `json:"more"`
	Busy       bool              `json:"busy"` // a download would be refused
}

type listedRecording struct {
	stored.File
	Writing bool `json:"writing"`
}

func (s *Server) listRecordings(_ http.ResponseWriter, r *http.Request) (any, error) {
	before := int64(math.MaxInt64)
	if query := r.URL.Query(); query.Has("before") {
		var err error
		if before, err = strconv.ParseInt(query.Get("before"), 10, 64); err != nil || before < 1 {
			return nil, badRequest("before: expected the serial of the last recording that was listed")
		}
	}
	files, err := stored.List(s.Recordings.Dir, s.Robot.Name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the recordings cannot be listed: %w", err)
	}
	current, enabled := s.Recordings.Current()
	list := recordingList{Enabled: enabled, Recordings: []listedRecording{}, Busy: len(s.downloads) == maxDownloads}
	for _, file := range slices.Backward(files) {
		if file.Serial >= before {
			continue
		}
		if len(list.Recordings) == recordingsPerPage {
			list.More = true
			break
		}
		list.Recordings = append(list.Recordings, listedRecording{file, file.Name == current})
	}
	return list, nil
}

func (s *Server) downloadRecording(w http.ResponseWriter, r *http.Request) (any, error) {
	if !s.downloads.take() {
		return nil, refuse(http.StatusTooManyRequests, "too_many_requests", "%d downloads are under way, which is the limit: wait for one to end", maxDownloads)
	}
	defer s.downloads.free()
	name := r.PathValue("file")
	current, _ := s.Recordings.Current() // before the size is taken, since the file may be finished in between
	file, info, err := stored.Open(s.Recordings.Dir, s.Robot.Name, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, refuse(http.StatusNotFound, "recording_not_found", "this robot has no recording %.200q: give a name exactly as GET recordings lists it; the oldest are deleted to make room", name)
	} else if err != nil {
		return nil, fmt.Errorf("the recording cannot be opened: %w", err)
	}
	defer file.Close()
	content := io.NewSectionReader(file, 0, info.Size())
	if name == current {
		if content, err = mcap.SoFar(file, info.Size()); err != nil {
			return nil, fmt.Errorf("%s cannot be read: %w", name, err)
		}
	}
	_ = connectionOf(r).SetWriteBuffer(downloadBuffer) // it fails only once closed
	return nil, sendFile(w, r, name, content)
}
