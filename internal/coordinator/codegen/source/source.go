// Package source reads type and system declarations from Go, Python,
// TypeScript and Rust files, without running them. It knows the small part of
// each language that describes plain data, and reports anything else.
package source

import (
	"errors"
	"fmt"
	"path"
	"strings"
)

const (
	// MaxFileSize is the size of the largest file that is read.
	MaxFileSize = 1 << 20
	maxNesting  = 64
	maxLength   = 1 << 16 // of a fixed array
)

// Kind is a sort of value. A scalar's kind is its name in Go.
type Kind string

// The kinds that are not numbers, and the numbers that a language defaults to.
const (
	Bool    Kind = "bool"
	String  Kind = "string"
	List    Kind = "list"
	Struct  Kind = "struct"
	Named   Kind = "named" // a reference that has not been looked up yet
	Uint8   Kind = "uint8"
	Int64   Kind = "int64"
	Float64 Kind = "float64"
)

// Numbers maps every kind of number to its short name, which is Rust's and the
// worker protocol's.
var Numbers = map[Kind]string{
	"int8": "i8", "int16": "i16", "int32": "i32", "int64": "i64",
	"uint8": "u8", "uint16": "u16", "uint32": "u32", "uint64": "u64",
	"float32": "f32", "float64": "f64",
}

// Type is the type of a field.
type Type struct {
	Kind Kind
	Elem *Type    // of a List
	Len  int      // of a List whose length is fixed
	Enum []string // the values that a String may take
	Path []string // of a Named, with imports expanded, such as body and Vec3
	Decl *Decl    // a Struct's fields, or where an Enum got its name
	Unit string   // where the type itself implies one
}

// Field is one field of a struct. Its name is the one used in JSON.
type Field struct {
	Name, Doc      string
	Line           int
	Type           Type
	Unit, Min, Max string
	Required       bool
	Added          bool // after its type was released, so code that leaves it out must still compile
}

// Decl is a declared type: a struct, or another name for Alias.
type Decl struct {
	Name, Doc string
	File      string // with slashes
	Line      int
	Exported  bool
	Fields    []Field
	Alias     *Type
	Problems  Problems // the parts of it that are not supported
}

// Folder is the name of the folder that holds the declaration.
func (d *Decl) Folder() string { return path.Base(path.Dir(d.File)) }

// Problem is something wrong at one place in a file.
type Problem struct {
	File    string `json:"file"`
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
}

func (p Problem) Error() string {
	if p.Line == 0 {
		return p.File + ": " + p.Message
	}
	return fmt.Sprintf("%s:%d: %s", p.File, p.Line, p.Message)
}

// Problems is an error that lists several problems, one a line.
type Problems []Problem

func (ps Problems) Error() string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = p.Error()
	}
	return strings.Join(lines, "\n")
}

// Add appends a problem.
func (ps *Problems) Add(file string, line int, format string, args ...any) {
	*ps = append(*ps, Problem{file, line, fmt.Sprintf(format, args...)})
}

// ParseTypes returns the types that a file declares, and the problems that
// belong to none of them. The file's extension gives its language.
func ParseTypes(file, text string) ([]*Decl, Problems) {
	if path.Ext(file) == ".go" {
		return parseGo(file, text)
	}
	p, tokens := newParser(file, text)
	switch p.language {
	case python:
		p.pythonFile(tokens)
	case typescript:
		p.typescriptFile(tokens)
	case rust:
		p.rustFile(tokens)
	}
	return p.decls, p.problems
}

// The reasons that every language has for refusing a type.
var (
	errOptional = errors.New("a field cannot be optional, since one that is left out is zero: add a boolean field that says whether it is valid")
	errMap      = errors.New("a map has no fixed order: use a list of structs that hold key and value, or one entity for each key")
	errGeneric  = errors.New("generic types are not supported: declare one type for each use")
	errInherits = errors.New("inheritance is not supported: repeat the fields, or hold the other type in a field")
	errTuple    = errors.New("the items of a tuple must be of one type: use a struct with named fields")
	errLength   = fmt.Errorf("the length of an array must be a number from 1 to %d: write it out, or use a list", maxLength)
	errNesting  = fmt.Errorf("this is nested more than %d deep", maxNesting)
)

func unsupported(what string) error {
	return fmt.Errorf("%s is not supported: a field holds a boolean, a number, a string, a list or another declared type", what)
}

func listOf(elem Type, length int) Type { return Type{Kind: List, Elem: &elem, Len: length} }

// addField takes the field's tags (@unit, @min, @max, @required) out of its
// comment, and adds the field or its problem to the declaration.
func (d *Decl) addField(f Field, err error) {
	if err != nil {
		d.Problems.Add(d.File, f.Line, "%s.%s: %v", d.Name, f.Name, err)
		return
	}
	tags := map[string]*string{"@unit": &f.Unit, "@min": &f.Min, "@max": &f.Max}
	var prose []string
	for words := strings.Fields(f.Doc); len(words) > 0; words = words[1:] {
		switch value := tags[words[0]]; {
		case words[0] == "@required":
			f.Required = true
		case value == nil:
			prose = append(prose, words[0])
		case len(words) == 1:
			d.Problems.Add(d.File, f.Line, "%s.%s: %s needs a value after it", d.Name, f.Name, words[0])
		default:
			words = words[1:]
			*value = words[0]
		}
	}
	f.Doc = strings.Join(prose, " ")
	d.Fields = append(d.Fields, f)
}

func (d *Decl) refuse(err error) { d.Problems.Add(d.File, d.Line, "%s: %v", d.Name, err) }

func (d *Decl) setAlias(t Type, err error) {
	if err != nil {
		d.refuse(err)
		return
	}
	d.Alias = &t
}
