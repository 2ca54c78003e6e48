package python

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/galley/galley/sandbox"
)

const watchEvery = 25 * time.Millisecond

// watch enforces what no rlimit can: the total size of the temp folder, and the
// number of threads.
func (p *process) watch(ctx context.Context, stop context.CancelCauseFunc) {
	limits := p.server.limits
	for tick := time.Tick(watchEvery); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		// A file that is open but unlinked shows only in what has been written.
		written := max(p.counter("io", "write_bytes")-p.counter("io", "cancelled_write_bytes"), p.counter("io", "wchar")-limits.Output-maxPrinted)
		if written > 4*limits.Disk || overfull(p.temp, limits.Disk) {
			stop(exceeded(sandbox.LimitDisk, sandbox.Size(limits.Disk)))
		}
		if p.counter("status", "Threads") > maxThreads {
			stop(exceeded(sandbox.LimitThreads, maxThreads))
		}
	}
}

// counter reads one number that Linux keeps about the process, or 0.
func (p *process) counter(file, name string) int64 {
	content, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", p.pid, file))
	_, rest, _ := strings.Cut(string(content), "\n"+name+":")
	rest, _, _ = strings.Cut(rest, "\n")
	number, _ := strconv.ParseInt(strings.TrimSpace(rest), 10, 64)
	return number
}

// overfull counts a block for each entry besides its size, and takes a folder
// that it cannot read for a full one.
func overfull(folder string, room int64) bool {
	const block = 4096
	return filepath.WalkDir(folder, func(_ string, entry fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		} else if err != nil {
			return err
		}
		info, err := entry.Info()
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		} else if err != nil {
			return err
		}
		if room -= block + info.Size(); room < 0 {
			return errors.New("full")
		}
		return nil
	}) != nil
}
