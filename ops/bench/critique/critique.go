// Package critique times galley critique on whole novels, beside pandoc and
// other checkers, and times a save until its findings are announced.
package critique

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/galley/galley/ops/bench/rig"
)

// harperScript lints a file, given the folder in which harper.js is installed.
const harperScript = `
import { readFileSync } from "node:fs";
const [folder, file] = process.argv.slice(1);
const { LocalLinter } = await import(folder + "/node_modules/harper.js/dist/index.js");
const { binary } = await import(folder + "/node_modules/harper.js/dist/binary.js");
console.log((await new LocalLinter({ binary }).lint(readFileSync(file, "utf8"))).length);
`

// Run takes the folder of novels as its argument.
func Run(args []string, out io.Writer) error {
	flags := flag.NewFlagSet("critique", flag.ContinueOnError)
	novel := flags.String("novel", "pride-and-prejudice.md", "the novel that the peers read too")
	longest := flags.String("longest", "war-and-peace.md", "the long novel")
	runs := flags.Int("runs", 5, "timed runs of each command; 0 leaves them out")
	saves := flags.Int("saves", 100, "timed saves; 0 leaves them out")
	scaled := flags.Bool("scaled", false, "save to Redis and MinIO, and not to a folder")
	harper := flags.String("harper", "", "a `folder` in which npm has installed harper.js")
	proselint := flags.String("proselint", "", "the `path` of proselint")
	if err := flags.Parse(args); err != nil {
		return err
	} else if flags.NArg() != 1 {
		return errors.New("usage: critique [flags] FOLDER")
	}
	short, long := filepath.Join(flags.Arg(0), *novel), filepath.Join(flags.Arg(0), *longest)
	book, err := os.ReadFile(long)
	if err != nil {
		return err
	}
	r, err := rig.New()
	if err != nil {
		return err
	}
	defer r.Close()

	commands := []command{
		{"pandoc to DOCX, " + *novel, []string{"pandoc", short, "-o", filepath.Join(r.Dir, "book.docx")}},
		{"galley critique, " + *novel, []string{r.Galley, "critique", short}},
		{"galley critique, " + *longest, []string{r.Galley, "critique", long}},
	}
	var peers []command
	if *harper != "" {
		folder, err := filepath.Abs(*harper)
		if err != nil {
			return err
		}
		peers = append(peers, command{"harper.js, " + *novel, []string{"node", "--input-type=module", "-e", harperScript, folder, short}})
	}
	if *proselint != "" { // It exits with 1 when it has findings.
		peers = append(peers, command{"proselint, " + *novel, []string{"sh", "-c", `"$0" check "$1"; [ $? -le 1 ]`, *proselint, short}})
	}
	if *runs > 0 {
		if err := timeCommands(out, *runs, commands, peers); err != nil {
			return err
		}
	}
	if *saves > 0 {
		return timeSaves(out, r, book, *saves, *scaled)
	}
	return nil
}

type command struct {
	name string
	args []string
}

// timeCommands gives ratios to the first two commands. The slow peers are timed once.
func timeCommands(out io.Writer, runs int, commands, peers []command) error {
	measure := func(runs int, commands []command) ([]rig.Measurement, error) {
		args := make([][]string, len(commands))
		for i, c := range commands {
			args[i] = c.args
		}
		return rig.Measure(runs, args...)
	}
	measured, err := measure(runs, commands)
	if err != nil {
		return err
	}
	others, err := measure(1, peers)
	if err != nil {
		return err
	}
	measured = append(measured, others...)
	fmt.Fprintln(out, "| Whole process | Time | To pandoc | To galley | Memory |\n|---|---|---|---|---|")
	for i, c := range append(commands, peers...) {
		wall := measured[i].Wall
		fmt.Fprintf(out, "| %s | %s | %.2f | %.2f | %.0f MB |\n", c.name, rig.Millis(wall),
			wall.Seconds()/measured[0].Wall.Seconds(), wall.Seconds()/measured[1].Wall.Seconds(), measured[i].PeakMB)
	}
	return nil
}
