package integration

import (
	"slices"
	"strings"
	"testing"

	"github.com/galley/galley/artifacts/manuscript"
	"github.com/galley/galley/artifacts/proposal"
	"github.com/galley/galley/artifacts/story"
	"github.com/galley/galley/gateway"
	"github.com/galley/galley/queue/tasks"
)

const twoDoubledWords = "# One\n\nZoë’s café had the the best soup.\n\n# Two\n\nShe walked to to the quay.\n"

func TestFixesComeFromFindingsAndAreCounted(t *testing.T) {
	t.Parallel()
	s := serve(t)
	s.book("p", twoDoubledWords)
	count := func() story.Findings {
		var report story.Report
		s.result("/projects/p/critiques", tasks.Critique{}, new(tasks.Critiqued))
		s.get("/projects/p/analytics", &report)
		return report.Findings
	}
	if before := count(); len(before.Days) == 0 || before.Days[len(before.Days)-1].Errors != 2 || before.AcceptedShare != nil {
		t.Errorf("at first: %+v", before)
	}

	var found gateway.List[manuscript.Finding]
	s.get("/projects/p/findings?scene_id=sc_0001", &found)
	finding := found.Items[slices.IndexFunc(found.Items, func(f manuscript.Finding) bool { return f.Quote == "the the" })]
	one := s.rewrite("p", map[string]any{"scene_id": "sc_0001", "finding_ids": []string{finding.ID}})
	var accepted proposal.Proposal
	s.post("/projects/p/proposals/"+one.ProposalID+"/accept", nil, &accepted)
	s.wantText("p", "sc_0001", "Zoë’s café had the best soup.")
	if accepted.Origin != (proposal.Origin{Kind: proposal.ByRule, Name: finding.Rule}) {
		t.Errorf("the origin is %+v", accepted.Origin)
	}

	rest := s.rewrite("p", map[string]any{"fix": true})
	s.post("/projects/p/proposals/"+rest.ProposalID+"/reject", nil, nil)
	if after := count(); rest.Edits != 1 || after.Days[len(after.Days)-1].Errors != 1 || after.Accepted != 1 || *after.AcceptedShare != 0.5 {
		t.Errorf("after %+v: %+v", rest, after)
	}
	s.user().run("rewrite", "--project", "p", "--fix", "--accept")
	s.wantText("p", "sc_0002", "She walked to the quay.")
}

func TestFixingAFile(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	book := u.write("book.md", twoDoubledWords)
	if shown := u.run("rewrite", book, "--fix"); !strings.HasPrefix(shown, "book.md:3: Zoë’s café had the [-the -]best soup.\n") || u.read(book) != twoDoubledWords {
		t.Errorf("printed %q, and left %q", shown, u.read(book))
	}
	if u.run("rewrite", book, "--fix", "--write"); u.read(book) != "# One\n\nZoë’s café had the best soup.\n\n# Two\n\nShe walked to the quay.\n" {
		t.Errorf("wrote %q", u.read(book))
	}
}
