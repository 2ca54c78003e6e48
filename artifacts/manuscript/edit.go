package manuscript

// Edit replaces the text at Range, which is Before, with After.
type Edit struct {
	ID        string `json:"id" required:"false"`
	Range     Range  `json:"range"`
	Before    string `json:"before" required:"false"`
	After     string `json:"after"`
	Reason    string `json:"reason,omitempty"`
	FindingID string `json:"finding_id,omitempty"`
	Rule      string `json:"rule,omitempty" doc:"The rule of the finding that it answers."`
	Source    string `json:"source,omitempty" doc:"As a finding's source, if the edit is not from the proposal's own origin."`
	Model     string `json:"model,omitempty" doc:"The model that wrote it, if one did."`
}
