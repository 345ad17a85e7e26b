package receipts

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tty7/actors/supervise"
	"tty7/messages"
	"tty7/ptyio"
)

// A server is one life of the actor on a memory that outlives it.
type server struct {
	*testing.T
	memory     *ptyio.Memory
	ref        *supervise.Ref
	unfinished map[string]bool
}

func start(t *testing.T, memory *ptyio.Memory, stored map[string][]byte) server {
	t.Setenv(supervise.EncodeVariable, "1")
	if memory == nil {
		file, err := os.Create(filepath.Join(t.TempDir(), "memory"))
		if err == nil {
			memory, _, err = ptyio.OpenMemory(file)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	root := supervise.NewKind[struct{}]("root").SpawnRoot(supervise.NewSystem(slog.New(slog.DiscardHandler)), func(*supervise.Self) *struct{} { return &struct{}{} })
	t.Cleanup(root.Stop)
	ref, unfinished := Spawn(root, memory, stored)
	return server{t, memory, ref, unfinished}
}

// send answers with the pane that it is given, or with 0 is cut off.
func (s server) send(key string, age time.Duration, pane uint64) (answer uint64, again bool, err error) {
	origin := &supervise.Origin{Key: key, Age: age}
	reply, err := Once(s.Context(), s.ref, origin, func() (messages.Message, error) {
		if pane == 0 {
			return nil, messages.CauseInterrupted.Failf("cut off")
		}
		return messages.PaneMade{Pane: pane}, nil
	})
	made, _ := reply.(messages.PaneMade)
	return made.Pane, origin.Again, err
}

func TestARequestThatComesAgainAfterACrash(t *testing.T) {
	first := start(t, nil, nil)
	for key, pane := range map[string]uint64{"answered": 1, "stored": 0, "cut off": 0} {
		_, _, _ = first.send(key, 0, pane)
	}
	outcome, _ := messages.Marshal(messages.PaneMade{Pane: 2})
	next := start(t, first.memory, map[string][]byte{"stored": outcome})
	if len(next.unfinished) != 1 || !next.unfinished["cut off"] {
		t.Errorf("these are unfinished: %v", next.unfinished)
	}
	for _, c := range []struct {
		key   string
		want  uint64
		again bool
	}{{"answered", 1, false}, {"stored", 2, false}, {"cut off", 9, true}, {"never read", 9, false}} {
		if got, again, err := next.send(c.key, time.Nanosecond, 9); got != c.want || again != c.again || err != nil {
			t.Errorf("%s: got %d, again %v, %v", c.key, got, again, err)
		}
	}
	if _, _, err := next.send("older than the memory", time.Hour, 9); err == nil || !strings.Contains(err.Error(), "no longer knows") {
		t.Errorf("got %v", err)
	}
}

func TestTwoSendingsAtOnceActOnce(t *testing.T) {
	s := start(t, nil, nil)
	second := make(chan uint64)
	_, _ = Once(context.Background(), s.ref, &supervise.Origin{Key: "k", Age: time.Nanosecond}, func() (messages.Message, error) {
		// The first sending, which a dead link has held back, arrives during the second.
		go func() {
			got, _, _ := s.send("k", 0, 2)
			second <- got
		}()
		return messages.PaneMade{Pane: 1}, s.ref.Crash()
	})
	if got := <-second; got != 1 {
		t.Errorf("the late one was answered with %d", got)
	}
}
