package queue

import (
	"strings"
	"testing"
)

func TestAddressesOfRedisNeverShowTheirPassword(t *testing.T) {
	t.Parallel()
	for address, want := range map[string]string{
		"redis://:hunter2@cache:6380/3":                              "cache:6380",
		"rediss://user:hunter2@cache":                                "cache:6379",
		"redis-sentinel://:hunter2@one:26379,two:26379/1?master=top": "one:26379,two:26379",
		"redis-sentinel://one:26379?master=top":                      "one:26379",
		"redis-sentinel://:hunter2@one:26379":                        "",
		"redis://:hunter2@cache:port":                                "",
		"cache:6379":                                                 "",
	} {
		broker, err := ParseBroker(address)
		if want == "" && (err == nil || strings.Contains(err.Error(), "hunter2")) || want != "" && (err != nil || broker.Address != want) {
			t.Errorf("%s gave %+v, %v", address, broker, err)
		}
	}
}
