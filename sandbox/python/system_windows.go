package python

import (
	"net"
	"os"
)

// Windows has no fork, so a server gets no further than its folder.

func lockFolder(string) (*os.File, error) {
	return nil, &UnavailableError{"plugins do not run on Windows; use WSL or a container"}
}

func socketPair() (*net.UnixConn, *os.File, error) { return nil, nil, os.ErrInvalid }

func rights([]*os.File) []byte { return nil }

func decodeStatus(int64) (int, string) { return -1, "" }

func readWaiting(*os.File) []byte { return nil }
