package mcap

import (
	"bytes"
	"errors"
	"io"
	"testing"
	"testing/iotest"
)

// threeChunks returns a file with a message in each chunk, and where each chunk's own record ends.
func threeChunks(t testing.TB) (file []byte, ends []int) {
	var out bytes.Buffer
	w, channel := NewWriter(&out, "test"), &Channel{Topic: "/a"}
	for range 3 {
		start := out.Len()
		w.Write(Message{Channel: channel, Data: []byte("{}")})
		if err := w.Flush(); err != nil {
			t.Fatal(err)
		}
		ends = append(ends, start+framing+int(le.Uint64(out.Bytes()[start+1:])))
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes(), ends
}

func TestAFileSoFarIsWholeWhereverItsWriterHasGot(t *testing.T) {
	file, ends := threeChunks(t)
	want := 0
	for size := len(magic); size <= len(file); size++ {
		if want < len(ends) && size >= ends[want] {
			want++
		}
		whole, err := SoFar(bytes.NewReader(file), int64(size))
		if err != nil {
			t.Fatal(err)
		}
		r, got := NewReader(whole, whole.Size()), -1
		for ; err == nil; got++ {
			_, err = r.Next()
		}
		if !errors.Is(err, io.EOF) || got != want {
			t.Fatalf("of %d bytes: %d messages and then %v, want %d and the end", size, got, err, want)
		}
		if data := int(whole.Size()) - (framing + 4 + framing + footerBody + len(magic)); want > 0 && data != ends[want-1] {
			t.Fatalf("of %d bytes it keeps %d, want those up to the chunk's end at %d", size, data, ends[want-1])
		}
	}
}

func FuzzSoFar(f *testing.F) {
	file, ends := threeChunks(f)
	f.Add(file)
	f.Add(file[:ends[1]-1])
	f.Fuzz(func(t *testing.T, file []byte) {
		whole, err := SoFar(bytes.NewReader(file), int64(len(file)))
		if err != nil {
			return
		}
		all, err := io.ReadAll(io.NewSectionReader(whole, 0, whole.Size()))
		if err = errors.Join(err, iotest.TestReader(whole, all)); err != nil || !bytes.HasSuffix(all, []byte(magic)) {
			t.Errorf("it reads as %q: %v", all, err)
		}
	})
}
