//go:build integration

package workers

import (
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const pythonProbe = "testdata/probe/python.system.py"

func TestPythonWorkerRunsOnWebsockets9(t *testing.T) {
	older, err := filepath.Abs("testdata/websockets9")
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("PYTHONPATH", older)
	t.Setenv("PYTHONDONTWRITEBYTECODE", "1")
	p := newProbe(t, pythonProbe, patience)
	attachPastRefusals(t, p, pythonProbe, "does not speak WebSocket", func(w http.ResponseWriter) {
		if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
			_, _ = io.WriteString(conn, "SSH-2.0\r\n")
			conn.Close()
		}
	})
	if strings.Contains(p.log.String(), "Traceback") {
		t.Errorf("the worker crashed:\n%s", p.log.String())
	}
}

func TestPythonWorkerSaysWhatIsTooOld(t *testing.T) {
	for name, c := range map[string]struct{ file, text, want string }{
		"python":     {"sitecustomize.py", "import sys; sys.version_info = (3, 6, 9)", "needs Python 3.8 or later"},
		"websockets": {"websockets.py", "__version__ = '8.1'", "has 8.1. Run pip install 'websockets>=9.1'"},
		"numpy":      {"numpy.py", "__version__ = '1.17.4'", "has 1.17. Run pip install 'numpy>=1.21'"},
		"missing":    {"numpy.py", "raise ImportError('gone')", "cannot import it (gone)"},
	} {
		t.Run(name, func(t *testing.T) {
			folder := t.TempDir()
			p := newProbe(t, pythonProbe, patience)
			p.must(os.WriteFile(filepath.Join(folder, c.file), []byte(c.text), 0o600))
			t.Setenv("PYTHONPATH", folder)
			p.launcher.Python = "/usr/bin/python3"
			ctx, cancel := context.WithTimeout(t.Context(), patience)
			defer cancel()
			err := p.launcher.Attach(ctx, pythonProbe, "not an address, so that nothing is dialled", "")
			if log := p.log.String(); err == nil || !strings.Contains(log, c.want) || strings.Contains(log, "Traceback") {
				t.Errorf("got %v, want it to give up and say %q, but the log is:\n%s", err, c.want, log)
			}
		})
	}
}
