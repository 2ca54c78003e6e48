package typeface

import (
	"encoding/binary"
	"math"

	"github.com/go-text/typesetting/font/opentype"
)

// fineness is the number of a subset's units in one of Em's.
const fineness = 4

// Subset returns a TrueType font whose glyph numbers are the face's codes,
// with the tables that PDF asks for, and the box around them in units of Em.
func (f *Face) Subset() (file []byte, bounds [4]int) {
	var glyf, loca, hmtx []byte
	var box [4]int
	var maxPoints, maxContours, maxWidth int
	for code, cluster := range f.Clusters {
		loca = binary.BigEndian.AppendUint32(loca, uint32(len(glyf)))
		points, ends := contours(f.Outline(uint16(code)))
		var own [4]int
		if len(points) > 0 && len(points) <= math.MaxInt16 {
			glyf, own = appendGlyph(glyf, points, ends)
			maxPoints, maxContours = max(maxPoints, len(points)), max(maxContours, len(ends))
		}
		box = [4]int{min(box[0], own[0]), min(box[1], own[1]), max(box[2], own[2]), max(box[3], own[3])}
		width := int(cluster.Width) * fineness
		hmtx, maxWidth = appendWords(hmtx, width, own[0]), max(maxWidth, width)
	}
	loca = binary.BigEndian.AppendUint32(loca, uint32(len(glyf)))

	const longOffsets = 1
	ascent, descent, _ := f.Metrics()
	count := len(f.Clusters)
	head := appendWords(nil, 1, 0, 1, 0, 0, 0, 0x5f0f, 0x3cf5, 3, Em*fineness, 0, 0, 0, 0, 0, 0, 0, 0,
		box[0], box[1], box[2], box[3], 0, 8, 2, longOffsets, 0)
	hhea := appendWords(nil, 1, 0, ascent*fineness, descent*fineness, 0, maxWidth, box[0], 0, box[2], 1, 0, 0, 0, 0, 0, 0, 0, count)
	maxp := appendWords(nil, 1, 0, count, maxPoints, maxContours, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0)
	table := func(tag string, content []byte) opentype.Table {
		return opentype.Table{Tag: opentype.MustNewTag(tag), Content: padded(content)}
	}
	for i := range box {
		bounds[i] = box[i] / fineness
	}
	return opentype.WriteTTF([]opentype.Table{
		table("glyf", glyf), table("head", head), table("hhea", hhea), table("hmtx", hmtx), table("loca", loca), table("maxp", maxp),
	}), bounds
}

func appendGlyph(glyf []byte, points []point, ends []int) ([]byte, [4]int) {
	// The limit keeps the step between any two points within 16 bits.
	round := func(v float32) int { return int(math.Round(float64(min(max(v*fineness, -16000), 16000)))) }
	box := [4]int{math.MaxInt16, math.MaxInt16, math.MinInt16, math.MinInt16}
	var flags, xs, ys []byte
	var x, y int
	for _, p := range points {
		nextX, nextY := round(p.X), round(p.Y)
		xs, ys, x, y = appendWords(xs, nextX-x), appendWords(ys, nextY-y), nextX, nextY
		box = [4]int{min(box[0], x), min(box[1], y), max(box[2], x), max(box[3], y)}
		if p.onCurve {
			flags = append(flags, 1)
		} else {
			flags = append(flags, 0)
		}
	}
	const noInstructions = 0
	glyf = appendWords(appendWords(glyf, len(ends)), box[:]...)
	glyf = appendWords(appendWords(glyf, ends...), noInstructions)
	return padded(append(append(append(glyf, flags...), xs...), ys...)), box
}

func appendWords(data []byte, words ...int) []byte {
	for _, word := range words {
		data = binary.BigEndian.AppendUint16(data, uint16(word))
	}
	return data
}

func padded(data []byte) []byte { return append(data, make([]byte, -len(data)&3)...) }
