package photo

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// maxFiles bounds a list. It is nine hours at 30 pictures a second.
const maxFiles = 1_000_000

var extensions = []string{".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".bmp", ".tif", ".tiff", ".webp", ".pgm", ".ppm", ".pbm", ".pnm"}

// counter is the number in a name such as frame%04d.png.
var counter = regexp.MustCompile(`%[0-9]*d`)

func hasExtension(path string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(path)))
}

// Names reports whether a path is for List: a picture, a folder, or a pattern.
func Names(path string) bool {
	if info, err := os.Stat(path); err == nil {
		return info.IsDir() || hasExtension(path)
	}
	return hasExtension(path) || strings.Contains(filepath.Base(path), "*")
}

// List returns the pictures that a path names, in the order in which a person
// would count them. There is at least one unless there is an error.
func List(path string) ([]string, error) {
	info, err := os.Stat(path)
	if err == nil && !info.IsDir() {
		return []string{path}, nil
	}
	var found []string
	var none error
	switch {
	case err == nil:
		found, err = inFolder(path, anyName)
		none = errors.New("the folder holds no picture, such as a .jpg or a .png")
	case isPattern(path):
		found, err = matching(path)
		none = errors.New("no picture matches the pattern")
	}
	if errors.Is(err, os.ErrNotExist) {
		return nil, errors.New("there is no such file or folder")
	} else if err != nil {
		return nil, fmt.Errorf("it cannot be read: %w", withoutPath(err))
	}
	pictures := slices.DeleteFunc(found, func(file string) bool { return !isPicture(file) })
	switch {
	case len(pictures) > maxFiles:
		return nil, fmt.Errorf("it has over %d pictures: divide them among folders", maxFiles)
	case len(pictures) > 0:
		sortNaturally(pictures)
		return pictures, nil
	}
	if folder := folderWithPictures(path); folder != "" {
		return nil, fmt.Errorf("its pictures are in folders of their own: name one, such as %q", folder)
	}
	return nil, none
}

// folderWithPictures looks one level down, and returns "" if it finds none.
func folderWithPictures(parent string) string {
	folders, _ := inFolder(parent, anyName) // what cannot be read has none
	for _, folder := range folders {
		if files, _ := inFolder(folder, anyName); slices.ContainsFunc(files, isPicture) {
			return folder
		}
	}
	return ""
}

func anyName(string) bool { return true }

// isPicture leaves out hidden files, such as the ._ twin that a Mac gives each picture.
func isPicture(path string) bool {
	if !hasExtension(path) || strings.HasPrefix(filepath.Base(path), ".") {
		return false
	}
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func inFolder(folder string, wanted func(name string) bool) (paths []string, err error) {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if wanted(entry.Name()) {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths, err
}

// isPattern takes a folder that exists by its name, even if that looks like a pattern.
func isPattern(path string) bool {
	if _, err := os.Stat(filepath.Dir(path)); err == nil {
		path = filepath.Base(path)
	}
	return strings.ContainsAny(path, "*?[") || counter.MatchString(filepath.Base(path))
}

func matching(pattern string) ([]string, error) {
	folder, name := filepath.Dir(pattern), filepath.Base(pattern)
	if counter.MatchString(name) {
		numbered, err := regexp.Compile("^" + counter.ReplaceAllString(regexp.QuoteMeta(name), "[0-9]+") + "$")
		if err != nil {
			return nil, err
		}
		return inFolder(folder, numbered.MatchString)
	}
	if _, err := os.Stat(folder); err != nil {
		return filepath.Glob(pattern)
	}
	return inFolder(folder, func(file string) bool {
		matches, _ := filepath.Match(name, file) // a malformed pattern matches nothing
		return matches
	})
}

// number finds a count, or a time in seconds with its fraction: one that is the
// whole name, or has the nine digits of a Unix time.
var number = regexp.MustCompile(`/[0-9]+\.[0-9]+$|/?[0-9]{9,}\.[0-9]+|/?[0-9]+`)

// sortNaturally puts 2 before 10 and 1.25 before 1.5, whatever the case and the extension.
func sortNaturally(paths []string) {
	keys := make(map[string]string, len(paths))
	for _, path := range paths {
		stem := "/" + strings.ToLower(strings.TrimSuffix(path, filepath.Ext(path)))
		keys[path] = number.ReplaceAllStringFunc(stem, sortableNumber)
	}
	slices.SortFunc(paths, func(a, b string) int { return cmp.Or(cmp.Compare(keys[a], keys[b]), cmp.Compare(a, b)) })
}

// sortableNumber writes a number after its length, so that the order of texts is that of values.
func sortableNumber(match string) string {
	digits := strings.TrimPrefix(match, "/")
	slash := match[:len(match)-len(digits)]
	whole, fraction, _ := strings.Cut(digits, ".")
	whole = strings.TrimLeft(whole, "0")
	return fmt.Sprintf("%s%03d%s.%s ", slash, len(whole), whole, fraction)
}
