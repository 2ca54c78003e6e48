//go:build !linux || !(amd64 || arm64)

package confine

import (
	"errors"
	"os"
)

// PythonFilter is empty where there is no seccomp.
func PythonFilter() []byte { return nil }

// NewRuleset fails where there is no Landlock.
func NewRuleset() (*os.File, error) { return nil, errors.ErrUnsupported }

// Allow fails where there is no Landlock.
func Allow(*os.File, string, Access) error { return errors.ErrUnsupported }
