package main

import (
	"bytes"
	"fmt"
	"image/jpeg"
	"net/http"
	"time"

	"github.com/cognet-robot/cognet/internal/project/backdrop"
)

// film is one second of JPEGs, in which an orange ball goes once round a circle.
type film [][]byte

func shoot() (f film, err error) {
	scene := backdrop.New(1280, 720)
	for i := range fps {
		var file bytes.Buffer
		if err := jpeg.Encode(&file, scene.With(backdrop.Circling(float64(i)/fps)), &jpeg.Options{Quality: 80}); err != nil {
			return nil, err
		}
		f = append(f, file.Bytes())
	}
	return f, nil
}

// ServeHTTP is a network camera, which shows the film to each viewer in a loop.
func (f film) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "multipart/x-mixed-replace; boundary=frame")
	pace := time.NewTicker(time.Second / fps)
	defer pace.Stop()
	for i := 0; r.Context().Err() == nil; i++ {
		<-pace.C
		picture := f[i%len(f)]
		fmt.Fprintf(w, "--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%s\r\n", len(picture), picture)
		_ = http.NewResponseController(w).Flush() // a viewer that has left ends the loop
	}
}
