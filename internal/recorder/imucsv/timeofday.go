package imucsv

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

// timeOfDay matches "12:00:05.25" after any date. WitMotion puts a colon before the milliseconds.
var timeOfDay = regexp.MustCompile(`^(?:(\d{4})[-/.](\d\d?)[-/.](\d\d?)\D|[\d/.-]+[ T])?(\d\d?):(\d\d?):(\d\d?)(?:[.,](\d+)|:(\d{1,3}))?(?: ?[AP]M| ?Z| ?[+-][\d:]+)?$`)

// parseTimeOfDay returns seconds since 1970, or since midnight if there is no date that begins with its year.
func parseTimeOfDay(cell string) (seconds float64, ok bool) {
	if !strings.Contains(cell, ":") {
		return 0, false
	}
	if at, err := time.Parse(time.RFC3339Nano, strings.Replace(cell, " ", "T", 1)); err == nil {
		return float64(at.Unix()) + float64(at.Nanosecond())/1e9, true
	}
	m := timeOfDay.FindStringSubmatch(cell)
	if m == nil {
		return 0, false
	}
	part := func(i int) int {
		n, _ := strconv.Atoi(m[i]) // one that is absent is zero
		return n
	}
	whole := int64(part(4)*3600 + part(5)*60 + part(6))
	if m[1] != "" {
		whole += time.Date(part(1), time.Month(part(2)), part(3), 0, 0, 0, 0, time.UTC).Unix()
	}
	fraction, _ := strconv.ParseFloat("0."+m[7], 64)
	return float64(whole) + fraction + float64(part(8))/1000, true
}
