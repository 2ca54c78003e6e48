package policy

// OverseerSettings govern models, money and what Galley does unasked.
type OverseerSettings struct {
	Automations Automations `json:"automations"`
}

// Automations are the toggles of work that nobody asked for.
type Automations struct {
	CritiqueOnSave bool `json:"critique_on_save"`
}

func defaultOverseerSettings() OverseerSettings {
	return OverseerSettings{Automations: Automations{CritiqueOnSave: true}}
}

func (s OverseerSettings) validate() error { return nil }
