package archive

import (
	"fmt"
	"net/url"
	"path"
	"strings"

	"github.com/galley/galley/workers/ingest/flow"
	"github.com/galley/galley/workers/ingest/text"
	"github.com/galley/galley/workers/ingest/xmlscan"
)

// Text returns a file as UTF-8.
func (a *Archive) Text(name string) (string, error) {
	data, err := a.Read(name)
	if err != nil {
		return "", err
	}
	source, err := text.Unicode(data, new(flow.Report))
	return source, Corrupt(name, err)
}

// Walk calls visit for each element of an XML file that visit has not already
// walked as part of another.
func (a *Archive) Walk(name string, visit func(xmlscan.Node)) error {
	source, err := a.Text(name)
	if err != nil {
		return err
	}
	scanner := xmlscan.XML(source)
	for node := range scanner.Root().Descendants() {
		visit(node)
	}
	return Corrupt(name, scanner.Err())
}

// Corrupt names the file in which an error was found. It returns nil for nil.
func Corrupt(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the file is corrupt: its part %.200q cannot be read: %w", name, err)
}

// Resolve returns the file, and the fragment, that a link in a file points to.
func Resolve(from, link string) (name, fragment string) {
	link, fragment, _ = strings.Cut(link, "#")
	if plain, err := url.PathUnescape(link); err == nil {
		link = plain
	}
	switch {
	case link == "":
		return from, fragment
	case link[0] == '/':
		return path.Clean(link)[1:], fragment
	}
	return path.Join(path.Dir(from), link), fragment
}
