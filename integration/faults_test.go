package integration

import (
	"testing"

	"github.com/galley/galley/integration/testbed"
	"github.com/galley/galley/ops/bench/faults"
	"github.com/galley/galley/ops/bench/rig"
)

func TestNoFaultLosesWhatWasAcknowledged(t *testing.T) {
	t.Parallel()
	for _, tool := range []string{"redis-server", "minio", "python3"} {
		testbed.Tool(t, tool)
	}
	report, err := faults.Trial(&rig.Rig{Dir: t.TempDir(), Galley: galleyPath}, 1)
	must(t, err)
	if report.Saves == 0 || report.ModelCalls == 0 || report.Events == 0 || report.Resyncs == 0 {
		t.Errorf("the trial did too little to show anything: %+v", report)
	}
}
