package testbed

import (
	"crypto/rand"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/galley/galley/artifacts/store"
)

const (
	minioUser     = "galley-test"
	minioPassword = "galley-test-password"
	minioRegion   = "us-east-1"
)

// Bucket locates a bucket that store.OpenS3 creates on first use.
type Bucket struct{ store.S3Config }

// Env returns the settings that point the binary at the bucket.
func (b Bucket) Env() []string {
	return []string{
		"GALLEY_S3_URL=" + b.URL,
		"AWS_ACCESS_KEY_ID=" + b.AccessKey,
		"AWS_SECRET_ACCESS_KEY=" + b.SecretKey,
		"AWS_REGION=" + b.Region,
	}
}

// shared is the MinIO of the tests that are running now: it is slow to start.
var shared struct {
	sync.Mutex
	server *Server
	users  int
}

// MinIO returns a new bucket on a real MinIO, which parallel tests share.
func MinIO(t testing.TB) Bucket {
	t.Helper()
	shared.Lock()
	defer shared.Unlock()
	if shared.users == 0 {
		shared.server = launchMinIO(t)
	}
	shared.users++
	t.Cleanup(func() {
		shared.Lock()
		defer shared.Unlock()
		if shared.users--; shared.users == 0 {
			shared.server.Remove()
		}
	})
	return NewBucket(shared.server)
}

// MinIOServer is MinIO for a test that kills it. Its objects survive that.
func MinIOServer(t testing.TB) (*Server, Bucket) {
	t.Helper()
	server := launchMinIO(t)
	t.Cleanup(server.Remove)
	return server, NewBucket(server)
}

// NewBucket names a new bucket on a MinIO.
func NewBucket(s *Server) Bucket {
	return Bucket{store.S3Config{
		URL:       "http://" + s.Addr + "/test-" + strings.ToLower(rand.Text()),
		AccessKey: minioUser, SecretKey: minioPassword, Region: minioRegion,
	}}
}

func launchMinIO(t testing.TB) *Server {
	t.Helper()
	Tool(t, "minio")
	server, err := StartMinIO()
	if err != nil {
		t.Fatal(err)
	}
	return server
}

// StartMinIO starts a MinIO for a benchmark, which removes it.
func StartMinIO() (*Server, error) {
	return launch(func(s *Server) *exec.Cmd {
		cmd := exec.Command("minio", "server", "--quiet", "--address", s.Addr, "data")
		cmd.Env = []string{
			"HOME=" + s.dir, "PATH=" + os.Getenv("PATH"),
			"MINIO_ROOT_USER=" + minioUser, "MINIO_ROOT_PASSWORD=" + minioPassword,
			"MINIO_UPDATE=off", "MINIO_BROWSER=off",
			"MINIO_CI_CD=on", // It then neither reserves memory nor refuses the root disk.
		}
		return cmd
	}, minioAnswers)
}

func minioAnswers(s *Server) bool {
	client := http.Client{Timeout: time.Second, Transport: &http.Transport{DisableKeepAlives: true}}
	response, err := client.Get("http://" + s.Addr + "/minio/health/cluster")
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return response.StatusCode == http.StatusOK
}
