package cli

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"
)

func completionCommand() *cli.Command {
	return &cli.Command{
		Name: "completion", Usage: "print the script that completes commands in a shell", ArgsUsage: "bash|zsh|fish",
		Description: examples("", "source <(galley completion bash)", "galley completion fish > ~/.config/fish/completions/galley.fish"),
		Action: action(func(c *call) error {
			shell, err := c.operand("the shell")
			script := bashCompletion(c.App)
			switch {
			case err != nil:
			case shell == "zsh":
				script = "autoload -U +X compinit bashcompinit && compinit && bashcompinit\n" + script
			case shell == "fish":
				script, err = App().ToFishCompletion()
			case shell != "bash":
				err = c.badUsage("%q is not bash, zsh or fish", shell)
			}
			if err == nil {
				c.printf("%s", script)
			}
			return err
		}),
	}
}

// bashCompletion lists every command's words in the script itself, so that
// pressing Tab can never run a command.
func bashCompletion(app *cli.App) string {
	var cases strings.Builder
	var describe func(path string, commands []*cli.Command, flags []cli.Flag)
	describe = func(path string, commands []*cli.Command, flags []cli.Flag) {
		var names []string
		for _, command := range commands {
			names = append(names, command.Name)
			describe(path+" "+command.Name, command.Subcommands, command.VisibleFlags())
		}
		options := []string{"--help", "--json"}
		for _, flag := range flags {
			options = append(options, "--"+flag.Names()[0])
		}
		fmt.Fprintf(&cases, "    %q*) commands=%q flags=%q ;;\n", path+" ", strings.Join(names, " "), strings.Join(options, " "))
	}
	describe("", app.Commands, app.VisibleFlags())
	return `_galley() {
  local commands flags word=${COMP_WORDS[COMP_CWORD]}
  case " ${COMP_WORDS[*]:1:COMP_CWORD-1} " in
` + cases.String() + `  esac
  [[ $word == -* ]] && commands=$flags
  COMPREPLY=($(compgen -W "$commands" -- "$word"))
}
complete -o default -F _galley galley
`
}
