package boundary_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/galley/galley/artifacts/boundary"
	"github.com/galley/galley/artifacts/fault"
)

func TestEveryBoundaryHasItsPlan(t *testing.T) {
	t.Parallel()
	rows := []struct {
		boundaries, when, intents string
		approval                  bool
	}{
		{"session_start", "", "reconcile_pending_operations", false},
		{"task_start before_planning", "", "recall", false},
		{"task_start before_planning", "forgetful", "", false},
		{"before_dispatch", "", "validate_prepared_context", false},
		{"before_compaction", "", "save_checkpoint", false},
		{"after_compaction", "", "reconcile_pending_operations recall", false},
		{"after_compaction", "forgetful", "reconcile_pending_operations recall", false},
		{"repository_changed", "", "refresh_repository_fingerprints", false},
		{"subagent_spawn", "", "attenuate_subagent_scope recall", false},
		{"subagent_spawn", "forgetful", "attenuate_subagent_scope recall", false},
		{"subagent_join", "auto success", "attach_outcome_evidence", false},
		{"user_remember", "explicit", "propose_candidate", true},
		{"user_remember", "auto", "", true},
		{"user_correction", "", "request_correction_review", true},
		{"test_finished task_finished", "success", "attach_outcome_evidence", false},
		{"test_finished task_finished", "auto", "attach_outcome_evidence", false},
		{"test_finished task_finished", "auto failure", "attach_outcome_evidence", false},
		{"test_finished task_finished", "auto success", "attach_outcome_evidence propose_candidate", true},
		{"session_close", "", "save_checkpoint flush_outbox", false},
	}
	covered := map[boundary.Kind]bool{}
	for _, row := range rows {
		has := func(word string) bool { return strings.Contains(row.when, word) }
		for kind := range strings.FieldsSeq(row.boundaries) {
			event := boundary.Event{Boundary: boundary.Kind(kind), ExplicitUserRequest: has("explicit")}
			if has("success") || has("failure") {
				event.Success = new(has("success"))
			}
			covered[event.Boundary] = true
			policy := boundary.Policy{Enabled: true, AutoCandidates: has("auto"), RecallOnTask: !has("forgetful")}
			plan := policy.Plan(event)
			if fmt.Sprint(plan.Intents) != "["+row.intents+"]" || plan.ApprovalRequired != row.approval ||
				!plan.Enabled || plan.Reason != "typed_host_boundary" {
				t.Errorf("%s (%s): %+v", kind, row.when, plan)
			}
			policy.Enabled = false
			off, _ := json.Marshal(policy.Plan(event))
			if want := `{"enabled":false,"intents":[],"approval_required":false,"reason":"disabled_no_io"}`; string(off) != want {
				t.Errorf("%s, disabled: %s", kind, off)
			}
		}
	}
	if len(covered) != len(boundary.Kinds()) {
		t.Errorf("the table covers %d boundaries of %d", len(covered), len(boundary.Kinds()))
	}
}

func TestParse(t *testing.T) {
	t.Parallel()
	now := time.Unix(1000, 0)
	good := map[string]any{"id": "e1", "boundary": "task_start", "trace_id": "t", "sequence": 0, "observed_at": 0}
	for _, test := range []struct {
		field string
		value any
		valid bool
	}{
		{"id", strings.Repeat("x", 128), true}, {"id", strings.Repeat("é", 65), false}, {"id", "", false}, {"id", 7, false},
		{"trace_id", strings.Repeat("x", 129), false}, {"trace_id", "", false}, {"trace_id", nil, false},
		{"boundary", "lunch", false}, {"sequence", -1, false}, {"sequence", 1.5, false}, {"sequence", nil, false},
		{"observed_at", 1300, true}, {"observed_at", 999.25, true}, {"observed_at", 1301, false}, {"observed_at", -1, false},
		{"success", nil, true}, {"success", false, true}, {"success", "yes", false}, {"explicit_user_request", true, true},
		{"payload", "x", false}, {"ID", "e2", false},
	} {
		fields := maps.Clone(good)
		fields[test.field] = test.value
		body, _ := json.Marshal(fields)
		_, err := boundary.Parse(body, now)
		if test.valid != (err == nil) || err != nil && (!fault.Is(err, fault.Validation) || !strings.Contains(err.Error(), test.field)) {
			t.Errorf("%s = %v: %v", test.field, test.value, err)
		}
	}
	for _, body := range []string{"", "null", "[]", "{}{}"} {
		if _, err := boundary.Parse([]byte(body), now); !fault.Is(err, fault.Validation) {
			t.Errorf("%q: %v", body, err)
		}
	}
}
