package ingest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/galley/galley/workers/export"
)

// BenchmarkRead reads a book of some 120,000 words in each format.
func BenchmarkRead(b *testing.B) {
	var markdown strings.Builder
	for chapter := range 60 {
		fmt.Fprintf(&markdown, "# Chapter %d\n\n%s", chapter+1, strings.Repeat(strings.Join(story[1:7], "\n\n")+"\n\n", 16))
	}
	book := read(b, "book.md", raw(markdown.String())).Book
	for _, target := range []string{"md", "docx", "epub"} {
		file := exported(b, export.Input{Book: book, Target: target})
		b.Run(target, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				read(b, file.Name, file.Data)
			}
		})
	}
}
