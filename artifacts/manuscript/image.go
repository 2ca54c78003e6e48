package manuscript

import (
	"bytes"

	"github.com/galley/galley/artifacts/fault"
)

// Image is a JPEG or PNG picture.
type Image struct {
	MediaType string `json:"media_type"`
	Data      []byte `json:"data"`
}

// CoverOf tells a picture's type from its first bytes, and reads no further.
func CoverOf(data []byte) (*Image, error) {
	switch {
	case bytes.HasPrefix(data, []byte("\xff\xd8\xff")):
		return &Image{"image/jpeg", data}, nil
	case bytes.HasPrefix(data, []byte("\x89PNG\r\n\x1a\n")):
		return &Image{"image/png", data}, nil
	}
	return nil, fault.New(fault.Validation, "a cover must be a JPEG or PNG picture")
}

// Extension is the ending of a file name for the picture.
func (i Image) Extension() string {
	if i.MediaType == "image/png" {
		return ".png"
	}
	return ".jpg"
}
