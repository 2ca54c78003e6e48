package boundary

// Policy is a project's choice of what happens at boundaries.
type Policy struct {
	Enabled        bool `json:"enabled" doc:"Off, no event does anything."`
	AutoCandidates bool `json:"auto_candidates" doc:"Propose notes after work that went well."`
	RecallOnTask   bool `json:"recall_on_task" doc:"Give approved notes and lore to each job."`
}

// DefaultPolicy is a new project's policy.
func DefaultPolicy() Policy { return Policy{RecallOnTask: true} }

// Intent is something that a plan asks the host to do.
type Intent string

// The intents.
const (
	Reconcile           Intent = "reconcile_pending_operations"
	Recall              Intent = "recall"
	ValidateContext     Intent = "validate_prepared_context"
	SaveCheckpoint      Intent = "save_checkpoint"
	RefreshFingerprints Intent = "refresh_repository_fingerprints"
	AttenuateScope      Intent = "attenuate_subagent_scope"
	AttachEvidence      Intent = "attach_outcome_evidence"
	ProposeCandidate    Intent = "propose_candidate"
	RequestCorrection   Intent = "request_correction_review"
	FlushOutbox         Intent = "flush_outbox"
)

// The reasons of a plan.
const (
	ReasonDisabled = "disabled_no_io"
	ReasonBoundary = "typed_host_boundary"
)

// Plan is what to do about an event, in order.
type Plan struct {
	Enabled          bool     `json:"enabled"`
	Intents          []Intent `json:"intents"`
	ApprovalRequired bool     `json:"approval_required" doc:"What comes of the event waits for the author."`
	Reason           string   `json:"reason"`
}

// Plan maps a valid event to its plan. Intents is never nil.
func (p Policy) Plan(event Event) Plan {
	if !p.Enabled {
		return Plan{Intents: []Intent{}, Reason: ReasonDisabled}
	}
	plan := Plan{Enabled: true, Intents: []Intent{}, Reason: ReasonBoundary}
	intend := func(intents ...Intent) { plan.Intents = append(plan.Intents, intents...) }
	switch event.Boundary {
	case SessionStart:
		intend(Reconcile)
	case TaskStart, BeforePlanning:
		if p.RecallOnTask {
			intend(Recall)
		}
	case BeforeDispatch:
		intend(ValidateContext)
	case BeforeCompaction:
		intend(SaveCheckpoint)
	case AfterCompaction:
		intend(Reconcile, Recall)
	case RepositoryChanged:
		intend(RefreshFingerprints)
	case SubagentSpawn:
		intend(AttenuateScope, Recall)
	case SubagentJoin:
		intend(AttachEvidence)
	case UserRemember:
		if event.ExplicitUserRequest {
			intend(ProposeCandidate)
		}
		plan.ApprovalRequired = true
	case UserCorrection:
		intend(RequestCorrection)
		plan.ApprovalRequired = true
	case TestFinished, TaskFinished:
		intend(AttachEvidence)
		if p.AutoCandidates && event.Succeeded() {
			intend(ProposeCandidate)
			plan.ApprovalRequired = true
		}
	case SessionClose:
		intend(SaveCheckpoint, FlushOutbox)
	}
	return plan
}
