package testbed

import (
	"bufio"
	"fmt"
	"net"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// Redis starts a Redis for one test, and returns its redis:// URL.
func Redis(t testing.TB) string {
	t.Helper()
	return "redis://" + RedisServer(t).Addr
}

// RedisServer is Redis for a test that kills it. It keeps nothing on disk, so
// it starts again empty. The options are added to its command line.
func RedisServer(t testing.TB, options ...string) *Server {
	t.Helper()
	Tool(t, "redis-server")
	server, err := StartRedis(options...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Remove)
	return server
}

// StartRedis is RedisServer for a benchmark, which removes it.
func StartRedis(options ...string) (*Server, error) {
	return launch(func(s *Server) *exec.Cmd {
		host, port, _ := strings.Cut(s.Addr, ":")
		arguments := []string{"--bind", host, "--port", port, "--save", "", "--appendonly", "no"}
		return exec.Command("redis-server", append(arguments, options...)...)
	}, redisAnswers)
}

func redisAnswers(s *Server) bool {
	conn, err := net.DialTimeout("tcp", s.Addr, time.Second)
	if err != nil {
		return false
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(time.Second)) // A failure shows in the reply.
	fmt.Fprint(conn, "PING\r\n")
	reply, _ := bufio.NewReader(conn).ReadString('\n')
	return strings.HasPrefix(reply, "+PONG") || strings.HasPrefix(reply, "-NOAUTH")
}
