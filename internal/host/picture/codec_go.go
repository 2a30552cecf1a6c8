//go:build !opencv

package picture

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"runtime"
)

// Decoder names this build's decoder.
func Decoder() string { return "image/jpeg of " + runtime.Version() }

func decode(j *JPEG) (Image, error) {
	decoded, err := jpeg.Decode(bytes.NewReader(j.Data))
	if err != nil {
		return Image{}, fmt.Errorf("the JPEG cannot be decoded: %w", err)
	}
	if decoded.Bounds() != image.Rect(0, 0, j.Width, j.Height) {
		return Image{}, errDamaged
	}
	out := Image{j.Width, j.Height, make([]byte, 3*j.Width*j.Height)}
	for y := range j.Height {
		row := out.Pixels[3*j.Width*y:][:3*j.Width]
		switch from := decoded.(type) {
		case *image.YCbCr:
			convertRow(row, from, y)
		case *image.Gray:
			for x, grey := range from.Pix[y*from.Stride:][:j.Width] {
				row[3*x], row[3*x+1], row[3*x+2] = grey, grey, grey
			}
		default:
			for x := range j.Width {
				r, g, b, _ := from.At(x, y).RGBA()
				row[3*x], row[3*x+1], row[3*x+2] = byte(b>>8), byte(g>>8), byte(r>>8)
			}
		}
	}
	return out, nil
}

func convertRow(row []byte, from *image.YCbCr, y int) {
	shift := 0 // from a pixel's column to that of its colour
	switch from.SubsampleRatio {
	case image.YCbCrSubsampleRatio422, image.YCbCrSubsampleRatio420:
		shift = 1
	case image.YCbCrSubsampleRatio411, image.YCbCrSubsampleRatio410:
		shift = 2
	}
	blue, red := from.Cb[from.COffset(0, y):], from.Cr[from.COffset(0, y):]
	for x, luma := range from.Y[from.YOffset(0, y):][:len(row)/3] {
		pixel := row[3*x:][:3]
		pixel[2], pixel[1], pixel[0] = color.YCbCrToRGB(luma, blue[x>>shift], red[x>>shift])
	}
}

func encode(from Image, quality int) ([]byte, error) {
	rgba := image.NewRGBA(image.Rect(0, 0, from.Width, from.Height))
	for i := range from.Width * from.Height {
		pixel, bgr := rgba.Pix[4*i:][:4], from.Pixels[3*i:][:3]
		pixel[0], pixel[1], pixel[2], pixel[3] = bgr[2], bgr[1], bgr[0], 0xFF
	}
	var out bytes.Buffer
	err := jpeg.Encode(&out, rgba, &jpeg.Options{Quality: quality})
	return out.Bytes(), err
}
