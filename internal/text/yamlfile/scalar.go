package yamlfile

import (
	"fmt"
	"math"
	"math/big"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/cognet-robot/cognet/internal/text/suggest"
)

var (
	decimalComma = regexp.MustCompile(`^[-+]?[0-9][0-9.]*,[0-9]`)
	decimal      = regexp.MustCompile(`^[-+]?([0-9][0-9_]*\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,4})?$`)
	radix        = regexp.MustCompile(`(?i)^[-+]?0(x[0-9a-f_]+|o[0-7_]+|b[01_]+)$`)
	notFinite    = regexp.MustCompile(`(?i)^[-+]?\.?(nan|inf|infinity)$`)
	durationType = reflect.TypeFor[time.Duration]()
)

// describe names a node in a message.
func (n *Node) describe() string {
	switch {
	case n.Kind == List:
		return "a list"
	case n.Kind == Map:
		return `"key: value" pairs`
	case n.Secret:
		return "the value"
	}
	return shown(n.Text)
}

// Any returns the tree as nil, bool, int64, uint64, float64, string, []any and map[string]any.
// Only true and false are booleans here, and quoted text is always a string.
func (n *Node) Any() any {
	switch {
	case n == nil || n.Kind == Null:
		return nil
	case n.Kind == List:
		items := make([]any, len(n.Items))
		for i, item := range n.Items {
			items[i] = item.Any()
		}
		return items
	case n.Kind == Map:
		pairs := make(map[string]any, len(n.Keys))
		for i, key := range n.Keys {
			pairs[key] = n.Values[i].Any()
		}
		return pairs
	case n.Quoted:
		return n.Text
	case strings.EqualFold(n.Text, "true"), strings.EqualFold(n.Text, "false"):
		return strings.EqualFold(n.Text, "true")
	}
	number, _ := n.number()
	switch {
	case number == nil:
		return n.Text
	case !number.IsInt() || strings.Contains(n.Text, "."):
	case number.Num().IsInt64():
		return number.Num().Int64()
	case number.Num().IsUint64():
		return number.Num().Uint64()
	}
	f, _ := number.Float64()
	return f
}

// number reads a scalar exactly. A leading zero does not make it octal.
func (n *Node) number() (value *big.Rat, problem string) {
	text := strings.ReplaceAll(strings.TrimSpace(n.Text), "−", "-")
	switch {
	case len(text) > 400:
	case radix.MatchString(text):
		if i, ok := new(big.Int).SetString(text, 0); ok {
			return new(big.Rat).SetInt(i), ""
		}
	case decimal.MatchString(text):
		if r, ok := new(big.Rat).SetString(strings.ReplaceAll(text, "_", "")); ok {
			if f, _ := r.Float64(); math.IsInf(f, 0) {
				return nil, n.describe() + " is too large: give a smaller number"
			}
			return r, ""
		}
	case decimalComma.MatchString(text):
		return nil, n.describe() + " has a comma: write decimals with a point, and thousands with no separator"
	case notFinite.MatchString(text):
		return nil, n.describe() + " is not a finite number: give an ordinary one"
	}
	return nil, n.describe() + " is not a number: write digits alone, with no unit"
}

// setScalar stores n in v, or returns what is wrong with it.
func setScalar(n *Node, v reflect.Value, tag reflect.StructTag) string {
	switch {
	case v.Type() == durationType:
		return setDuration(n, v, tag)
	case v.Kind() == reflect.String:
		return setString(n, v, tag)
	case v.CanInt() || v.CanUint() || v.CanFloat():
		return setNumber(n, v, tag)
	case v.Kind() != reflect.Bool:
		return fmt.Sprintf("a %s cannot be set from a file: remove the key", v.Type())
	}
	switch strings.ToLower(strings.TrimSpace(n.Text)) {
	case "true", "yes", "on":
		v.SetBool(true)
	case "false", "no", "off":
		v.SetBool(false)
	default:
		return n.describe() + " is neither true nor false: write one of those"
	}
	return ""
}

func setString(n *Node, v reflect.Value, tag reflect.StructTag) string {
	text := n.Text
	if enum := tag.Get("enum"); enum != "" {
		choices := strings.Split(enum, ",")
		meant := suggest.Closest(text, choices)
		if meant == "" || !strings.EqualFold(meant, text) {
			return n.describe() + " is not one of " + strings.Join(choices, ", ") + suggest.Hint(text, choices)
		}
		text = meant
	}
	if tag.Get("path") == "true" && text != "" && !filepath.IsAbs(text) {
		if text == "~" || strings.HasPrefix(text, "~/") {
			return "only a shell expands ~: write ${HOME} in its place"
		}
		text = filepath.Join(filepath.Dir(n.File), text)
	}
	v.SetString(text)
	return ""
}

func setNumber(n *Node, v reflect.Value, tag reflect.StructTag) string {
	number, problem := n.number()
	if number == nil {
		return problem
	}
	f, _ := number.Float64()
	if problem := outOfBounds(n, tag, f, func(s string) (float64, error) { return strconv.ParseFloat(s, 64) }); problem != "" {
		return problem
	}
	if enum := tag.Get("enum"); enum != "" && !strings.Contains(","+enum+",", ","+strconv.FormatFloat(f, 'f', -1, 64)+",") {
		return n.describe() + " is not one of " + strings.ReplaceAll(enum, ",", ", ")
	}
	whole, bits := number.Num(), v.Type().Bits()
	switch {
	case v.CanFloat() && v.OverflowFloat(f):
		return n.describe() + " is too large: give a smaller number"
	case v.CanFloat():
		v.SetFloat(f)
	case !number.IsInt():
		return n.describe() + " is not a whole number: leave out the fraction"
	case v.CanInt() && whole.IsInt64() && !v.OverflowInt(whole.Int64()):
		v.SetInt(whole.Int64())
	case v.CanInt():
		return fmt.Sprintf("%s is out of range: give %d to %d", n.describe(), int64(-1)<<(bits-1), uint64(1)<<(bits-1)-1)
	case whole.IsUint64() && !v.OverflowUint(whole.Uint64()):
		v.SetUint(whole.Uint64())
	default:
		return fmt.Sprintf("%s is out of range: give 0 to %d", n.describe(), uint64(math.MaxUint64)>>(64-bits))
	}
	return ""
}

func setDuration(n *Node, v reflect.Value, tag reflect.StructTag) string {
	text := strings.ToLower(strings.ReplaceAll(n.Text, " ", ""))
	d, err := time.ParseDuration(text)
	switch {
	case err == nil:
	case decimal.MatchString(text) && !n.Secret:
		return fmt.Sprintf("%s has no unit: write %[2]sms or %[2]ss", n.describe(), text)
	case decimalComma.MatchString(text):
		return n.describe() + " has a comma: write decimals with a point"
	default:
		return n.describe() + " is not a duration: write a number and a unit, such as 300ms, 1.5s, 10m or 24h"
	}
	problem := outOfBounds(n, tag, d, time.ParseDuration)
	if problem == "" {
		v.SetInt(int64(d))
	}
	return problem
}

func outOfBounds[T float64 | time.Duration](n *Node, tag reflect.StructTag, value T, parse func(string) (T, error)) string {
	if least, err := parse(tag.Get("min")); err == nil && value < least {
		return n.describe() + " is too small: give at least " + tag.Get("min")
	}
	if most, err := parse(tag.Get("max")); err == nil && value > most {
		return n.describe() + " is too large: give at most " + tag.Get("max")
	}
	return ""
}
