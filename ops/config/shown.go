package config

import (
	"slices"
	"strings"
)

const hidden = "(hidden)"

// Shown returns the values with every secret hidden.
func (c *Config) Shown() []Value {
	values := slices.Clone(c.Values)
	for i, value := range values {
		if value.Secret && value.Text != "" {
			values[i].Text = hidden
		} else if strings.HasSuffix(value.Variable, "URL") {
			values[i].Text = WithoutSecrets(value.Text)
		}
	}
	return values
}

// WithoutSecrets hides an address's user, password and query. It does not parse
// the address, which may be malformed and still hold a password.
func WithoutSecrets(address string) string {
	if at := strings.LastIndex(address, "@"); at >= 0 {
		scheme, _, found := strings.Cut(address[:at], "://")
		if address = hidden + address[at:]; found {
			address = scheme + "://" + address
		}
	}
	if start, _, found := strings.Cut(address, "?"); found {
		return start + "?" + hidden
	}
	return address
}
