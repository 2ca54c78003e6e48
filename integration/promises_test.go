package integration

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/danielgtaylor/huma/v2"
	urfave "github.com/urfave/cli/v2"

	"github.com/galley/galley/gateway"
	"github.com/galley/galley/ops/cli"
	"github.com/galley/galley/ops/config"
)

var update = flag.Bool("update", false, "add what is new to the promises, and write the table of settings")

// facts is the outside interface, one fact to a line.
type facts map[string]bool

func (f facts) add(format string, args ...any) { f[fmt.Sprintf(format, args...)] = true }

func (f facts) addCommands(path string, commands []*urfave.Command) {
	for _, command := range commands {
		name := path + " " + command.Name
		f.add("command %s", name)
		for _, option := range command.Flags {
			for _, spelling := range option.Names() {
				if option, ok := option.(urfave.CategorizableFlag); !ok || option.GetCategory() != "Settings" {
					f.add("flag %s --%s", name, spelling)
				}
			}
		}
		f.addCommands(name, command.Subcommands)
	}
}

// addSchema names a schema's fields and types. A field that becomes required
// in a request breaks a program, so being optional is a fact too.
func (f facts) addSchema(where string, s *huma.Schema) {
	if s == nil {
		return
	}
	if s.Ref != "" || s.Type != "" {
		f.add("%s is %s%s", where, s.Type, strings.TrimPrefix(s.Ref, "#/components/schemas/"))
	}
	for _, value := range s.Enum {
		f.add("%s may be %v", where, value)
	}
	f.addSchema(where+"[]", s.Items)
	if values, ok := s.AdditionalProperties.(*huma.Schema); ok {
		f.addSchema(where+"{}", values)
	}
	for name, property := range s.Properties {
		f[where+"."+name+map[bool]string{true: " is always there", false: " is optional"}[slices.Contains(s.Required, name)]] = true
		f.addSchema(where+"."+name, property)
	}
}

func (f facts) addRoutes(document *huma.OpenAPI) {
	for name, schema := range document.Components.Schemas.Map() {
		f.addSchema("schema "+name, schema)
	}
	for path, item := range document.Paths {
		for _, o := range slices.DeleteFunc([]*huma.Operation{item.Get, item.Post, item.Put, item.Patch, item.Delete}, func(o *huma.Operation) bool { return o == nil }) {
			route := "route " + o.OperationID
			f.add("%s is %s %s for %v, and answers %d", route, o.Method, path, o.Extensions["x-role"], o.DefaultStatus)
			for _, p := range o.Parameters {
				if p.In != "path" {
					f.addSchema(fmt.Sprintf("%s %s %s (required: %t)", route, p.In, p.Name, p.Required), p.Schema)
				}
			}
			if o.RequestBody != nil && o.RequestBody.Content["application/json"] != nil {
				f.addSchema(route+" body", o.RequestBody.Content["application/json"].Schema)
			}
			if answer := o.Responses[fmt.Sprint(o.DefaultStatus)]; answer != nil && answer.Content["application/json"] != nil {
				f.addSchema(route+" answer", answer.Content["application/json"].Schema)
			}
		}
	}
}

func TestEveryPromiseIsKept(t *testing.T) {
	t.Parallel()
	now := facts{}
	now.addCommands("galley", cli.App().Commands)
	now.addRoutes(gateway.New(gateway.Options{}).OpenAPI())
	for _, s := range config.Settings() {
		now.add("setting %s is --%s, by default %q", s.Variable, s.Flag, s.Default)
	}

	const file = "testdata/promises.txt"
	listed, err := os.ReadFile(file)
	must(t, err)
	promised := facts{}
	for line := range strings.Lines(string(listed)) {
		line = strings.TrimSpace(line)
		if promised[line] = true; !now[line] {
			t.Errorf("this was promised, and is no longer true: %s", line)
		}
	}
	if *update {
		maps.Copy(promised, now)
		must(t, os.WriteFile(file, []byte(strings.Join(slices.Sorted(maps.Keys(promised)), "\n")+"\n"), 0o644))
	}
	for fact := range now {
		if !promised[fact] {
			t.Errorf("this is new; run with -update to promise it: %s", fact)
		}
	}
}

func TestTheManualPromisesEverySetting(t *testing.T) {
	t.Parallel()
	const file, heading = "../docs/configuration.md", "## Settings\n"
	page, err := os.ReadFile(file)
	must(t, err)
	preface, _, _ := strings.Cut(string(page), heading)
	var want strings.Builder
	want.WriteString(preface + heading + "\n| Setting | Default | |\n|---|---|---|\n")
	for _, s := range config.Settings() {
		fmt.Fprintf(&want, "| `%s` | %s | %s |\n", s.Variable, strings.ReplaceAll("`"+s.Default+"`", "``", ""), s.Help)
	}
	if *update {
		must(t, os.WriteFile(file, []byte(want.String()), 0o644))
	} else if string(page) != want.String() {
		t.Errorf("%s is out of date; run with -update", file)
	}
}
