package python

import (
	"context"
	"encoding/json"
	"path/filepath"
	"strings"

	"github.com/galley/galley/sandbox"
)

// Report is what the self-test found.
type Report struct {
	Interpreter string          `json:"interpreter,omitempty"`
	Version     string          `json:"version,omitempty"`
	Layers      []sandbox.Layer `json:"layers"`
	// Problem says why plugins cannot run, and is empty if they can.
	Problem string `json:"problem,omitempty"`
}

// SelfTest starts Python if need be, and reports what a probe that ran as a
// plugin was able to do.
func (s *Sandbox) SelfTest(ctx context.Context) Report {
	from, err := s.enter(ctx)
	if err != nil {
		return Report{Layers: []sandbox.Layer{}, Problem: err.Error()}
	}
	defer s.chores.Done()
	report := from.report
	if err := report.refusal(); err != nil && !s.options.Unconfined {
		report.Problem = err.Error()
	}
	return report
}

func (r Report) refusal() error {
	var missing []string
	for _, layer := range r.Layers {
		if !layer.Holds {
			missing = append(missing, layer.Name)
		}
	}
	if missing == nil {
		return nil
	}
	return &UnavailableError{"the sandbox cannot limit a plugin's " + strings.Join(missing, ", ") +
		" on this system; set GALLEY_PLUGIN_UNCONFINED=true to run plugins all the same"}
}

func (s *server) selfTest(ctx context.Context) error {
	env := Env{root: filepath.Join(s.folder, "probe"), version: s.version}
	probe, err := runtimeFiles.ReadFile("runtime/galley_probe.py")
	if err != nil {
		return err
	}
	if err := writeFiles(s.folder, Files{"canary": nil, "probe/code/probe.py": probe}); err != nil {
		return err
	}
	p, err := s.fork(ctx)
	if err != nil {
		return err
	}
	defer p.discard()
	result, err := p.run(ctx, methodCall, Call{
		Env: env, Entrypoint: "probe.py", Function: "probe",
		Arguments: []any{filepath.Join(s.folder, "canary"), s.limits.Memory, maxFiles},
	}, false)
	if err != nil {
		return err
	}
	var stopped map[string]bool
	if err := json.Unmarshal(result.Value, &stopped); err != nil {
		return err
	}
	for _, layer := range [][2]string{
		{"cpu", "RLIMIT_CPU"}, {"memory", "RLIMIT_AS"}, {"descriptors", "RLIMIT_NOFILE"},
		{"files", "Landlock"}, {"network", "seccomp"}, {"processes", "seccomp"},
	} {
		name, means := layer[0], layer[1]
		if !stopped[name] {
			means += " did not stop the probe"
		}
		s.report.Layers = append(s.report.Layers, sandbox.Layer{Name: name, Holds: stopped[name], Detail: means})
	}
	return nil
}
