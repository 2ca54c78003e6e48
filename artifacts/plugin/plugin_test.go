package plugin

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/galley/galley/artifacts/store"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newRegistry() Registry { return OpenRegistry(store.New(store.NewMemory())) }

func TestAPauseEndsAndOneMoreFailureRenewsIt(t *testing.T) {
	t.Parallel()
	r, now := newRegistry(), time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	note := func(status Status, times int) (paused bool) {
		for range times {
			paused = must(r.Note(t.Context(), "p", Run{ID: "a", Status: status, At: now}))
		}
		if pause := must(r.Pause(t.Context(), "a", "p", now)); paused != (pause != "") || must(r.Pause(t.Context(), "a", "q", now)) != "" {
			t.Errorf("Note said %v and Pause %q, or another project is paused", paused, pause)
		}
		return paused
	}
	if note(Failed, PauseAfter-1) || note(OK, 1) || note(Timeout, PauseAfter-1) || !note(Killed, 1) {
		t.Fatal("only an unbroken streak may pause")
	}
	if now = now.Add(PauseFor); must(r.Pause(t.Context(), "a", "p", now)) != "" || !note(Failed, 1) {
		t.Error("the pause did not end, or was not renewed")
	}
	if now = now.Add(PauseFor); note(OK, 1) || note(Failed, 1) {
		t.Error("a success did not end the streak")
	}
}

func TestRacingCallsKeepEachOthersState(t *testing.T) {
	t.Parallel()
	home := newRegistry().In("p")
	var calls sync.WaitGroup
	for i := range 8 {
		calls.Go(func() { must(0, home.Remember(t.Context(), "a", Memory{fmt.Sprint(i): json.RawMessage("1")})) })
	}
	calls.Wait()
	must(0, home.Remember(t.Context(), "a", Memory{"0": json.RawMessage("null")}))
	if kept, other := must(home.Recall(t.Context(), "a")), must(home.Recall(t.Context(), "b")); len(kept) != 7 || len(other) != 0 {
		t.Errorf("got %v and %v", kept, other)
	}
}

func TestSettingsFallBackAndSecretsStayHidden(t *testing.T) {
	t.Parallel()
	home := newRegistry().In("p")
	record := Record{Plugin: Plugin{Digest: "d", Manifest: Manifest{ID: "a", Settings: map[string]Setting{
		"key": {Type: "string", Secret: true}, "pace": {Type: "number", Default: 1.0}, "words": {Type: "list"},
	}}}}
	must(0, home.Choose(t.Context(), record.Plugin, Patch{Values: map[string]any{"key": "hush", "pace": 2.0, "words": []any{"a"}}}, "ann"))
	must(0, home.Choose(t.Context(), record.Plugin, Patch{Values: map[string]any{"pace": nil}}, "ann"))
	record.Settings["words"] = Setting{Type: "boolean", Default: false} // A later version changed its mind.
	if got := fmt.Sprint(must(home.Use(t.Context(), record)).Values); got != "map[key:true pace:1 words:false]" {
		t.Errorf("got %s", got)
	}
	for cause, values := range map[string]map[string]any{"no setting": {"tempo": 1.0}, "may take": {"key": strings.Repeat("x", maxSettingsBytes)}} {
		if err := home.Choose(t.Context(), record.Plugin, Patch{Values: values}, "ann"); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %s", err, cause)
		}
	}
}

func TestReportsAreBounded(t *testing.T) {
	t.Parallel()
	home := newRegistry().In("p")
	for i := range MaxReports + 2 {
		must(0, home.Publish(t.Context(), Report{Plugin: "a", Name: fmt.Sprintf("r%02d", i)}))
	}
	if reports := must(home.Reports(t.Context(), "a")); len(reports) != MaxReports || reports[MaxReports-1].Name != "r17" {
		t.Errorf("got %v", reports)
	}
}
