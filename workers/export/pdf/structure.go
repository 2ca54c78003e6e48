package pdf

import (
	"fmt"
	"strings"
)

// Element is a paragraph, heading or picture as a screen reader meets it,
// however many pages it is spread over.
type Element struct {
	Role        string // a standard structure type, such as P or H1
	Description string // of a picture

	ref   ref
	marks []mark
}

// mark is the part of an element that is on one page.
type mark struct {
	page ref
	id   int
}

func (d *Document) writeStructure(elements []*Element, pages []*Page) ref {
	f := d.file
	root, document := f.reserve(), f.reserve()
	kids := make([]ref, 0, len(elements))
	var entries strings.Builder
	for _, element := range elements {
		if len(element.marks) == 0 {
			continue
		}
		entries.Reset()
		for _, m := range element.marks {
			if m.page == element.marks[0].page {
				fmt.Fprintf(&entries, "%d ", m.id)
			} else {
				fmt.Fprintf(&entries, "<</Type/MCR/Pg %v/MCID %d>>", m.page, m.id)
			}
		}
		entries.WriteString("]")
		if element.Description != "" {
			entries.WriteString("/Alt" + text(element.Description).String())
		}
		f.set(element.ref, "<</S/%s/P %v/Pg %v/K[%s>>", element.Role, document, element.marks[0].page, entries.String())
		kids = append(kids, element.ref)
	}
	f.set(document, "<</S/Document/P %v/K%v>>", root, kids)
	entries.Reset()
	for i, page := range pages {
		fmt.Fprintf(&entries, "%d%v", i, page.elements)
	}
	f.set(root, "<</Type/StructTreeRoot/K %v/ParentTree %v>>", document, f.add("<</Nums[%s]>>", entries.String()))
	return root
}
