// Package text reads Markdown and plain text as authors write them. Prose is
// not code: indented lines are paragraphs, lists keep their markers, and
// whatever is not clearly markup stays text.
package text

import (
	"bytes"
	"encoding/binary"
	"errors"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/galley/galley/workers/ingest/flow"
)

// ErrBinary is the error for bytes that are not text in any known encoding.
var ErrBinary = errors.New("the file holds binary data, not text; save the manuscript as .docx, .epub, .md or .txt")

var strayBytes = flow.NewTopic("encoding_repaired", "byte", "bytes", "The file is UTF-8 apart from %s, read as Windows-1252.")

// Decode returns a text file's content as UTF-8 in NFC, with LF line ends.
func Decode(data []byte, report *flow.Report) (string, error) {
	text, err := Unicode(data, report)
	if err != nil {
		return "", err
	}
	if strings.Contains(text, "\r") {
		text = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(text)
	}
	if hasControls(text) {
		if text, err = dropControls(text, report); err != nil {
			return "", err
		}
	}
	return flow.NFC(text), nil
}

// Unicode converts UTF-8, UTF-16, UTF-32 or Windows-1252 to UTF-8 without a
// byte-order mark, and changes nothing else.
func Unicode(data []byte, report *flow.Report) (string, error) {
	if width, order := wideEncoding(data); width > 0 {
		text, err := decodeWide(data, width, order)
		return strings.TrimPrefix(text, "\ufeff"), err
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if utf8.Valid(data) {
		return string(data), nil
	}
	var mixed []byte
	valid, stray := 0, 0
	for rest := data; len(rest) > 0; {
		r, size := utf8.DecodeRune(rest)
		if size > 1 {
			valid++
		} else if r == utf8.RuneError {
			r, stray = charmap.Windows1252.DecodeByte(rest[0]), stray+1
		}
		mixed, rest = utf8.AppendRune(mixed, r), rest[size:]
	}
	switch {
	case valid >= stray:
		report.Count(strayBytes, stray)
		return string(mixed), nil
	case stray > 32 && 5*stray > 2*len(data):
		if hasControls(strings.ReplaceAll(string(data), "\r", "")) {
			return "", ErrBinary
		}
		return "", errors.New("the file's encoding is not UTF-8, UTF-16 or Windows-1252; save it as UTF-8")
	case valid > 0 && 20*valid > stray: // Two files were joined; so many valid sequences are no accident.
		return string(mixed), nil
	}
	text, err := charmap.Windows1252.NewDecoder().Bytes(data)
	return string(text), err
}

// wideEncoding recognises UTF-16 and UTF-32 by the byte-order mark, or UTF-16
// by its spaces and line ends. For any other encoding the width is 0.
func wideEncoding(data []byte) (width int, order binary.ByteOrder) {
	switch start := string(data[:min(len(data), 4)]); {
	case start == "\xff\xfe\x00\x00":
		return 4, binary.LittleEndian
	case start == "\x00\x00\xfe\xff":
		return 4, binary.BigEndian
	case strings.HasPrefix(start, "\xff\xfe"):
		return 2, binary.LittleEndian
	case strings.HasPrefix(start, "\xfe\xff"):
		return 2, binary.BigEndian
	}
	sample := data[:min(len(data), 4096)]
	var little, big, zeros, spaces int
	for i := 0; i+1 < len(sample); i += 2 {
		first, second := sample[i], sample[i+1]
		if min(first, second) == 0 && (first+second == ' ' || first+second == '\n') {
			spaces++
		}
		switch {
		case first == 0 && second == 0:
			zeros++
		case second == 0:
			little++
		case first == 0:
			big++
		}
	}
	switch {
	case zeros > 0, 4*max(little, big) < len(sample) && spaces < 3+len(sample)/200:
	case little > 8*big:
		return 2, binary.LittleEndian
	case big > 8*little:
		return 2, binary.BigEndian
	}
	return 0, nil
}

func decodeWide(data []byte, width int, order binary.ByteOrder) (string, error) {
	if len(data)%width != 0 {
		return "", errors.New("the file looks like UTF-16 or UTF-32 but ends in the middle of a character; it is cut short or is not text")
	}
	text := make([]byte, 0, len(data)/width+len(data)/16)
	for i := 0; i < len(data); i += width {
		r := rune(order.Uint16(data[i:]))
		if width == 4 {
			r = rune(order.Uint32(data[i:]))
		} else if utf16.IsSurrogate(r) && i+4 <= len(data) {
			if pair := utf16.DecodeRune(r, rune(order.Uint16(data[i+2:]))); pair != utf8.RuneError {
				r, i = pair, i+2
			}
		}
		text = utf8.AppendRune(text, r)
	}
	return string(text), nil
}

// hasControls looks for the characters that dropControls changes.
func hasControls(text string) bool {
	for i := range len(text) {
		if c := text[i]; c < ' ' && c != '\n' && c != '\t' || c == 0x7f {
			return true
		}
	}
	return strings.Contains(text, "\ufeff") || strings.Contains(text, "\u0085") || strings.Contains(text, "\u2028") || strings.Contains(text, "\u2029")
}

// dropControls turns the rarer line ends into LF and removes control
// characters. Text with many of them is binary.
func dropControls(text string, report *flow.Report) (string, error) {
	text = strings.NewReplacer("\f\n", "\n", "\n\f", "\n").Replace(strings.TrimRight(text, "\x1a"))
	dropped := 0
	clean := strings.Map(func(r rune) rune {
		switch {
		case r == '\v', r == '\f', r == '\u0085', r == '\u2028', r == '\u2029':
			return '\n'
		case r == '\ufeff':
			return -1
		case r < ' ' && r != '\n' && r != '\t', r == 0x7f:
			dropped++
			return -1
		}
		return r
	}, text)
	if 50*dropped > len(text) && (dropped > 2 || strings.Contains(text, "\x00")) {
		return "", ErrBinary
	}
	report.Count(flow.Controls, dropped)
	return clean, nil
}
