package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/galley/galley/artifacts/store"
	"github.com/galley/galley/workers/recovery"
)

func migrateCommand() *cli.Command {
	return &cli.Command{
		Name: "migrate", Usage: "apply pending upgrades of the store's format",
		Description: examples("It works on the store that GALLEY_DATA or GALLEY_S3_URL names.", "galley migrate"),
		Action:      action(runMigrate),
	}
}

func runMigrate(c *call) error {
	if _, err := c.operands(); err != nil {
		return err
	}
	done := recovery.Migration{From: store.FormatVersion, To: store.FormatVersion, Applied: []string{}}
	if !c.hasStore() {
		return c.show(done, func() { c.printf("No upgrades are pending: there is no store at %s yet.\n", printable(c.storeName())) })
	}
	keeper, err := c.keeper()
	if err == nil {
		done, err = keeper.Migrate(c.ctx)
	}
	if err != nil {
		return err
	}
	return c.show(done, func() {
		for _, upgrade := range done.Applied {
			c.printf("Applied: %s\n", upgrade)
		}
		c.printf("No upgrades are pending: the store is in format %d.\n", done.To)
	})
}
