package config

import "time"

// Models settings choose the language models. A model's own are text here: the
// router judges them, so that a bad one fails only the calls that need it.
type Models struct {
	LocalURL     string `name:"MODEL_LOCAL_URL" help:"The local model's server, as in http://127.0.0.1:11434/v1."`
	LocalName    string `name:"MODEL_LOCAL_NAME" help:"The local model's name."`
	LocalAPI     string `name:"MODEL_LOCAL_API" default:"openai" help:"openai, ollama or anthropic."`
	LocalKey     string `name:"MODEL_LOCAL_KEY" secret:"true" help:"The local server's key, if it needs one."`
	LocalContext string `name:"MODEL_LOCAL_CONTEXT" help:"The local model's context in tokens; by default 8192, or 4096 on Ollama's /v1."`

	RemoteURL     string `name:"MODEL_REMOTE_URL" help:"The remote model's server. A project has to opt in to it."`
	RemoteName    string `name:"MODEL_REMOTE_NAME" help:"The remote model's name."`
	RemoteAPI     string `name:"MODEL_REMOTE_API" default:"openai" help:"openai, ollama or anthropic."`
	RemoteKey     string `name:"MODEL_REMOTE_KEY" secret:"true" help:"The remote server's key."`
	RemoteContext string `name:"MODEL_REMOTE_CONTEXT" help:"The remote model's context in tokens; by default 32768."`
	RemoteUSDIn   string `name:"MODEL_REMOTE_USD_IN" help:"Dollars per million input tokens; unset counts as 15."`
	RemoteUSDOut  string `name:"MODEL_REMOTE_USD_OUT" help:"Dollars per million output tokens; unset counts as 75."`

	ForbidRemote  bool          `name:"MODEL_FORBID_REMOTE" feature:"remote models" help:"No project may use the remote model."`
	ModelRecovery time.Duration `name:"MODEL_RECOVERY" default:"60s" feature:"the chosen recovery window" help:"How long a failing model is retried."`
	ModelTimeout  time.Duration `name:"MODEL_TIMEOUT" default:"10m" feature:"the chosen model timeout" help:"How long one call of a model may take."`
}
