package integration

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

func TestTheOpenAPIDocumentServesAGeneratedClient(t *testing.T) {
	t.Parallel()
	type schema struct {
		Ref                  string `json:"$ref"`
		AllOf, AnyOf         []schema
		Properties           map[string]schema
		AdditionalProperties any
	}
	type body struct {
		Content map[string]struct{ Schema schema }
	}
	var document struct {
		Paths      map[string]map[string]struct{ Responses map[string]body }
		Components struct{ Schemas map[string]schema }
	}
	serve(t).get("/openapi.json", &document)

	results := map[string]string{}
	for path, operations := range document.Paths {
		if answers := operations["post"].Responses; answers["202"].Content != nil {
			ended := answers["200"].Content["application/json"].Schema.AllOf
			if len(ended) != 2 {
				t.Fatalf("POST %s does not describe its job's result", path)
			}
			results[path] = ended[1].Properties["result"].AnyOf[0].Ref
		}
	}
	named := func(ref string) schema {
		return document.Components.Schemas[strings.TrimPrefix(ref, "#/components/schemas/")]
	}
	failure := named(document.Paths["/projects"]["get"].Responses["default"].Content["application/json"].Schema.Ref)
	if fields := slices.Sorted(maps.Keys(failure.Properties)); !slices.Equal(fields, []string{"code", "details", "message", "trace_id"}) {
		t.Errorf("an error is said to have %v", fields)
	}
	imported := named(results["/projects/{project_id}/imports"])
	if _, ok := imported.Properties["words"]; !ok || imported.AdditionalProperties != nil {
		t.Errorf("an import's result should have words, and allow for new fields: %+v", imported)
	}
	for path, want := range map[string]string{"/metrics": "text/plain", "/backups/{backup_id}/file": "application/zip", "/projects/{project_id}/cover": "image/*"} {
		if got := slices.Collect(maps.Keys(document.Paths[path]["get"].Responses["200"].Content)); !slices.Equal(got, []string{want}) {
			t.Errorf("GET %s is said to send %v, want %s", path, got, want)
		}
	}
}
