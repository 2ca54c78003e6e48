package router

import (
	"cmp"
	"fmt"
	"math"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/galley/galley/artifacts/chat"
)

// Config is the operator's choice of models.
type Config struct {
	Local, Remote Endpoint
	// ForbidRemote overrules every project's consent.
	ForbidRemote bool
	// Recovery is how long a failing model is retried. Timeout bounds one
	// attempt. Pause is the first back-off. Zero means the default.
	Recovery, Timeout, Pause time.Duration
}

// Endpoint is one model's settings as they were typed, so that a bad one can
// fail the calls that need it and nothing else.
type Endpoint struct {
	URL, Name, API, Key string
	USDIn, USDOut       string
	Context             string
}

const (
	defaultRecovery = time.Minute
	defaultTimeout  = 10 * time.Minute
	defaultPause    = 500 * time.Millisecond

	localWindow  = 8192
	remoteWindow = 32768
	// ollamaWindow is what Ollama gives a client that cannot ask for more.
	ollamaWindow = 4096
	leastWindow  = 2048

	// A remote model without a price is counted as a dear one, so that the
	// budget errs on the safe side.
	assumedUSDIn, assumedUSDOut = 15, 75
)

// configure reads the settings into m, and returns what is wrong with them.
func (m *model) configure(settings Endpoint) error {
	bad := func(suffix, why string) error { return fmt.Errorf("%s_%s %s", m.setting(), suffix, why) }
	m.name, m.key, m.api = settings.Name, strings.TrimSpace(settings.Key), cmp.Or(settings.API, "openai")
	base, err := url.Parse(strings.TrimRight(settings.URL, "/"))
	switch {
	case err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Hostname() == "":
		return bad("URL", "must be an http or https URL")
	case m.name == "":
		return bad("NAME", "must name a model")
	case strings.ContainsFunc(m.key, func(r rune) bool { return r < ' ' || r > '~' }):
		return bad("KEY", "holds a character that no key has")
	}
	m.base, m.window = base, localWindow
	switch m.api {
	case "openai":
		m.protocol = openAI{}
		if strings.HasSuffix(base.Hostname(), ".openai.com") {
			m.quirks.Store(uint32(completionTokens))
		}
		if m.mayBeOllama() {
			m.window = ollamaWindow
		}
	case "ollama":
		m.protocol = ollama{}
	case "anthropic":
		m.protocol = anthropic{}
	default:
		return bad("API", "must be openai, ollama or anthropic")
	}
	if m.remote {
		m.window, m.price = remoteWindow, chat.Price{In: assumedUSDIn, Out: assumedUSDOut}
		m.unpriced = settings.USDIn == "" || settings.USDOut == ""
	}
	if settings.Context != "" {
		if m.window, err = strconv.Atoi(settings.Context); err != nil || m.window < leastWindow {
			return bad("CONTEXT", fmt.Sprintf("must be a number of tokens, at least %d", leastWindow))
		}
	}
	if !readPrice(settings.USDIn, &m.price.In) {
		return bad("USD_IN", "must be dollars per million tokens, such as 2.50")
	}
	if !readPrice(settings.USDOut, &m.price.Out) {
		return bad("USD_OUT", "must be dollars per million tokens, such as 10")
	}
	return nil
}

func readPrice(text string, into *float64) bool {
	if text == "" {
		return true
	}
	price, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(price) || price < 0 || price > 1e9 {
		return false
	}
	*into = price
	return true
}
