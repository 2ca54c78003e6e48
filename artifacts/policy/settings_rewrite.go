package policy

// RewriteSettings govern how proposals are settled.
type RewriteSettings struct{}

func defaultRewriteSettings() RewriteSettings { return RewriteSettings{} }

func (s RewriteSettings) validate() error { return nil }
