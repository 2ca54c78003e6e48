package queue

import (
	"context"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/galley/galley/artifacts/fault"
	"github.com/galley/galley/artifacts/history"
	"github.com/galley/galley/integration/testbed"
)

// abandon does what a worker does that claims a job and is killed, and lets
// its lease run out.
func (r rig) abandon(job Job) {
	r.t.Helper()
	ctx := r.t.Context()
	d := delivery{Ticket: job.ID, Epoch: r.redis.HGet(ctx, ticketKey+job.ID, "epoch").Val()}
	must(r.t, r.inspector.DeleteTask(string(Bulk), d.asynqID()))
	_, err := r.step(ctx, "claim", d.Ticket, d.Epoch)
	must(r.t, err)
	must(r.t, r.redis.ZAdd(ctx, "galley:due", redis.Z{Member: job.ID}).Err())
}

func TestAJobWhoseWorkerDiedIsTakenOver(t *testing.T) {
	onBoth(t, func(t *testing.T, r rig) {
		job := r.submit("a", "orphan")
		r.abandon(job)
		r.work(echo)
		r.ended(job, Succeeded)
		if marks, _ := r.Store.List(t.Context(), takeoverFolder); len(marks) > 0 {
			t.Errorf("the count was not cleared: %v", marks)
		}
	})
}

func TestAJobThatKeepsKillingItsWorkerFails(t *testing.T) {
	onBoth(t, func(t *testing.T, r rig) {
		job := r.submit("a", "poison")
		for i := range maxTakeovers {
			must(t, r.Store.Put(t.Context(), takeoverFolder+shortHash(32, job.ID)+"/"+strconv.Itoa(i), nil))
		}
		r.abandon(job)
		r.work(echo)
		if job = r.ended(job, Failed); !strings.Contains(job.Error.Message, "lost its worker 5 times") {
			t.Errorf("got %v", job.Error)
		}
	})
}

func TestATaskThatAsynqLostIsDeliveredAgain(t *testing.T) {
	onBoth(t, func(t *testing.T, r rig) {
		job := r.submit("a", "lost")
		_, err := r.inspector.DeleteAllPendingTasks(string(Bulk))
		must(t, err)
		r.work(echo)
		r.ended(job, Succeeded)
	})
}

func TestAWipeAfterACommitDoesNotRepeatIt(t *testing.T) {
	onBoth(t, func(t *testing.T, r rig) {
		var runs atomic.Int32
		again := make(chan bool, 1)
		r.work(func(ctx context.Context, _ probe) (string, error) {
			view, err := Commit(ctx, history.Change{Forced: true}, func(*history.Draft) error { return nil })
			if err != nil {
				return "", err
			}
			if runs.Add(1) == 1 {
				r.redis.FlushAll(ctx)
				<-ctx.Done()
				return "", ctx.Err()
			}
			again <- true
			return view.SnapshotID(), nil
		})
		job := r.submit("a", "")
		receive(t, again) // Nobody asked after the job: the reconciler found it.
		head, _ := r.Projects.Open("a").HeadEntry(t.Context())
		if job = r.ended(job, Succeeded); string(job.Result) != `"sn_000002"` || head.Seq != 2 {
			t.Errorf("got %s, and the log has %d entries", job.Result, head.Seq)
		}
	})
}

func TestACancellationThatMissedRedisStillEndsAWaitingJob(t *testing.T) {
	onBoth(t, func(t *testing.T, r rig) {
		r.work(func(context.Context, probe) (string, error) {
			return "", WaitFor(fault.New(fault.Unavailable, "the model is away"))
		})
		events := r.subscribe("a", "")
		job := r.submit("a", "")
		events.until("job.waiting")
		of, _, err := r.find(t.Context(), job.ID)
		must(t, err)
		_, err = r.journal.close(t.Context(), of, of.job(Cancelled))
		must(t, err)
		must(t, r.replayJournal(t.Context()))
		r.ended(job, Cancelled)
	})
}

func TestADrainedTaskGoesToAnotherWorker(t *testing.T) {
	onBoth(t, func(t *testing.T, r rig) {
		started := make(chan bool)
		var returned atomic.Bool
		stop := r.work(func(ctx context.Context, _ probe) (string, error) {
			defer returned.Store(true)
			started <- true
			<-ctx.Done()
			for range 100 { // A handler's last steps take a while.
				_ = r.Ping(context.WithoutCancel(ctx))
			}
			return "", ctx.Err()
		})
		job := r.submit("a", "slow")
		receive(t, started)
		if stop(); !returned.Load() {
			t.Error("the worker stopped before its handler")
		}
		r.work(echo)
		if job = r.ended(job, Succeeded); job.Retries != 0 {
			t.Errorf("it used %d retries", job.Retries)
		}
	})
}

func TestWithoutRedisNothingIsAcceptedAndReceiptsAreRead(t *testing.T) {
	t.Parallel()
	server := testbed.RedisServer(t)
	r := realRig(t, server)
	r.work(echo)
	done := r.ended(r.submit("a", "early"), Succeeded)
	server.Kill()
	_, err := r.Submit(t.Context(), Order{Project: "a"}, probe{})
	if open, _ := r.Store.List(t.Context(), openFolder); !fault.Is(err, fault.Unavailable) || !strings.Contains(err.Error(), server.Addr) || len(open) > 0 {
		t.Errorf("got %v, and the journal has %v", err, open)
	}
	r.ended(done, Succeeded)
}
