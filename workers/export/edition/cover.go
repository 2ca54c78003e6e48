package edition

import (
	"bytes"
	"image"
	_ "image/jpeg" // for image.DecodeConfig
	_ "image/png"

	"github.com/galley/galley/artifacts/manuscript"
)

// maxCoverPixels bounds the memory that drawing a cover takes.
const maxCoverPixels = 50_000_000

// settleCover takes a picture if it is one. A bad cover does not stop a book.
func (e *Edition) settleCover(picture *manuscript.Image) {
	if picture == nil {
		return
	}
	switch config, format, err := image.DecodeConfig(bytes.NewReader(picture.Data)); {
	case err != nil || format != "jpeg" && format != "png" || config.Width == 0 || config.Height == 0:
		e.Notify("cover_left_out", "The cover was left out: it is damaged, or is not a JPEG or PNG picture.")
	case int64(config.Width)*int64(config.Height) > maxCoverPixels:
		e.Notify("cover_left_out", "The cover was left out: it has more than %d million pixels.", maxCoverPixels/1_000_000)
	default:
		e.Cover = &manuscript.Image{MediaType: "image/" + format, Data: picture.Data}
	}
}
