// Package archive writes ZIP files, and the XML inside them, so that the same
// content always gives the same bytes.
package archive

import (
	"archive/zip"
	"bytes"
	"hash/crc32"
	"time"
	"unicode/utf8"

	"github.com/klauspost/compress/flate"
)

// level trades a few per cent of size for half the time.
const level = 5

// Writer builds a ZIP file in memory, where writing cannot fail.
type Writer struct {
	out, packed bytes.Buffer
	zip         *zip.Writer
	deflater    *flate.Writer
	date, clock uint16
	err         error
}

// NewWriter starts a file whose entries are all dated modified.
func NewWriter(modified time.Time) *Writer {
	w := &Writer{
		date:  uint16((modified.Year()-1980)<<9 | int(modified.Month())<<5 | modified.Day()),
		clock: uint16(modified.Hour()<<11 | modified.Minute()<<5 | modified.Second()/2),
	}
	w.zip = zip.NewWriter(&w.out)
	w.deflater, w.err = flate.NewWriter(&w.packed, level)
	return w
}

// Add compresses an entry.
func (w *Writer) Add(name string, data []byte) {
	w.packed.Reset()
	w.deflater.Reset(&w.packed)
	_, _ = w.deflater.Write(data)
	_ = w.deflater.Close()
	w.entry(name, zip.Deflate, data, w.packed.Bytes())
}

// Store adds an entry as it is.
func (w *Writer) Store(name string, data []byte) { w.entry(name, zip.Store, data, data) }

// entry writes a header with its sizes and no extra field, as EPUB demands of
// its first entry.
func (w *Writer) entry(name string, method uint16, data, packed []byte) {
	const version, utf8Flag = 20, 0x800
	header := &zip.FileHeader{
		Name: name, Method: method, CreatorVersion: version, ReaderVersion: version,
		ModifiedDate: w.date, ModifiedTime: w.clock, // CreateRaw ignores Modified.
		CRC32: crc32.ChecksumIEEE(data), CompressedSize64: uint64(len(packed)), UncompressedSize64: uint64(len(data)),
	}
	if utf8.RuneCountInString(name) != len(name) {
		header.Flags = utf8Flag
	}
	header.SetMode(0o644)
	entry, err := w.zip.CreateRaw(header)
	if err != nil {
		w.err = err
		return
	}
	_, _ = entry.Write(packed)
}

// Finish returns the file.
func (w *Writer) Finish() ([]byte, error) {
	if w.err != nil {
		return nil, w.err
	}
	err := w.zip.Close()
	return w.out.Bytes(), err
}
