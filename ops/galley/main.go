// Galley is an editorial service for book-length fiction. This one program is
// its command line, gateway, worker and scheduler.
package main

import (
	"os"

	"github.com/galley/galley/ops/cli"
	"github.com/galley/galley/sandbox"
	"github.com/galley/galley/workers/overseer"
)

func main() {
	sandbox.Serve(overseer.Engines()...)
	os.Exit(cli.Main())
}
