package link

import (
	"errors"
	"log/slog"
	"path/filepath"
	"testing"
	"time"

	"tty7/actors/index"
	"tty7/actors/supervise"
	"tty7/internal/ssh"
	"tty7/internal/store"
	"tty7/messages"
)

func TestPausesGrowToALimit(t *testing.T) {
	triesInAMinute := func(worked time.Duration, failure error) (tries int) {
		for spent, b := time.Duration(0), new(backoff); ; tries++ {
			if spent += worked + b.next(worked, failure); spent > time.Minute {
				return tries
			}
		}
	}
	if got := triesInAMinute(0, errors.New("unreachable")); got != 11 {
		t.Errorf("an unreachable machine is tried %d times", got)
	}
	if got := triesInAMinute(0, ssh.Refusal{}); got != 3 {
		t.Errorf("a machine that refuses is tried %d times", got)
	}
	if got := triesInAMinute(1900*time.Millisecond, errors.New("lost")); got != 30 {
		t.Errorf("a link that works for a while each time is tried %d times", got)
	}
}

func TestADisconnectThatComesAgainGivesItsFirstAnswer(t *testing.T) {
	t.Setenv(supervise.EncodeVariable, "1")
	db, err := store.Open(filepath.Join(t.TempDir(), "state.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if err := db.PutLink("box", store.Link{Route: messages.Route{Name: "box", Via: "false"}, Key: "box"}, ""); err != nil {
		t.Fatal(err)
	}
	root := supervise.NewKind[struct{}]("root").SpawnRoot(supervise.NewSystem(slog.New(slog.DiscardHandler)), func(*supervise.Self) *struct{} { return &struct{}{} })
	defer func() { root.Stop(); <-root.Gone() }()
	links := Spawn(index.Client{Root: root}, db)
	disconnect := func(origin supervise.Origin) (messages.Machine, error) {
		return supervise.Await[messages.Machine](supervise.WithOrigin(t.Context(), &origin), links.Actor, messages.DisconnectMachine{Name: "box"})
	}
	// The first was cut off before it had done anything, and the second after it had done all.
	for range 2 {
		if was, err := disconnect(supervise.Origin{Key: "one", Again: true}); err != nil || was.Key != "box" || was.Connected {
			t.Errorf("got %+v, %v", was, err)
		}
	}
	if _, err := disconnect(supervise.Origin{Key: "two", Again: true}); err == nil {
		t.Error("another request was given that answer")
	}
}
