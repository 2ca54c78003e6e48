package config

import "time"

// Plugins settings say what plugins may do, and how they are run.
type Plugins struct {
	Python             string        `name:"PYTHON" default:"python3" help:"The interpreter for plugins: Python 3.10 or later."`
	PluginOnly         []string      `name:"PLUGIN_ONLY" default:"read:project,read:analytics,emit:report" help:"The permissions that plugins may have, with commas between."`
	PluginDeny         []string      `name:"PLUGIN_DENY" help:"Permissions to remove from those."`
	PluginRoots        []string      `name:"PLUGIN_ROOTS" help:"Folders below which a plugin may be installed by path; by default plugins in the data folder."`
	PluginKeyring      string        `name:"PLUGIN_KEYRING" help:"A file of OpenPGP public keys, against which plugins' signatures are checked."`
	PluginTrustedOnly  bool          `name:"PLUGIN_TRUSTED_ONLY" feature:"the running of plugins" help:"Refuse plugins that no key in the keyring has signed."`
	PluginAllowPrivate bool          `name:"PLUGIN_ALLOW_PRIVATE" feature:"the running of plugins" help:"Let installs and fetch reach private and loopback addresses."`
	PluginUnconfined   bool          `name:"PLUGIN_UNCONFINED" feature:"the running of plugins" help:"Run plugins even where a layer of the sandbox does not hold."`
	PluginTimeout      time.Duration `name:"PLUGIN_TIMEOUT" default:"30s" feature:"the running of plugins" help:"The wall-clock limit of one call of a plugin; its CPU limit is two thirds of that."`
	PluginMemoryMiB    int           `name:"PLUGIN_MEMORY_MIB" default:"512" feature:"the running of plugins" help:"The memory limit of one call."`
	PluginRetries      int           `name:"PLUGIN_RETRIES" default:"1" feature:"the running of plugins" help:"How often a hook call that failed is tried again; at most 3."`
}
