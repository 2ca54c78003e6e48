package cli

import (
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/galley/galley/gateway"
	"github.com/galley/galley/ops/doctor"
)

func doctorCommand() *cli.Command {
	return &cli.Command{
		Name: "doctor", Usage: "check Redis, the store, the sandbox, Python and the models",
		Description: examples("It asks the local model for one word, and sends the remote one nothing.", "galley doctor", "galley doctor --share"),
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "share", Usage: "also write a bundle, with no text or secret in it, for whoever helps you"},
			&cli.StringFlag{Name: "out", Value: "galley-doctor.zip", Usage: "the bundle's `FILE`"},
		},
		Action: action(runDoctor),
	}
}

func runDoctor(c *call) error {
	if _, err := c.operands(); err != nil {
		return err
	}
	checks := doctor.Examine(c.ctx, c.config)
	report := map[string]any{"checks": checks}
	if c.Bool("share") {
		var status *gateway.Status
		_ = c.server.Get(c.ctx, "/status", &status) // The server may be what is broken.
		bundle, err := doctor.Bundle(c.config, checks, status)
		if err == nil {
			err = os.WriteFile(c.String("out"), bundle, 0o600)
		}
		if err != nil {
			return err
		}
		report["bundle"] = c.String("out")
		defer c.note("Wrote %s.", c.String("out"))
	}
	err := c.show(report, func() {
		for _, check := range checks {
			c.printf("%-8s %-13s %s\n", check.Verdict, check.Name, printable(check.Detail))
			if check.Advice != "" {
				c.printf("%22s %s\n", "", check.Advice)
			}
		}
	})
	if err == nil && slices.ContainsFunc(checks, func(check doctor.Check) bool { return check.Verdict == doctor.Failed }) {
		return errQuiet
	}
	return err
}
