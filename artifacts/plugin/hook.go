package plugin

import (
	"fmt"
	"slices"
	"strings"
)

// Hook names a function that Galley calls.
type Hook string

// The hooks that a plugin can subscribe to.
const (
	OnPlan             Hook = "on_plan"
	OnAnalyze          Hook = "on_analyze"
	OnRewrite          Hook = "on_rewrite"
	OnExport           Hook = "on_export"
	OnReport           Hook = "on_report"
	OnSnapshot         Hook = "on_snapshot"
	OnDocumentIngested Hook = "on_document_ingested"
	OnSchedulerTick    Hook = "on_scheduler_tick"
	OnToolInvocation   Hook = "on_tool_invocation"
)

// The optional functions that run when a plugin is enabled, and when it is unloaded.
const (
	Setup Hook = "setup"
	Start Hook = "start"
	Stop  Hook = "stop"
	Close Hook = "close"
)

// Import stands for a hook in the Run that finds a plugin's functions.
const Import Hook = "import"

// Hooks lists those that a plugin can subscribe to.
func Hooks() []Hook {
	return []Hook{OnPlan, OnAnalyze, OnRewrite, OnExport, OnReport, OnSnapshot, OnDocumentIngested, OnSchedulerTick, OnToolInvocation}
}

// Lifecycle lists the lifecycle functions in the order that they run.
func Lifecycle() []Hook { return []Hook{Setup, Start, Stop, Close} }

// Service names the service that fires a hook, or is empty for no known hook.
func (h Hook) Service() string {
	switch h {
	case OnPlan, OnAnalyze:
		return "critique"
	case OnRewrite:
		return "rewrite"
	case OnExport:
		return "export"
	case OnReport:
		return "analytics"
	case OnSnapshot:
		return "recovery"
	case OnDocumentIngested:
		return "ingest"
	case OnSchedulerTick:
		return "scheduler"
	case OnToolInvocation:
		return "router"
	}
	return ""
}

func (m Manifest) checkServices() error {
	for _, hook := range m.Hooks {
		if service := hook.Service(); service != "" && m.Services != nil && !slices.Contains(m.Services, service) {
			return invalid("the hook %s belongs to the service %s, which the manifest's services leave out", hook, service)
		}
	}
	return nil
}

// Bound returns the manifest with the hooks and services that it has, given the
// functions that its entrypoint defines, or says why it cannot be enabled.
func (m Manifest) Bound(functions []string) (Manifest, error) {
	defined := func(hook Hook) bool { return slices.Contains(functions, string(hook)) }
	for _, hook := range m.Hooks {
		if hook.Service() == "" {
			return m, invalid("there is no hook %.80q; the hooks are %s", hook, strings.Trim(fmt.Sprint(Hooks()), "[]"))
		} else if !defined(hook) {
			return m, invalid("the manifest names the hook %s, and %s has no such function", hook, m.EntryFile())
		}
	}
	for _, tool := range m.Tools {
		if !defined(Hook(tool.Name)) {
			return m, invalid("the manifest names the tool %s, and %s has no such function", tool.Name, m.EntryFile())
		}
	}
	stated := m.Hooks
	m.Hooks = slices.DeleteFunc(Hooks(), func(hook Hook) bool { return !defined(hook) || stated != nil && !slices.Contains(stated, hook) })
	if m.Services == nil {
		m.Services = []string{}
		for _, hook := range m.Hooks {
			m.Services = slices.Compact(append(m.Services, hook.Service()))
		}
	}
	return m, m.checkServices()
}
