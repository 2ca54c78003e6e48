package evaluate_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/galley/galley/ops/bench/evaluate"
)

func TestASeedPlantsTheSameFaultsAndTheyAreCounted(t *testing.T) {
	t.Parallel()
	var book strings.Builder
	for day := range 150 {
		fmt.Fprintf(&book, "On day %d Marisol walked to their mill. She had a lantern.\n\n“It’s late,” she said to Marisol.\n\n", day)
	}
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "mill.md"), []byte(book.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	var first, second strings.Builder
	for _, out := range []*strings.Builder{&first, &second} {
		if err := evaluate.Run([]string{"-seed", "7", "-rounds", "2", "-quotes", "british", folder}, out); err != nil {
			t.Fatal(err)
		}
	}
	if first.String() != second.String() {
		t.Errorf("two runs differ:\n%s\n%s", &first, &second)
	}
	for _, row := range []string{`1 mill +\| en +\| 2700 +\| 0 `, `placeholder +\| 2 +\| 2 `, `lost closing quote +\| 2 +\| 2 `} {
		if !regexp.MustCompile(row).MatchString(first.String()) {
			t.Errorf("no row %s in\n%s", row, &first)
		}
	}
}
