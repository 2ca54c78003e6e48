package pdf

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/galley/galley/workers/export/typeface"
)

func (d *Document) writeFonts() {
	var entries strings.Builder
	for i, face := range d.shaper.Faces {
		fmt.Fprintf(&entries, "/F%d %v", i, d.writeFont(face))
	}
	d.file.set(d.fonts, "<<%s>>", entries.String())
}

func (d *Document) writeFont(face *typeface.Face) ref {
	const symbolic, italic = 4, 64
	f := d.file
	subset, bounds := face.Subset()
	sum := sha256.Sum256(subset)
	tag := sum[:6] // Six capitals before its name mark a font as a subset.
	for i := range tag {
		tag[i] = 'A' + tag[i]%26
	}
	name := string(tag) + "+" + face.Name

	flags, angle := symbolic, 0
	if face.Style&typeface.Italic != 0 {
		flags, angle = symbolic|italic, -11
	}
	ascent, descent, capitals := face.Metrics()
	descriptor := f.add("<</Type/FontDescriptor/FontName/%s/Flags %d/FontBBox%v/ItalicAngle %d/Ascent %d/Descent %d/CapHeight %d/StemV 80/FontFile2 %v>>",
		name, flags, bounds, angle, ascent, descent, capitals, f.stream(fmt.Sprintf("/Length1 %d", len(subset)), subset))
	widths := make([]int32, len(face.Clusters))
	for code, cluster := range face.Clusters {
		widths[code] = cluster.Width
	}
	glyphs := f.add("<</Type/Font/Subtype/CIDFontType2/BaseFont/%s/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>/FontDescriptor %v/CIDToGIDMap/Identity/W[0%v]>>",
		name, descriptor, widths)
	return f.add("<</Type/Font/Subtype/Type0/BaseFont/%s/Encoding/Identity-H/DescendantFonts[%v]/ToUnicode %v>>",
		name, glyphs, f.stream("", toUnicode(face)))
}

// toUnicode maps each code back to its text.
func toUnicode(face *typeface.Face) []byte {
	const maxEntries = 100
	var out bytes.Buffer
	out.WriteString(`/CIDInit /ProcSet findresource begin
12 dict begin
begincmap
/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def
/CMapName /Adobe-Identity-UCS def
/CMapType 2 def
1 begincodespacerange
<0000> <FFFF>
endcodespacerange
`)
	code := 0
	for clusters := range slices.Chunk(face.Clusters[1:], maxEntries) {
		fmt.Fprintf(&out, "%d beginbfchar\n", len(clusters))
		for _, cluster := range clusters {
			code++
			fmt.Fprintf(&out, "<%04X> <%s>\n", code, utf16Hex(cluster.Text))
		}
		out.WriteString("endbfchar\n")
	}
	out.WriteString("endcmap\nCMapName currentdict /CMap defineresource pop\nend\nend\n")
	return out.Bytes()
}
