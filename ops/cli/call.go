package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/galley/galley/artifacts/fault"
	"github.com/galley/galley/ops/client"
	"github.com/galley/galley/ops/config"
)

// call is one run of a command.
type call struct {
	*cli.Context
	ctx    context.Context
	config *config.Config
	// server is the configured gateway, which need not be running.
	server *client.Client
	// cleanups run, last first, when the command ends.
	cleanups []func()
}

// action makes a command's action of a function.
func action(run func(*call) error) cli.ActionFunc {
	return func(context *cli.Context) error {
		flags := map[string]string{}
		for _, setting := range config.Settings() {
			if context.IsSet(setting.Flag) {
				flags[setting.Variable] = fmt.Sprint(context.Value(setting.Flag))
			}
		}
		settings, err := config.Load(flags, os.Environ())
		if err != nil {
			return err
		}
		c := &call{Context: context, ctx: context.Context, config: settings, server: serverOf(settings)}
		defer func() {
			for _, cleanup := range slices.Backward(c.cleanups) {
				cleanup()
			}
		}()
		return run(c)
	}
}

// serverOf falls back on what galley up left in the data folder. That token is
// sent to no other address.
func serverOf(settings *config.Config) *client.Client {
	home := readHome(settings.Data)
	server := &client.Client{URL: cmp.Or(settings.URL, home.URL, "http://"+settings.Listen), Token: settings.Token}
	if server.Token == "" && server.URL == home.URL {
		server.Token = home.Token
	}
	return server
}

// badUsage is an error in how the command was called.
func (c *call) badUsage(format string, args ...any) error {
	return fault.New(fault.Validation, "%s; see %s --help", fmt.Sprintf(format, args...), c.Command.HelpName)
}

// operands returns the operands, which must be exactly those named.
func (c *call) operands(names ...string) ([]string, error) {
	given := c.Args().Slice()
	if len(given) < len(names) {
		return nil, c.badUsage("%s is missing", names[len(given)])
	} else if len(given) > len(names) {
		return nil, c.badUsage("%q was not expected", given[len(names)])
	}
	return given, nil
}

// operand returns the only operand.
func (c *call) operand(name string) (string, error) {
	given, err := c.operands(name)
	if err != nil {
		return "", err
	}
	return given[0], nil
}

func projectFlag() cli.Flag {
	return &cli.StringFlag{Name: "project", Aliases: []string{"p"}, Usage: "the `ID` of a project on the server"}
}

// projectID returns --project, for a command that needs it.
func (c *call) projectID() (string, error) {
	if c.String("project") == "" {
		return "", c.badUsage("--project is missing")
	}
	return c.String("project"), nil
}

// inProject is action for a command that needs --project.
func inProject(run func(c *call, project string) error) cli.ActionFunc {
	return action(func(c *call) error {
		project, err := c.projectID()
		if err != nil {
			return err
		}
		return run(c, project)
	})
}
