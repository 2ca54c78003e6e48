package plugin

import (
	"maps"
	"slices"
)

// Setting declares a value that each project's owner can choose.
type Setting struct {
	Type        string `json:"type" enum:"string,number,boolean,list" doc:"A list holds strings."`
	Description string `json:"description,omitempty"`
	Default     any    `json:"default,omitempty"`
	Secret      bool   `json:"secret,omitempty" doc:"Only the plugin reads the value back."`
}

func (s Setting) accepts(value any) bool {
	switch value := value.(type) {
	case string:
		return s.Type == "string"
	case float64:
		return s.Type == "number"
	case bool:
		return s.Type == "boolean"
	case []any:
		return s.Type == "list" && !slices.ContainsFunc(value, func(item any) bool { _, ok := item.(string); return !ok })
	}
	return false
}

func (m Manifest) checkSettings() error {
	for _, name := range slices.Sorted(maps.Keys(m.Settings)) {
		switch setting := m.Settings[name]; {
		case !isName(name):
			return invalid("the setting name %.80q must be up to 32 lower-case letters, digits or '_'", name)
		case !slices.Contains([]string{"string", "number", "boolean", "list"}, setting.Type):
			return invalid("the setting %s has the type %.80q; use string, number, boolean or list", name, setting.Type)
		case setting.Default != nil && !setting.accepts(setting.Default):
			return invalid("the default of the setting %s is not a %s", name, setting.Type)
		}
	}
	return nil
}

// Values returns every declared setting: the chosen value if it fits the
// declaration, or else the default, which may be nil.
func (m Manifest) Values(chosen map[string]any) map[string]any {
	values := make(map[string]any, len(m.Settings))
	for name, setting := range m.Settings {
		if values[name] = setting.Default; setting.accepts(chosen[name]) {
			values[name] = chosen[name]
		}
	}
	return values
}
