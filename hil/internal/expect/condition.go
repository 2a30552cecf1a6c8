// Package expect holds the conditions of a scenario, such as
// "body/pose.x == truth.pose.x +- 2%": their syntax, the check that each names
// something real, and their evaluation.
package expect

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

const (
	maxLength = 500
	form      = `write it as "VALUE COMPARISON VALUE", with spaces between, such as "body/pose.x == 1 +- 0.05"`
)

var comparisons = []string{"==", "!=", "<", "<=", ">", ">=", "contains"}

// Condition compares a value with a constant or with another value.
type Condition struct {
	Text string

	left       Path
	comparison string
	right      string  // its meaning depends on the kind of the left value
	tolerance  float64 // for == and != between numbers
	relative   bool    // the tolerance is a fraction of the right value
}

// Parse reads a condition. Whether its names exist is for Bind to say.
func Parse(text string) (Condition, error) {
	if len(text) > maxLength {
		return Condition{}, fmt.Errorf("a condition has %d characters at most: split it into a list", maxLength)
	}
	c := Condition{Text: strings.TrimSpace(text)}
	left, rest, _ := strings.Cut(c.Text, " ")
	c.comparison, c.right, _ = strings.Cut(strings.TrimSpace(rest), " ")
	c.right = strings.TrimSpace(c.right)
	switch {
	case c.right == "":
		return c, fmt.Errorf("%q is not a condition: %s", c.Text, form)
	case !slices.Contains(comparisons, c.comparison):
		return c, fmt.Errorf("%q is not a comparison: use one of %s", c.comparison, strings.Join(comparisons, " "))
	}
	var err error
	if c.left, err = ParsePath(left); err != nil {
		return c, err
	}
	if c.comparison == "contains" || quoted(c.right) {
		return c, nil
	}
	return c, c.cutTolerance()
}

func (c *Condition) cutTolerance() error {
	right, tolerance, found := strings.Cut(strings.NewReplacer("±", "+-", "+/-", "+-").Replace(c.right), "+-")
	if !found {
		return nil
	}
	if c.comparison != "==" && c.comparison != "!=" {
		return errors.New("a tolerance goes with == or != only")
	}
	c.right = strings.TrimSpace(right)
	tolerance, c.relative = strings.CutSuffix(strings.TrimSpace(tolerance), "%")
	var ok bool
	c.tolerance, ok = number(strings.TrimSpace(tolerance))
	if !ok || c.tolerance <= 0 {
		return fmt.Errorf("the tolerance %q is not a number above zero: write it as +- 0.05 or +- 2%%", tolerance)
	}
	if c.relative {
		c.tolerance /= 100
	}
	return nil
}

// compare takes two values of the kind that Bind found.
func (c *Condition) compare(left, right any) bool {
	equal := left == right
	switch l := left.(type) {
	case string:
		if c.comparison == "contains" {
			return strings.Contains(l, right.(string))
		}
	case float64:
		r := right.(float64)
		switch c.comparison {
		case "<":
			return l < r
		case "<=":
			return l <= r
		case ">":
			return l > r
		case ">=":
			return l >= r
		}
		slack := c.tolerance
		if c.relative {
			slack *= math.Abs(r)
		}
		equal = math.Abs(l-r) <= slack
	}
	return equal == (c.comparison == "==")
}

func number(text string) (float64, bool) {
	f, err := strconv.ParseFloat(text, 64)
	return f, err == nil && !math.IsNaN(f) && !math.IsInf(f, 0)
}

func quoted(text string) bool {
	return len(text) >= 2 && (text[0] == '"' || text[0] == '\'') && text[len(text)-1] == text[0]
}

// Operands returns the two sides as they are written.
func (c Condition) Operands() []string { return []string{c.left.String(), c.right} }
