// Package saving measures what a save costs through the API: its time in a
// long book and a short one, before and after a long history, and the room that
// small edits take.
package saving

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"path/filepath"
	"time"

	"github.com/galley/galley/ops/bench/rig"
)

const samples = 300

// Run prints the tables.
func Run(args []string, out io.Writer) error {
	flags := flag.NewFlagSet("saving", flag.ContinueOnError)
	snapshots := flags.Int("snapshots", 10_000, "the length of the long history")
	edits := flags.Int("edits", 1000, "one-word edits whose room is measured")
	onS3 := flags.Bool("minio", false, "time saves on Redis and MinIO, not on the folder")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if flags.NArg() != 2 {
		return errors.New("usage: saving [flags] LONG.md SHORT.md")
	}
	r, err := rig.New()
	if err != nil {
		return err
	}
	defer r.Close()
	var env []string
	if *onS3 {
		if _, _, env, err = r.Servers(); err != nil {
			return err
		}
	}
	if err := timeSaves(r, env, flags.Arg(0), flags.Arg(1), *snapshots, out); err != nil || *onS3 {
		return err
	}
	return measureGrowth(r, flags.Args(), *edits, out)
}

// timeSaves gives one scene of each book the same text, so that only the books
// differ, and saves them in turn.
func timeSaves(r *rig.Rig, env []string, longPath, shortPath string, snapshots int, out io.Writer) error {
	server, process, err := r.Serve(env, "up")
	if err != nil {
		return err
	}
	defer process.End()
	long, err := newWriter(server, "long", longPath, false)
	if err != nil {
		return err
	}
	short, err := newWriter(server, "short", shortPath, false)
	if err != nil {
		return err
	}
	long.middle().Text = short.middle().Text

	fmt.Fprintf(out, "| A save of %d words | %s, p50 | p99 | %s, p50 | p99 | Ratio |\n|---|---|---|---|---|---|\n",
		short.middle().Words, filepath.Base(longPath), filepath.Base(shortPath))
	row := func(label string) error {
		var times [2][]time.Duration
		for i := range 2 * samples {
			w := []*writer{long, short}[i%2]
			took, err := w.editOneWord(w.middle())
			if err != nil {
				return err
			}
			times[i%2] = append(times[i%2], took)
		}
		p := func(book int, share float64) time.Duration { return rig.Percentile(times[book], share) }
		fmt.Fprintf(out, "| %s | %s | %s | %s | %s | %.2f |\n", label,
			rig.Millis(p(0, 0.5)), rig.Millis(p(0, 0.99)), rig.Millis(p(1, 0.5)), rig.Millis(p(1, 0.99)), float64(p(0, 0.5))/float64(p(1, 0.5)))
		return nil
	}
	if err := row("Just imported"); err != nil {
		return err
	}
	for range snapshots {
		if _, err := long.editOneWord(long.any()); err != nil {
			return err
		}
	}
	return row(fmt.Sprintf("After %d more snapshots of the long book", snapshots))
}
