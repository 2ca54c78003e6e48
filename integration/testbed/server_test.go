package testbed

import (
	"testing"

	"github.com/galley/galley/artifacts/store"
)

func TestRedisComesBackOnItsPort(t *testing.T) {
	t.Parallel()
	server := RedisServer(t)
	if server.Kill(); redisAnswers(server) {
		t.Fatal("a killed Redis answers")
	}
	if err := server.Start(); err != nil || !redisAnswers(server) {
		t.Fatalf("Redis did not come back: %v", err)
	}
}

func TestEachBucketStartsEmpty(t *testing.T) {
	t.Parallel()
	for range 2 {
		backend, err := store.OpenS3(t.Context(), MinIO(t).S3Config)
		if err != nil {
			t.Fatal(err)
		}
		if err := backend.Create(t.Context(), "first", nil); err != nil {
			t.Fatal(err)
		}
	}
}
