package bundle

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf16"
)

// canonical appends a decoded JSON value in the form of RFC 8785.
func canonical(out []byte, value any) []byte {
	switch value := value.(type) {
	case map[string]any:
		out = append(out, '{')
		for i, key := range slices.SortedFunc(maps.Keys(value), byUTF16) {
			if i > 0 {
				out = append(out, ',')
			}
			out = canonical(append(canonicalString(out, key), ':'), value[key])
		}
		return append(out, '}')
	case []any:
		out = append(out, '[')
		for i, item := range value {
			if i > 0 {
				out = append(out, ',')
			}
			out = canonical(out, item)
		}
		return append(out, ']')
	case string:
		return canonicalString(out, value)
	case float64:
		if value == 0 {
			return append(out, '0') // Never -0.
		}
	}
	encoded, _ := json.Marshal(value) // It writes numbers as ECMAScript does, and these were JSON.
	return append(out, encoded...)
}

func byUTF16(a, b string) int {
	return slices.Compare(utf16.Encode([]rune(a)), utf16.Encode([]rune(b)))
}

func canonicalString(out []byte, text string) []byte {
	const escaped, letters = "\"\\\b\f\n\r\t", `"\bfnrt`
	out = append(out, '"')
	for _, c := range []byte(text) {
		if at := strings.IndexByte(escaped, c); at >= 0 {
			out = append(out, '\\', letters[at])
		} else if c < ' ' {
			out = fmt.Appendf(out, `\u%04x`, c)
		} else {
			out = append(out, c)
		}
	}
	return append(out, '"')
}
