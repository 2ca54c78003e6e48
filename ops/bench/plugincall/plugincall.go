// Package plugincall measures one call in the Python sandbox, beside the same
// hook under a cold, unconfined python -I.
package plugincall

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/galley/galley/ops/bench/rig"
	"github.com/galley/galley/sandbox/python"
)

// The hook returns when it began.
const hook = `import time
def run(ctx, payload):
    return [time.time_ns(), payload["text"].count("the")]
`

const coldRunner = `import json, os, sys
sys.path.insert(0, os.path.dirname(__file__))
import main
json.dump(main.run(None, json.load(sys.stdin)), sys.stdout)
`

// gap lets the sandbox fork ahead between calls. The cold runs get it too.
const gap = 20 * time.Millisecond

type measurement struct{ cpu, start, whole time.Duration }

// Run prints the table.
func Run(args []string, out io.Writer) error {
	flags := flag.NewFlagSet("plugin-call", flag.ContinueOnError)
	calls := flags.Int("calls", 300, "how many of each kind")
	interpreter := flags.String("python", "python3", "the interpreter")
	if err := flags.Parse(args); err != nil {
		return err
	} else if *calls < 1 {
		return errors.New("-calls must be at least 1")
	}
	folder, err := os.MkdirTemp("", "plugin-call")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	payload := map[string]string{"text": strings.Repeat("the tide came in. ", 20<<10/18)}
	report, call, err := prepare(folder, *interpreter)
	if err != nil {
		return err
	}
	call.Arguments = []any{payload}

	cold, err := measure(*calls, func() {}, func() ([]byte, error) {
		input, _ := json.Marshal(payload) // It is made of strings.
		cmd := exec.Command(report.Interpreter, "-I", filepath.Join(folder, "runner.py"))
		cmd.Stdin = bytes.NewReader(input)
		return cmd.Output()
	})
	if err != nil {
		return err
	}
	box := python.New(python.Options{Interpreter: report.Interpreter})
	confined, err := measure(*calls, box.Close, func() ([]byte, error) {
		result, err := box.Run(context.Background(), call)
		return result.Value, err
	})
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "Python %s at %s; %d calls with 20 KB of payload. CPU is the mean over all processes, the fork server's start included; times are medians.\n\n", report.Version, report.Interpreter, *calls)
	fmt.Fprintln(out, "| | CPU | Until the hook's first line | Until its result |\n|---|---|---|---|")
	fmt.Fprintf(out, "| Cold `python -I`, unconfined | %s | %s | %s |\n", rig.Millis(cold.cpu), rig.Millis(cold.start), rig.Millis(cold.whole))
	fmt.Fprintf(out, "| Galley's sandbox | %s | %s | %s |\n", rig.Millis(confined.cpu), rig.Millis(confined.start), rig.Millis(confined.whole))
	fmt.Fprintf(out, "| Cold over confined | %.1f× | %.1f× | %.1f× |\n",
		cold.cpu.Seconds()/confined.cpu.Seconds(), cold.start.Seconds()/confined.start.Seconds(), cold.whole.Seconds()/confined.whole.Seconds())
	return nil
}

// prepare puts the hook in place for both sides.
func prepare(folder, interpreter string) (report python.Report, call python.Call, err error) {
	box := python.New(python.Options{Interpreter: interpreter})
	defer box.Close()
	if report = box.SelfTest(context.Background()); report.Problem != "" {
		return report, call, errors.New(report.Problem)
	}
	call = python.Call{Entrypoint: "main.py", Function: "run"}
	call.Env, err = box.Provision(context.Background(), folder, "plugin", func() (code, packages python.Files, err error) {
		return python.Files{"main.py": []byte(hook)}, nil, nil
	})
	return report, call, errors.Join(err,
		os.WriteFile(filepath.Join(folder, "main.py"), []byte(hook), 0o600),
		os.WriteFile(filepath.Join(folder, "runner.py"), []byte(coldRunner), 0o600))
}

// measure reads the CPU after finish, because a child's counts only once it is reaped.
func measure(calls int, finish func(), once func() ([]byte, error)) (measurement, error) {
	var starts, wholes []time.Duration
	before := cpuSpent()
	for range calls {
		asked := time.Now()
		printed, err := once()
		wholes = append(wholes, time.Since(asked))
		var began [2]int64
		if err = errors.Join(err, json.Unmarshal(printed, &began)); err != nil {
			finish()
			return measurement{}, err
		}
		starts = append(starts, time.Unix(0, began[0]).Sub(asked))
		time.Sleep(gap)
	}
	finish()
	return measurement{(cpuSpent() - before) / time.Duration(calls), rig.Percentile(starts, 0.5), rig.Percentile(wholes, 0.5)}, nil
}
