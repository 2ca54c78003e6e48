// Package sample makes books for the tests of every format.
package sample

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/galley/galley/artifacts/manuscript"
)

// Book makes a book from pairs of a chapter's title and its text, in which
// "* * *" on a line of its own separates scenes.
func Book(chapters ...string) manuscript.Book {
	book := manuscript.Book{Metadata: manuscript.Metadata{Title: "The Estuary", Author: "Ines Oru", Language: "en-GB"}}
	for i := 0; i < len(chapters); i += 2 {
		id := fmt.Sprintf("ch_%d", i/2+1)
		book.Chapters = append(book.Chapters, manuscript.Chapter{ID: id, Title: chapters[i], Kind: manuscript.KindChapter})
		for text := range strings.SplitSeq(chapters[i+1], "\n\n* * *\n\n") {
			book.Scenes = append(book.Scenes, manuscript.Scene{ID: fmt.Sprintf("sc_%d", len(book.Scenes)+1), ChapterID: id, Text: text})
		}
	}
	return book
}

const vocabulary = `the the the a a of and and to in it was she he had not that with her his at on but for so by
	I you we they him them my as if no all one up out said came went was were have would could then there when from
	ferry harbour morning letter window answer nothing between, afterwards, officer’s difficult remembered.
	considerable extraordinary acquaintance particularly, well-known mother-in-law tide—late Wałęsa Mr. 1984 quay. salt;`

// Novel makes a book of nonsense with the texture of a novel: speeches and long
// paragraphs, emphasis, quotations, verse and scene breaks.
func Novel(seed uint64, chapters, paragraphs int) manuscript.Book {
	random, words := rand.New(rand.NewPCG(seed, 0)), strings.Fields(vocabulary)
	phrase := func(length int) string {
		chosen := make([]string, length)
		for i := range chosen {
			chosen[i] = words[random.IntN(len(words))]
		}
		return strings.Join(chosen, " ")
	}
	var pairs []string
	for n := range chapters {
		blocks := []string{"Then " + phrase(40) + "."}
		for range paragraphs {
			switch kind := random.IntN(30); {
			case kind == 0:
				blocks = append(blocks, "* * *", "Later "+phrase(30)+".")
			case kind == 1:
				blocks = append(blocks, "> Dear "+phrase(50)+".")
			case kind == 2:
				blocks = append(blocks, "> O "+phrase(4)+"\\\n> And "+phrase(5)+"\\\n> Till "+phrase(12))
			case kind < 16:
				blocks = append(blocks, "“You "+phrase(1+random.IntN(20))+"?”")
			default:
				blocks = append(blocks, "She *never* "+phrase(20+random.IntN(130))+" **again**.")
			}
		}
		pairs = append(pairs, fmt.Sprintf("Chapter %d: The Tide", n+1), strings.Join(blocks, "\n\n"))
	}
	return Book(pairs...)
}
