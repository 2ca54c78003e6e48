package web

import (
	"bytes"
	"fmt"
	"path"
	"regexp"
	"slices"
	"sync"
)

// page is index.html with a hint for each module of the manuscript view.
// Without them a browser finds the modules import by import, a dozen round
// trips deep.
var page = sync.OnceValue(func() []byte {
	var hints []byte
	for _, name := range withImports("app/main.js", "app/views/manuscript/manuscript.js") {
		hints = fmt.Appendf(hints, "  <link rel=\"modulepreload\" href=\"/%s\">\n  ", name)
	}
	index, _ := files.ReadFile(indexFile)
	return bytes.Replace(index, []byte("</head>"), append(hints, "</head>"...), 1)
})

// withImports adds to a list of modules all that they import statically.
func withImports(modules ...string) []string {
	statement := regexp.MustCompile(`(?m)^import [^";]*"(\.[^"]+)";`)
	for i := 0; i < len(modules); i++ {
		source, _ := files.ReadFile(modules[i])
		for _, match := range statement.FindAllSubmatch(source, -1) {
			if name := path.Join(path.Dir(modules[i]), string(match[1])); !slices.Contains(modules, name) {
				modules = append(modules, name)
			}
		}
	}
	return modules
}
