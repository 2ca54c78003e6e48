package testbed

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// Book is Markdown with two scenes in each chapter. Each scene has
// about so many words, and "the the" once.
func Book(seed uint64, chapters, sceneWords int) string {
	random := rand.New(rand.NewPCG(seed, 0))
	pick := func(words string) string {
		list := strings.Fields(words)
		return list[random.IntN(len(list))]
	}
	const things = "lantern harbour letter kettle ladder window orchard bridge saddle basket mirror anchor"
	var book strings.Builder
	book.WriteString("---\ntitle: Generated\nauthor: Nobody\n---\n")
	for scene := range 2 * chapters {
		if scene%2 == 0 {
			fmt.Fprintf(&book, "\n# Chapter %d\n\n", scene/2+1)
		} else {
			book.WriteString("\n* * *\n\n")
		}
		fmt.Fprintf(&book, "Maren counted %d steps to the the %s.", scene+2, pick(things))
		for sentence := range sceneWords / 9 {
			book.WriteString([]string{"\n\n", " ", " ", " ", " "}[sentence%5])
			fmt.Fprintf(&book, "%s %s the %s %s %s the *%s* %s.", pick("Maren Tobias She He Nobody"), pick("carried mended found painted watched lifted"),
				pick("green broken quiet narrow heavy little"), pick(things), pick("beside behind near beyond"), pick("cold distant grey northern"), pick(things))
		}
		book.WriteString("\n")
	}
	return book.String()
}
