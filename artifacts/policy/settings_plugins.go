package policy

// PluginSettings govern what plugins may do in a project.
type PluginSettings struct{}

func defaultPluginSettings() PluginSettings { return PluginSettings{} }

func (s PluginSettings) validate() error { return nil }
