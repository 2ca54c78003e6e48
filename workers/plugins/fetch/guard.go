package fetch

import (
	"cmp"
	"context"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/galley/galley/artifacts/fault"
)

func errModel() error {
	return fault.New(fault.Forbidden, "that is a model endpoint; a plugin reaches models only through ask_model")
}

// admit judges a URL by its name, before anything is looked up.
func (g Guard) admit(target *url.URL) error {
	host := hostOf(target)
	if target.Scheme != "http" && target.Scheme != "https" || host == "" {
		return fault.New(fault.Validation, "the URL must start with http:// or https://")
	} else if strings.ContainsFunc(host, func(r rune) bool { return r > '~' }) {
		// Go would map it to another name after it had been judged.
		return fault.New(fault.Validation, "write the URL's host in ASCII, with xn-- if need be")
	}
	if g.Host != nil {
		if err := g.Host(host); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(g.models(), func(model *url.URL) bool { return hostOf(model) == host && portOf(model) == portOf(target) }) {
		return errModel()
	}
	return nil
}

// admitAddress judges what is about to be dialled.
func (g Guard) admitAddress(ctx context.Context, target netip.AddrPort) error {
	if Public(target.Addr()) {
		// Unrelated sites share public addresses, so there the name decides.
		return nil
	} else if !g.AllowPrivate {
		return fault.New(fault.Forbidden, "that host has a private address; GALLEY_PLUGIN_ALLOW_PRIVATE admits those")
	}
	for _, model := range g.models() {
		if portOf(model) != target.Port() {
			continue
		}
		addresses, _ := net.DefaultResolver.LookupNetIP(ctx, "ip", model.Hostname()) // A name that does not resolve is nowhere.
		if slices.ContainsFunc(addresses, func(address netip.Addr) bool { return machine(address) == machine(target.Addr()) }) {
			return errModel()
		}
	}
	return nil
}

func (g Guard) models() (models []*url.URL) {
	for _, raw := range g.Models {
		if model, err := url.Parse(raw); err == nil && model.Host != "" {
			models = append(models, model)
		}
	}
	return models
}

func hostOf(u *url.URL) string { return strings.ToLower(strings.TrimSuffix(u.Hostname(), ".")) }

func portOf(u *url.URL) uint16 {
	port, _ := strconv.ParseUint(cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme]), 10, 16)
	return uint16(port)
}

// machine gives the same value for every address of this machine.
func machine(address netip.Addr) netip.Addr {
	address = address.Unmap().WithZone("")
	own, _ := net.InterfaceAddrs() // Without them, loopback is still known.
	if address.IsLoopback() || address.IsUnspecified() || slices.ContainsFunc(own, func(a net.Addr) bool {
		prefix, err := netip.ParsePrefix(a.String())
		return err == nil && prefix.Addr() == address
	}) {
		return netip.IPv6Loopback()
	}
	return address
}

// Public reports whether an address is on the open internet.
func Public(address netip.Addr) bool {
	address = address.Unmap().WithZone("")
	within := func(prefix string) bool { return netip.MustParsePrefix(prefix).Contains(address) }
	if within("64:ff9b::/96") { // NAT64 leads to the IPv4 address inside.
		return Public(netip.AddrFrom4([4]byte(address.AsSlice()[12:])))
	}
	return address.IsGlobalUnicast() && !address.IsPrivate() && (address.Is4() || within("2000::/3")) &&
		!slices.ContainsFunc([]string{
			"0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "192.0.2.0/24", "198.18.0.0/15", "198.51.100.0/24", "203.0.113.0/24",
			"240.0.0.0/4", "2001::/23", "2001:db8::/32", "2002::/16",
		}, within)
}
