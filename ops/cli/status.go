package cli

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/galley/galley/artifacts/chat"
	"github.com/galley/galley/gateway"
	"github.com/galley/galley/queue"
)

func statusCommand() *cli.Command {
	return &cli.Command{
		Name: "status", Usage: "show the server's workers, queues, tasks and models",
		Description: examples("With --json it also shows plugins and backups.", "galley status"), Action: action(showStatus),
	}
}

func showStatus(c *call) error {
	var whole json.RawMessage
	if err := c.server.Get(c.ctx, "/status", &whole); err != nil {
		return err
	}
	var status gateway.Status
	if err := json.Unmarshal(whole, &status); err != nil {
		return err
	}
	return c.show(whole, func() {
		table(c, "WORKER\tHOST\tRUNNING\tSLOTS\tSTARTED", status.Workers, func(w queue.WorkerInfo) []any {
			return []any{w.ID, w.Host, w.Running, strings.Trim(fmt.Sprint(w.Slots)[len("map"):], "[]"), w.StartedAt}
		})
		c.printf("\n")
		printQueues(c, status.Queues)
		c.printf("\n")
		table(c, "TASK\tRUNS IN A DAY\tFAILURES\tMEAN WAIT MS\tMEAN RUN MS", status.Tasks, func(t queue.Tally) []any {
			return []any{t.Kind, t.Runs, t.Failures, t.MeanWaitMS, t.MeanRunMS}
		})
		c.printf("\n")
		table(c, "MODEL\tNAME\tSTATE\t", status.Models, func(m chat.Status) []any { return []any{m.Role, m.Name, m.State, m.Reason} })
		for _, problem := range status.Problems {
			c.printf("\nProblem: %s\n", printable(problem))
		}
	})
}
