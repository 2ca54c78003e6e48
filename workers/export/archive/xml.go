package archive

import (
	"bytes"
	"fmt"
	"strings"
)

// Declaration starts an XML document.
const Declaration = `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>` + "\n"

// XML is a document being written. Markup goes in through WriteString or a
// format; everything else is escaped.
type XML struct{ bytes.Buffer }

// Markup is an argument of Printf that is not to be escaped.
type Markup string

// Printf writes format as markup, and its string arguments as text.
func (x *XML) Printf(format string, args ...any) {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			var escaped XML
			escaped.Text(text)
			args[i] = escaped.String()
		}
	}
	fmt.Fprintf(x, format, args...)
}

// Optional is Printf with one argument, and writes nothing if that is empty.
func (x *XML) Optional(format, text string) {
	if text != "" {
		x.Printf(format, text)
	}
}

// Text writes text that is safe in an element and in a quoted attribute.
func (x *XML) Text(text string) {
	const special = `&<>"`
	for {
		at := strings.IndexAny(text, special)
		if at < 0 {
			x.WriteString(text)
			return
		}
		x.WriteString(text[:at])
		x.WriteString([...]string{"&amp;", "&lt;", "&gt;", "&quot;"}[strings.IndexByte(special, text[at])])
		text = text[at+1:]
	}
}
