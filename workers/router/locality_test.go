package router

import "testing"

func TestOnlyPrivateAddressesAreLocal(t *testing.T) {
	t.Parallel()
	for address, local := range map[string]bool{
		"127.0.0.1:1": true, "[::1]:1": true, "192.168.1.9:1": true, "[::ffff:10.0.0.1]:1": true, "100.100.1.1:1": true, "[fd00::1]:1": true,
		"203.0.113.7:1": false, "[2001:db8::1]:1": false, "[::ffff:203.0.113.7]:1": false, "100.128.0.1:1": false, "nonsense": false,
	} {
		if err := checkPrivate(address); (err == nil) != local {
			t.Errorf("%s: %v", address, err)
		}
	}
}
