// Package hints makes a printed hint name the program that printed it. A user's own
// program has systems and drivers that the stock one lacks, so "cognet replay FILE"
// would send them to the wrong binary.
//
// Messages everywhere are written with "cognet", and are rewritten on their way out.
package hints

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strings"
	"sync/atomic"
	"unicode"
)

const stock = "cognet"

// hint is the stock name before a command, unless it is the end of a path or of another word.
// It leaves out "new", which needs nothing of a user's.
var hint = regexp.MustCompile(`(^|[^\w./-]|\\n)` + stock + `( (?:(?:prepare|check|run|worker|version|scan|doctor|calibrate|motor|stop|get|set|tune|play|` +
	`system|coordinator|hil|replay|fuse|debug|help|completion)\b|--help|\[command\]|\[flags\]))`)

var program atomic.Pointer[string]

// Program is what to type to run this program again.
func Program() string {
	if name := program.Load(); name != nil && *name != "" {
		return *name
	}
	return stock
}

// SetProgram is given what Program shall return.
func SetProgram(name string) { program.Store(&name) }

var (
	plainWord = regexp.MustCompile(`^[\pL\pN_./+@:=,-]+$`)
	goRun     = regexp.MustCompile(`/go-build[^/]*/(b\d+/exe|[0-9a-f]{2}/[0-9a-f]+-d)/[^/]+$`)
)

// Typed returns what to type to run the program that was started as argument zero.
func Typed(zero string) string {
	switch {
	case zero == "" || strings.ContainsFunc(zero, func(r rune) bool { return !unicode.IsPrint(r) || strings.ContainsRune(`'"\`, r) }):
		return stock // it would need other quoting in a shell, a log and JSON
	case goRun.MatchString(zero):
		if info, ok := debug.ReadBuildInfo(); ok && plainWord.MatchString(info.Path) && info.Path != "command-line-arguments" {
			return "go run " + info.Path
		}
		return "go run ."
	case isOnPath(zero):
		zero = filepath.Base(zero)
	}
	if !plainWord.MatchString(zero) {
		return "'" + zero + "'"
	}
	return zero
}

// isOnPath reports whether a program's bare name leads to the same file.
func isOnPath(path string) bool {
	found, err := exec.LookPath(filepath.Base(path))
	if err != nil {
		return false
	}
	a, errA := os.Stat(path)
	b, errB := os.Stat(found)
	return errA == nil && errB == nil && os.SameFile(a, b)
}

// Rewrite names this program in a text's hints.
func Rewrite(text string) string {
	name := Program()
	if name == stock {
		return text
	}
	return hint.ReplaceAllString(text, "${1}"+strings.ReplaceAll(name, "$", "$$")+"${2}")
}

// Writer rewrites the hints in what passes through it. A hint must be within one write.
type Writer struct{ To io.Writer }

func (w Writer) Write(data []byte) (int, error) {
	if Program() == stock {
		return w.To.Write(data)
	}
	if _, err := io.WriteString(w.To, Rewrite(string(data))); err != nil {
		return 0, err
	}
	return len(data), nil
}

// Unwrap returns the writer behind a Writer, and any other as it is.
func Unwrap(w io.Writer) io.Writer {
	if rewriting, is := w.(Writer); is {
		return rewriting.To
	}
	return w
}
