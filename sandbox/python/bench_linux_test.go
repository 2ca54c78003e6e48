package python

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// The hook reports when it began, on the clock that the benchmark reads too.
const timedHook = `
import time
def run(ctx, payload):
    return [time.monotonic_ns(), payload["text"].count("the")]
`

const coldRunner = `
import json, sys
sys.path.insert(0, sys.argv[1])
import main
json.dump(main.run(None, json.load(sys.stdin)), sys.stdout)
`

func monotonic() time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_MONOTONIC, &now)
	return time.Duration(now.Nano())
}

// cpuSpent covers this process, the children that it has reaped, the fork server
// and the children that the server has reaped.
func cpuSpent(s *Sandbox) (total time.Duration) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		_ = syscall.Getrusage(who, &usage)
		total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	stat := must(os.ReadFile("/proc/" + strconv.Itoa(s.server.cmd.Process.Pid) + "/stat"))
	for _, ticks := range strings.Fields(string(stat[bytes.LastIndexByte(stat, ')'):]))[12:16] {
		total += time.Duration(must(strconv.Atoi(ticks))) * 10 * time.Millisecond
	}
	return total
}

// BenchmarkCall runs one hook with 20 KB of payload, confined and under a cold,
// unconfined python -I. CPU counts both sides, forking and clearing up included.
// Start is the median time until the hook's first line.
func BenchmarkCall(b *testing.B) {
	s := open(b, Limits{})
	payload := map[string]string{"text": strings.Repeat("the tide came in. ", 20<<10/18)}
	call := plugin(b, s, timedHook, payload)
	runner := filepath.Join(b.TempDir(), "runner.py")
	if err := os.WriteFile(runner, []byte(coldRunner), 0o600); err != nil {
		b.Fatal(err)
	}
	measure := func(once func() []byte) (cpu, start float64) {
		once()
		starts, before := make([]time.Duration, b.N), cpuSpent(s)
		for i := range starts {
			var began [2]time.Duration
			asked := monotonic()
			if err := json.Unmarshal(once(), &began); err != nil {
				b.Fatal(err)
			}
			starts[i] = began[0] - asked
		}
		slices.Sort(starts)
		return (cpuSpent(s) - before).Seconds() * 1e3 / float64(b.N), starts[b.N/2].Seconds() * 1e3
	}
	coldCPU, coldStart := measure(func() []byte {
		cmd := exec.Command(s.server.report.Interpreter, "-I", runner, call.Env.code())
		cmd.Stdin = bytes.NewReader(must(json.Marshal(payload)))
		return must(cmd.Output())
	})
	cpu, start := measure(func() []byte {
		defer s.chores.Wait()
		return []byte(run(b, s, call))
	})
	b.ReportMetric(0, "ns/op")
	for unit, value := range map[string]float64{
		"cold-cpu-ms": coldCPU, "confined-cpu-ms": cpu, "cpu-ratio": cpu / coldCPU,
		"cold-start-ms": coldStart, "warm-start-ms": start, "times-sooner": coldStart / start,
	} {
		b.ReportMetric(value, unit)
	}
}
