// Package testbed gives tests the real programs that they run against.
package testbed

import (
	"os"
	"os/exec"
	"testing"
)

// Missing skips a test for want of something that the machine lacks. Under
// CI=true, where everything is installed, it fails the test instead.
func Missing(t testing.TB, format string, args ...any) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf(format, args...)
	}
	t.Skipf(format, args...)
}

// Tool returns the path of a program on the PATH, or calls Missing.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, "%s is not on the PATH", name)
	}
	return path
}
