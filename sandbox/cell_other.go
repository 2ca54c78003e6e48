//go:build !linux || !(amd64 || arm64)

package sandbox

import "runtime"

// lockIn has only the watchdog to offer on this system.
func lockIn(Limits) cell {
	absent := "not enforced on " + runtime.GOOS + "/" + runtime.GOARCH
	return cell{layers: []Layer{
		{Name: "cpu", Holds: true, Detail: byWatchdog},
		{Name: "memory", Holds: true, Detail: byWatchdog},
		{Name: "descriptors", Detail: absent},
		{Name: "files", Detail: absent},
		{Name: "network", Detail: absent},
		{Name: "processes", Detail: absent},
	}}
}
