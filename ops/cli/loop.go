package cli

import (
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/galley/galley/artifacts/companion"
	"github.com/galley/galley/ops/client"
	"github.com/galley/galley/queue"
	"github.com/galley/galley/queue/tasks"
)

func loopCommand() *cli.Command {
	return &cli.Command{
		Name: "loop", Usage: "critique, propose fixes, and check again what you accept",
		Description: examples("Decide with galley proposal, and stop a loop with galley job cancel.", "galley loop start --project tidewater"),
		Subcommands: []*cli.Command{
			{
				Name: "start", Usage: "start a loop, and follow it until it needs your decisions", Description: examples("", "galley loop start --project tidewater --model"),
				Flags: []cli.Flag{
					projectFlag(),
					&cli.StringSliceFlag{Name: "scene", Usage: "only the scene with this `ID` (repeatable)"},
					&cli.StringFlag{Name: "rubric", Usage: "the rubric's `ID`"},
					&cli.BoolFlag{Name: "model", Usage: "have a model critique too", DisableDefaultText: true},
					&cli.BoolFlag{Name: "model-rewrites", Usage: "have it also propose rewrites for what it finds", DisableDefaultText: true},
				},
				Action: inProject(startLoop),
			},
			{
				Name: "show", Usage: "show where each scene stands", ArgsUsage: "JOB", Description: examples("", "galley loop show --project tidewater jb_…"),
				Flags: []cli.Flag{projectFlag()},
				Action: inProject(func(c *call, project string) error {
					id, err := c.operand("JOB")
					if err != nil {
						return err
					}
					return showLoop(c, project, id)
				}),
			},
		},
	}
}

func startLoop(c *call, project string) error {
	if _, err := c.operands(); err != nil {
		return err
	}
	task := tasks.Loop{
		SceneIDs: c.StringSlice("scene"), Rubric: c.String("rubric"),
		Model: c.Bool("model") || c.Bool("model-rewrites"), ModelRewrites: c.Bool("model-rewrites"),
	}
	watch, done := progressBar()
	job, err := c.server.Run(c.ctx, client.Request{Path: client.Project(project, "loops"), Body: task}, watch)
	done()
	switch {
	case err != nil:
		return err
	case job.State == queue.Waiting:
		c.note("job %s is waiting: %s", job.ID, job.Error.Message)
	case job.State != queue.Succeeded:
		return job.Decode(nil)
	}
	return showLoop(c, project, job.ID)
}

func showLoop(c *call, project, id string) error {
	var loop companion.Loop
	if err := c.server.Get(c.ctx, client.Project(project, "loops", id), &loop); err != nil {
		return err
	}
	return c.show(loop, func() {
		table(c, "SCENE\tSTATUS\tFINDINGS\tREMAINING\tPROPOSALS\tERROR", loop.Scenes, func(scene companion.Scene) []any {
			var remaining any = ""
			if scene.Remaining != nil {
				remaining = *scene.Remaining
			}
			return []any{scene.SceneID, scene.Status, scene.Findings, remaining, strings.Join(scene.ProposalIDs, " "), scene.Error}
		})
	})
}
