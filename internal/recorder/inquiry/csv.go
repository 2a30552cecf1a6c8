package inquiry

import (
	"encoding/csv"
	"encoding/json"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/cognet-robot/cognet/internal/recorder/recording"
)

// CSV writes a log for a spreadsheet. An array is one cell of JSON.
type CSV struct {
	out     *csv.Writer
	wide    bool
	started bool
	columns map[string][]column // by schema
	header  []column            // of a wide table
}

// column is the path of a field that is not an object.
type column []string

// NewCSV returns a table with a row for each write and a column for each field
// if it is wide, which suits one component, and else with a row for each field.
func NewCSV(out io.Writer, wide bool) *CSV {
	return &CSV{out: csv.NewWriter(out), wide: wide, columns: map[string][]column{}}
}

// Write adds a write. A removal has empty cells.
func (c *CSV) Write(w *Write, schema json.RawMessage) error {
	columns, known := c.columns[string(schema)]
	if !known {
		columns = leaves(schema, nil)
		c.columns[string(schema)] = columns
	}
	c.start(columns)
	front := []string{strconv.FormatUint(w.Tick, 10), strconv.FormatFloat(w.Seconds, 'f', -1, 64), asText(string(w.Entity)), asText(w.Component)}
	value, _ := recording.Members(w.Value)
	cell := cell
	if _, unknown := recording.AsNotRestored(w.Value); unknown { // empty cells would look like a removal
		cell = func([]recording.Member, column) string { return "not restored" }
	}
	switch {
	case c.wide:
		for _, column := range c.header {
			front = append(front, cell(value, column))
		}
		return c.out.Write(front)
	case len(w.Value) == 0 || len(columns) == 0:
		return c.out.Write(append(front, "", ""))
	}
	for _, column := range columns {
		if err := c.out.Write(append(front, column.name(), cell(value, column))); err != nil {
			return err
		}
	}
	return nil
}

func (c *CSV) start(columns []column) {
	if c.started {
		return
	}
	c.started, c.header = true, columns
	names := []string{"tick", "time", "entity", "component", "field", "value"}
	if c.wide {
		names = names[:4]
		for _, column := range columns {
			// A field may share its name with one of the first four columns.
			if name := column.name(); name == "tick" || name == "time" || name == "entity" || name == "component" {
				names = append(names, "value."+name)
			} else {
				names = append(names, name)
			}
		}
	}
	_ = c.out.Write(names) // Close reports the error
}

// Close writes out what is buffered.
func (c *CSV) Close() error {
	c.start(nil)
	c.out.Flush()
	return c.out.Error()
}

func (c column) name() string { return asText(strings.Join(c, ".")) }

// deepestColumn bounds the work that a schema from a file can ask for.
const deepestColumn = 32

func leaves(schema json.RawMessage, at column) (columns []column) {
	keywords, _ := recording.Members(schema)
	properties, _ := recording.Members(recording.Lookup(keywords, "properties"))
	if len(at) > 0 && (len(properties) == 0 || len(at) == deepestColumn) {
		return []column{at}
	}
	for _, p := range properties {
		columns = append(columns, leaves(p.Value, append(at[:len(at):len(at)], p.Name))...)
	}
	return columns
}

func cell(object []recording.Member, path column) string {
	value := recording.Lookup(object, path[0])
	if len(path) > 1 {
		inner, _ := recording.Members(value)
		return cell(inner, path[1:])
	}
	var text string
	if len(value) > 0 && value[0] == '"' && json.Unmarshal(value, &text) == nil {
		return asText(text)
	}
	return string(value)
}

var (
	formula = regexp.MustCompile(`^(\s*[=+\-@]|[\t\r\n])`)
	// A recording keeps these numbers as strings.
	negativeNumber = regexp.MustCompile(`^-(Infinity|\d{16,19})$`)
)

// asText keeps a spreadsheet from running text as a formula.
func asText(text string) string {
	if formula.MatchString(text) && !negativeNumber.MatchString(text) {
		return "'" + text
	}
	return text
}
