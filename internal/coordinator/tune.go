package coordinator

import (
	"encoding/json"
	"net/http"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/coordinator/tuning"
)

func (s *Server) listTuning(_ http.ResponseWriter, r *http.Request) (any, error) {
	var settings []tuning.Setting
	err := s.Loop.Do(r.Context(), func(*engine.World) { settings = s.Tuner.List() })
	return settings, err
}

// tune makes a change before it saves it, because a lower speed must not wait for the disk.
func (s *Server) tune(w http.ResponseWriter, r *http.Request) (any, error) {
	change, err := readChange(w, r)
	if err != nil {
		return nil, err
	}
	if change.Save { // so that the file ends with the values of the last change
		s.savingTuning.Lock()
		defer s.savingTuning.Unlock()
	}
	var result tuning.Result
	err = between(r.Context(), s.Loop, func(w *engine.World) (err error) {
		result, err = s.Tuner.Apply(w, change, "http "+r.RemoteAddr)
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, setting := range result.Settings {
		s.Log.Info("tuned", "key", setting.Key, "value", string(setting.Value), "from", r.RemoteAddr)
	}
	if change.Save {
		if err := s.Tuner.Save(result); err != nil {
			return nil, notDurable(err)
		}
	}
	return result, nil
}

func readChange(w http.ResponseWriter, r *http.Request) (change tuning.Change, err error) {
	body, err := readBody(w, r)
	if err == nil {
		err = decodeObject(body, &change)
	}
	if err != nil {
		return change, err
	}
	if len(change.Set)+len(change.Reset) == 0 && !change.ResetAll && !change.Save {
		return change, badRequest(`say what to change, as in {"set": {"drive.max_speed": 0.2}}`)
	}
	var given struct{ Set json.RawMessage }
	_ = json.Unmarshal(body, &given) // it has been decoded once
	return change, checkRepeats(given.Set)
}
