package policy

// RecoverySettings govern how long history is kept.
type RecoverySettings struct{}

func defaultRecoverySettings() RecoverySettings { return RecoverySettings{} }

func (s RecoverySettings) validate() error { return nil }
