package pdf

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	_ "image/jpeg" // for image.Decode
	_ "image/png"
)

// Picture draws a JPEG or PNG as large as fits on the page.
func (p *Page) Picture(data []byte) error {
	config, format, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return err
	}
	f := p.doc.file
	entries := fmt.Sprintf("/Type/XObject/Subtype/Image/Width %d/Height %d/BitsPerComponent 8/ColorSpace/DeviceRGB", config.Width, config.Height)
	var picture ref
	if format == "jpeg" && config.ColorModel == color.YCbCrModel {
		picture = f.reserve()
		f.setStream(picture, entries+"/Filter/DCTDecode", data)
	} else {
		decoded, _, err := image.Decode(bytes.NewReader(data))
		if err != nil {
			return err
		}
		picture = f.stream(entries, onWhite(decoded))
	}
	p.images = fmt.Sprintf("/XObject<</Picture %v>>", picture)

	scale := min(p.doc.width/float32(config.Width), p.doc.height/float32(config.Height))
	width, height := scale*float32(config.Width), scale*float32(config.Height)
	p.out = append(p.out, "q "...)
	p.numbers(width, 0, 0, height, (p.doc.width-width)/2, (p.doc.height-height)/2)
	p.out = append(p.out, "cm/Picture Do Q\n"...)
	return nil
}

// onWhite returns the red, green and blue of each pixel, as seen on paper.
func onWhite(picture image.Image) []byte {
	paper := image.NewRGBA(picture.Bounds())
	draw.Draw(paper, paper.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(paper, paper.Rect, picture, paper.Rect.Min, draw.Over)
	samples := paper.Pix[:0]
	for i := 0; i < len(paper.Pix); i += 4 {
		samples = append(samples, paper.Pix[i:i+3]...)
	}
	return samples
}
