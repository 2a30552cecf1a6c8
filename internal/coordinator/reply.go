package coordinator

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/text/jsonfield"
	"github.com/cognet-robot/cognet/internal/text/suggest"
	"github.com/cognet-robot/cognet/internal/text/textfile"
)

// Error is a refused request, as the API reports it.
type Error struct {
	Status   int             `json:"-"`
	Code     string          `json:"code"`
	Message  string          `json:"message"`
	Problems engine.Problems `json:"problems,omitempty"`
}

func (e *Error) Error() string { return e.Message }

func refuse(status int, code, format string, args ...any) error {
	return &Error{Status: status, Code: code, Message: fmt.Sprintf(format, args...)}
}

func badRequest(format string, args ...any) error {
	return refuse(http.StatusBadRequest, "bad_request", format, args...)
}

// writeError sends an error as JSON. One of no known kind is taken to mean that the loop
// is hung, busy or shutting down.
func writeError(w http.ResponseWriter, err error) {
	e, known := errors.AsType[*Error](err)
	if problems, ok := errors.AsType[engine.Problems](err); ok {
		e = &Error{http.StatusUnprocessableEntity, "check_failed", problems.Error(), problems}
	} else if !known {
		e = &Error{Status: http.StatusServiceUnavailable, Code: "unavailable", Message: err.Error()}
	}
	writeJSON(w, e.Status, map[string]*Error{"error": e})
}

func writeJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // only a client that has gone makes it fail
}

// readBody returns a body as UTF-8, whatever the editor that saved it wrote.
// Beside an error comes as much of it as could be read.
func readBody(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	body, err := io.ReadAll(textfile.NewReader(http.MaxBytesReader(w, r.Body, maxBody)))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return body, refuse(http.StatusRequestEntityTooLarge, "too_large", "a request may hold %d MiB: split it", maxBody>>20)
	} else if err != nil {
		return body, badRequest("the body cannot be read: %v", err)
	}
	body = bytes.TrimSpace(body)
	if len(body) == 0 {
		return []byte("{}"), nil
	}
	if syntax, bad := errors.AsType[*json.SyntaxError](json.Unmarshal(body, new(json.RawMessage))); bad {
		line := 1 + bytes.Count(body[:min(int(syntax.Offset), len(body))], []byte("\n"))
		return body, badRequest("the body is not JSON: line %d: %v", line, syntax)
	}
	return body, nil
}

// readObject decodes a body into a struct. An empty body is an empty object.
func readObject(w http.ResponseWriter, r *http.Request, into any) error {
	body, err := readBody(w, r)
	if err != nil {
		return err
	}
	return decodeObject(body, into)
}

// decodeObject refuses unknown and repeated keys, and words its errors without Go's types.
func decodeObject(data []byte, into any) error {
	keys := jsonfield.Names(reflect.TypeOf(into).Elem())
	var given map[string]json.RawMessage
	if json.Unmarshal(data, &given) != nil || given == nil {
		return badRequest("expected a JSON object with %s", strings.Join(keys, ", "))
	}
	err := json.Unmarshal(data, into)
	for _, key := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(keys, key) {
			return badRequest("there is no key %.80q: %s", key, suggest.ClosestOrList(key, keys))
		}
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return badRequest("%s: expected %s, found this %.80s", wrong.Field, kindWords[wrong.Type.Kind()], wrong.Value)
	}
	return cmp.Or(err, checkRepeats(data))
}

// checkRepeats refuses an object that gives a key twice, of which JSON's readers
// keep only the last. It does not look inside the values.
func checkRepeats(object []byte) error {
	decoder, seen := json.NewDecoder(bytes.NewReader(object)), map[json.Token]bool{}
	if first, _ := decoder.Token(); first != json.Delim('{') {
		return nil
	}
	for decoder.More() {
		key, _ := decoder.Token() // the caller has found it to be JSON
		if seen[key] {
			return badRequest("%.130q is given twice: keep one", key)
		}
		seen[key] = true
		_ = decoder.Decode(new(json.RawMessage))
	}
	return nil
}

var kindWords = map[reflect.Kind]string{
	reflect.Slice: "a list", reflect.Map: "an object", reflect.String: "a string",
	reflect.Bool: "true or false", reflect.Float64: "a number", reflect.Uint64: "a whole number from 0",
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
