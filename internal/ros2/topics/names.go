package topics

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const maxNamespace = 80 // which leaves room for any key within ROS's 247 characters

var (
	legalToken = regexp.MustCompile(`^[A-Za-z](_?[A-Za-z0-9])*$`)
	illegalRun = regexp.MustCompile(`[^A-Za-z0-9]+`)
)

// Namespace returns what to put before each topic's name, for a namespace as people write it.
func Namespace(given string) (string, error) {
	trimmed := strings.Trim(given, "/")
	if trimmed == "" {
		return "", nil
	}
	illegal := func(token string) bool { return !legalToken.MatchString(token) }
	if len(trimmed) > maxNamespace || slices.ContainsFunc(strings.Split(trimmed, "/"), illegal) {
		return "", fmt.Errorf("%.120q is no ROS namespace: write up to %d letters, digits and single underscores, beginning with a letter, such as rover_1", given, maxNamespace)
	}
	return "/" + trimmed, nil
}

// legalNames gives each key a name of its own that ROS accepts. A key that is legal keeps its name.
func legalNames(keys []string) map[string]string {
	names := map[string]string{}
	taken := map[string]bool{"base": true} // its frame would be base_link
	for _, key := range keys {
		if legalToken.MatchString(key) && !taken[key] {
			names[key], taken[key] = key, true
		}
	}
	for _, key := range keys {
		if names[key] != "" {
			continue
		}
		stem := strings.Trim(illegalRun.ReplaceAllString(key, "_"), "_")
		if !legalToken.MatchString(stem) {
			stem = strings.TrimSuffix("sensor_"+stem, "_")
		}
		name := stem
		for n := 2; taken[name]; n++ {
			name = fmt.Sprintf("%s_%d", stem, n)
		}
		names[key], taken[name] = name, true
	}
	return names
}
