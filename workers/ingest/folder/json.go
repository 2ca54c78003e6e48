package folder

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/galley/galley/artifacts/manuscript"
	"github.com/galley/galley/workers/ingest/flow"
)

// ReadJSON reads the whole of a project from the one file of a JSON export.
func ReadJSON(data []byte) (manuscript.Book, error) {
	var book manuscript.Book
	object, err := parseObject(data)
	if err != nil {
		return book, fmt.Errorf("the file cannot be read: %w", err)
	}
	if version := object.Int("format_version"); version > formatVersion {
		return book, fmt.Errorf("the file has format version %d, and this Galley reads up to %d; upgrade Galley", version, formatVersion)
	}
	plain, _ := json.Marshal(object) // It holds only JSON values.
	if json.Unmarshal(plain, &book) != nil || len(book.Scenes) == 0 {
		return book, errors.New("the JSON is not a book that Galley exported; to import a project, give its whole folder")
	}
	if book.Cover != nil {
		book.Cover = flow.CoverOf(book.Cover.Data)
	}
	identifyLore(book.Lore)
	failure := arrange(&book)
	return book, failure
}
