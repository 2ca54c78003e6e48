package stack

import (
	"github.com/galley/galley/ops/config"
	"github.com/galley/galley/workers/router"
)

// RouterConfig is the settings as the model router takes them. A switch that
// cannot be read forbids remote models, as it was probably meant to.
func RouterConfig(c *config.Config) router.Config {
	_, unreadable := c.Invalid("GALLEY_MODEL_FORBID_REMOTE")
	return router.Config{
		Local: router.Endpoint{URL: c.LocalURL, Name: c.LocalName, API: c.LocalAPI, Key: c.LocalKey, Context: c.LocalContext},
		Remote: router.Endpoint{
			URL: c.RemoteURL, Name: c.RemoteName, API: c.RemoteAPI, Key: c.RemoteKey, Context: c.RemoteContext,
			USDIn: c.RemoteUSDIn, USDOut: c.RemoteUSDOut,
		},
		ForbidRemote: c.ForbidRemote || unreadable,
		Recovery:     c.ModelRecovery, Timeout: c.ModelTimeout,
	}
}
