package coordinator

import (
	_ "embed" // for the OpenAPI document
	"net/http"
	"strings"

	"github.com/goccy/go-yaml"

	"github.com/cognet-robot/cognet/internal/coordinator/dashboard"
)

const robotPath = "/api/v1/ecs/{robot}/"

// handler returns the resource to send, or nil if it has answered by itself.
type handler func(http.ResponseWriter, *http.Request) (any, error)

type route struct {
	method, path string
	handle       handler
}

func (s *Server) routes() []route {
	return []route{
		{"GET", "/api/v1/openapi.json", serveOpenAPI},
		{"GET", "/api/v1/ecs", s.listRobots},
		{"GET", "/metrics", s.serveMetrics},
		{"GET", robotPath + "coordinator/status", s.getStatus},
		{"POST", robotPath + "coordinator/start", s.start},
		{"POST", robotPath + "coordinator/stop", s.stop},
		{"POST", robotPath + "coordinator/mutations", s.mutate},
		{"GET", robotPath + "coordinator/ws", s.attachWorker},
		{"GET", robotPath + "telemetry/ws", s.serveTelemetry},
		{"GET", robotPath + "systems", s.listSystems},
		{"POST", robotPath + "systems", s.registerSystem},
		{"GET", robotPath + "systems/" + orderName, s.executionOrder},
		{"GET", robotPath + "systems/{name}", s.getSystem},
		{"PATCH", robotPath + "systems/{name}", s.updateSystem},
		{"DELETE", robotPath + "systems/{name}", s.deleteSystem},
		{"GET", robotPath + "systems/{name}/stats", s.systemStats},
		{"POST", robotPath + "systems/{name}/enable", s.switchSystem(s.Systems.setDisabled, false)},
		{"POST", robotPath + "systems/{name}/disable", s.switchSystem(s.Systems.setDisabled, true)},
		{"POST", robotPath + "systems/{name}/pause", s.switchSystem(s.Systems.setPaused, true)},
		{"POST", robotPath + "systems/{name}/resume", s.switchSystem(s.Systems.setPaused, false)},
		{"POST", robotPath + "systems/{name}/execute", s.execute},
		{"GET", robotPath + "tuning", s.listTuning},
		{"PATCH", robotPath + "tuning", s.tune},
		{"GET", robotPath + "recordings", s.listRecordings},
		{"GET", robotPath + "recordings/{file}", s.downloadRecording},
		{"GET", robotPath + "entities", s.listEntities},
		{"GET", robotPath + "entities/{id}", s.getEntity},
		{"GET", robotPath + "dashboard/ws", s.serveViewer},
		{"GET", foxglovePath, s.serveFoxglove},
	}
}

func (s *Server) handler() http.Handler {
	mux := http.NewServeMux()
	for _, route := range s.routes() {
		mux.Handle(route.method+" "+route.path, s.answer(route.handle))
	}
	mux.HandleFunc("GET /{$}", dashboard.ServePage)
	mux.Handle("/", s.answer(func(w http.ResponseWriter, r *http.Request) (any, error) { return nil, noRoute(mux, w, r) }))

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("Referrer-Policy", "no-referrer")
		noToken := s.gate.checkToken(r)
		if noToken == nil {
			connectionOf(r).Protect()
		} else {
			_ = connectionOf(r).SetWriteBuffer(anonymousBuffer) // it fails only once closed
		}
		refusal := s.gate.checkHost(r)
		if refusal == nil && !s.waivesOrigin(mux, r) {
			refusal = checkOrigin(r)
		}
		if refusal != nil {
			writeError(w, refusal)
			return
		}
		if dashboard.ServeAsset(w, r) {
			return
		}
		if noToken == nil {
			mux.ServeHTTP(w, r)
			return
		}
		w.Header().Set("WWW-Authenticate", "Bearer")
		if r.URL.Path == "/" {
			s.gate.signIn(w, r)
		} else {
			writeError(w, noToken)
		}
	})
}

// waivesOrigin lets Foxglove's page in, which is another site's. The token must then be in the
// address, where the page itself put it: a proxy might add a header to any page's request.
// A request with no token at all is let on, to be refused for that.
func (s *Server) waivesOrigin(mux *http.ServeMux, r *http.Request) bool {
	if _, pattern := mux.Handler(r); pattern != "GET "+foxglovePath {
		return false
	}
	return s.gate.isToken(r.URL.Query().Get("token")) || s.gate.checkToken(r) != nil
}

func (s *Server) answer(handle handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if name := r.PathValue("robot"); name != "" && name != s.Robot.Name {
			writeError(w, refuse(http.StatusNotFound, "robot_not_found", "this is the robot %q, not %.80q", s.Robot.Name, name))
		} else if resource, err := handle(w, r); err != nil {
			writeError(w, err)
		} else if resource != nil {
			writeJSON(w, http.StatusOK, resource)
		}
	}
}

func noRoute(mux *http.ServeMux, w http.ResponseWriter, r *http.Request) error {
	var allowed []string
	for _, method := range []string{"GET", "POST", "PATCH", "DELETE"} {
		if _, pattern := mux.Handler(&http.Request{Method: method, URL: r.URL}); pattern != "/" {
			allowed = append(allowed, method)
		}
	}
	if len(allowed) == 0 {
		return refuse(http.StatusNotFound, "not_found", "there is no route %.200q: see /api/v1/openapi.json, and write a / in a name as %%2F", r.URL.Path)
	}
	w.Header().Set("Allow", strings.Join(allowed, ", "))
	return refuse(http.StatusMethodNotAllowed, "method_not_allowed", "this route takes %s, not %.20s", strings.Join(allowed, " or "), r.Method)
}

//go:embed openapi.yaml
var openAPI []byte

func serveOpenAPI(http.ResponseWriter, *http.Request) (any, error) {
	var document map[string]any
	err := yaml.Unmarshal(openAPI, &document)
	return document, err
}
