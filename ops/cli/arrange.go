package cli

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/galley/galley/ops/config"
)

// arrange puts a command line in the order that the library needs: command,
// flags, operands. So flags work anywhere. It also gives the command that was
// named the flags that all commands share.
func arrange(app *cli.App, args []string) []string {
	var command *cli.Command
	var path, flags, operands []string
	shared := sharedFlags()
	known, choices := shared, app.Commands
	for i := 0; i < len(args); i++ {
		arg := args[i]
		chosen := slices.IndexFunc(choices, func(c *cli.Command) bool { return c.HasName(arg) })
		switch {
		case arg == "--":
			operands, i = append(operands, args[i+1:]...), len(args)
		case len(arg) > 1 && arg[0] == '-':
			if flags = append(flags, arg); takesValue(known, arg) {
				if i++; i == len(args) {
					operands = nil // Or the first would be taken for the missing value.
					break
				}
				flags = append(flags, args[i])
			}
		case chosen >= 0 && len(operands) == 0:
			command, path = choices[chosen], append(path, arg)
			known, choices = append(slices.Clone(command.Flags), shared...), command.Subcommands
		default:
			operands = append(operands, arg)
		}
	}
	if command == nil {
		return args
	}
	for _, flag := range shared {
		if find(command.Flags, flag.Names()[0]) == nil {
			command.Flags = append(command.Flags, flag)
		}
	}
	if len(operands) > 0 {
		flags = append(flags, "--")
	}
	return slices.Concat(path, flags, operands)
}

func find(flags []cli.Flag, name string) cli.Flag {
	if i := slices.IndexFunc(flags, func(flag cli.Flag) bool { return slices.Contains(flag.Names(), name) }); i >= 0 {
		return flags[i]
	}
	return nil
}

func takesValue(flags []cli.Flag, arg string) bool {
	flag, ok := find(flags, strings.TrimLeft(arg, "-")).(cli.DocGenerationFlag)
	return ok && flag.TakesValue()
}

// sharedFlags are --json and the settings, which help leaves out unless a
// command lists them itself.
func sharedFlags() []cli.Flag {
	return append(settingFlags(true), &cli.BoolFlag{Name: "json", Usage: "print one JSON value", DisableDefaultText: true})
}

func settingFlags(hidden bool) []cli.Flag {
	var flags []cli.Flag
	for _, s := range config.Settings() {
		if s.IsSwitch {
			flags = append(flags, &cli.BoolFlag{Name: s.Flag, Usage: s.Help, Hidden: hidden, Category: "Settings", DefaultText: s.Default, DisableDefaultText: s.Default == ""})
		} else {
			flags = append(flags, &cli.StringFlag{Name: s.Flag, Usage: s.Help, Hidden: hidden, Category: "Settings", DefaultText: s.Default})
		}
	}
	return flags
}
