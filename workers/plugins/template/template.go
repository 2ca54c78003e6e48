// Package template is the plugin that a new one starts from.
package template

import (
	_ "embed"
	"fmt"

	"github.com/galley/galley/workers/plugins/bundle"
)

//go:embed main.py
var code []byte

// Files returns a working plugin with a valid id.
func Files(id string) bundle.Files {
	return bundle.Files{"main.py": code, bundle.ManifestFile: fmt.Appendf(nil, `{
  "id": %[1]q,
  "version": "0.1.0",
  "display_name": %[1]q,
  "description": "Queries each “suddenly”.",
  "entrypoint": "./main.py",
  "permissions": ["read:project"]
}
`, id)}
}
