package manuscript

// Rubric chooses what a critique looks for.
type Rubric struct {
	ID          string                 `json:"id" required:"false"`
	Title       string                 `json:"title,omitempty"`
	MinSeverity Severity               `json:"min_severity,omitempty" doc:"Findings milder than this are left out."`
	Only        []string               `json:"only,omitempty" doc:"If given, no other rules run."`
	Rules       map[string]RuleSetting `json:"rules,omitempty" doc:"Changes to rules, by rule id."`
	Phrases     []Phrase               `json:"phrases,omitempty"`
	Questions   []Question             `json:"questions,omitempty" doc:"What to ask a model, where one is set up."`
}

// RuleSetting changes one rule. Zero values keep the rule's own.
type RuleSetting struct {
	Off       bool     `json:"off,omitempty"`
	Severity  Severity `json:"severity,omitempty"`
	Threshold float64  `json:"threshold,omitempty"`
}

// Phrase bans a wording or, with Prefer, names the one to use instead.
type Phrase struct {
	Avoid  string `json:"avoid"`
	Prefer string `json:"prefer,omitempty"`
	Reason string `json:"reason,omitempty"`
}

// Question is something that only a model can judge.
type Question struct {
	ID       string   `json:"id"`
	Category Category `json:"category"`
	Text     string   `json:"text"`
}

// Rule describes a local rule to users.
type Rule struct {
	ID          string   `json:"id"`
	Category    Category `json:"category"`
	Severity    Severity `json:"severity"`
	Summary     string   `json:"summary"`
	Example     string   `json:"example"`
	Threshold   float64  `json:"threshold,omitempty"`
	Unit        string   `json:"unit,omitempty" doc:"What the threshold measures."`
	AnyLanguage bool     `json:"any_language" doc:"False if the rule holds only for English."`
}
