package coordinator_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/google/jsonschema-go/jsonschema"

	"github.com/cognet-robot/cognet/internal/coordinator"
	"github.com/cognet-robot/cognet/internal/coordinator/workers"
)

type content struct {
	Ref     string `json:"$ref"`
	Content map[string]struct{ Schema json.RawMessage }
}

type operation struct {
	RequestBody content
	Responses   map[string]content
}

type document struct {
	Paths      map[string]map[string]json.RawMessage
	Components struct {
		Responses map[string]content
		Schemas   map[string]map[string]any
	}
	operations map[string]operation // by "METHOD path"
	mux        http.ServeMux
	resolved   sync.Map
}

var spec = sync.OnceValue(func() *document {
	text, err := yaml.YAMLToJSON(coordinator.OpenAPI)
	d := &document{operations: map[string]operation{}}
	if err == nil {
		err = json.Unmarshal([]byte(strings.ReplaceAll(string(text), "#/components/schemas/", "#/$defs/")), d)
	}
	if err != nil {
		panic(err)
	}
	for name, schema := range d.Components.Schemas {
		if name != "Definition" && name != "Problems" { // so that a field which is not documented fails
			schema["unevaluatedProperties"] = false
		}
	}
	for path, methods := range d.Paths {
		for method, text := range methods {
			var o operation
			if json.Unmarshal(text, &o) == nil { // "parameters" is none
				d.operations[strings.ToUpper(method)+" "+path] = o
				d.mux.Handle(strings.ToUpper(method)+" "+path, http.NotFoundHandler())
			}
		}
	}
	return d
})

func (d *document) validate(c content, mediaType string, text []byte) error {
	if c.Ref != "" {
		c = d.Components.Responses[strings.TrimPrefix(c.Ref, "#/components/responses/")]
	}
	media, ok := c.Content[mediaType]
	if !ok {
		return fmt.Errorf("%s is not documented here", mediaType)
	}
	var value any = string(text)
	if mediaType == "application/json" {
		if err := json.Unmarshal(text, &value); err != nil {
			return err
		}
	}
	resolved, ok := d.resolved.Load(string(media.Schema))
	if !ok {
		whole, err := json.Marshal(map[string]any{"$defs": d.Components.Schemas, "allOf": []any{media.Schema}})
		var schema jsonschema.Schema
		if err == nil {
			err = json.Unmarshal(whole, &schema)
		}
		if err == nil {
			resolved, err = schema.Resolve(nil)
		}
		if err != nil {
			return err
		}
		d.resolved.Store(string(media.Schema), resolved)
	}
	return resolved.(*jsonschema.Resolved).Validate(value)
}

// conforms checks an exchange with the server against the OpenAPI document.
func conforms(request *http.Request, body string, response *http.Response, reply []byte) error {
	d := spec()
	mediaType, _, _ := strings.Cut(response.Header.Get("Content-Type"), ";")
	if request.URL.Path == "/" && mediaType == "text/html" || strings.HasPrefix(request.URL.Path, "/assets/") {
		return nil
	}
	if response.StatusCode >= 400 {
		return d.validate(d.Components.Responses["Error"], mediaType, reply)
	}
	_, pattern := d.mux.Handler(request)
	o := d.operations[pattern]
	if json.Valid([]byte(body)) && !strings.Contains(string(reply), `"success":false`) {
		if err := d.validate(o.RequestBody, "application/json", []byte(body)); err != nil {
			return fmt.Errorf("the request: %w", err)
		}
	}
	return d.validate(o.Responses[strconv.Itoa(response.StatusCode)], mediaType, reply)
}

func TestOpenAPIListsExactlyTheServersRoutes(t *testing.T) {
	r := newRover(t)
	served := ask[struct {
		Paths map[string]map[string]json.RawMessage
	}](r, "GET /api/v1/openapi.json", "")
	var documented []string
	for path, methods := range served.Paths {
		for method := range methods {
			if method != "parameters" {
				documented = append(documented, strings.ToUpper(method)+" "+path)
			}
		}
	}
	routes := coordinator.Routes()
	slices.Sort(routes)
	if slices.Sort(documented); !slices.Equal(documented, routes) {
		t.Errorf("documented: %q\nserved: %q", documented, routes)
	}
}

func TestOpenAPIHasEveryKeyOfADefinition(t *testing.T) {
	properties := spec().Components.Schemas["Definition"]["properties"].(map[string]any)
	definition := reflect.TypeFor[workers.Definition]()
	keys := 0
	for field := range definition.Fields() {
		if !field.IsExported() {
			continue
		}
		keys++
		if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); properties[key] == nil {
			t.Errorf("%s is not documented", key)
		}
	}
	if len(properties) != keys {
		t.Errorf("%d keys are documented, and a definition has %d", len(properties), keys)
	}
}
