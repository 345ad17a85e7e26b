package supervise

import (
	"log/slog"
	"slices"
	"testing"
)

type (
	spinner struct {
		self *Self
		seen []int
	}
	spin     struct{}
	numbered struct{ N int }
	getSeen  struct{}
)

var spinners = NewKind("spinner",
	Note(func(s *spinner, _ spin) { s.self.Tell(spin{}) }),
	Note(func(s *spinner, m numbered) { s.seen = append(s.seen, m.N) }),
	Request(func(s *spinner, _ getSeen) ([]int, error) { return s.seen, nil }),
)

func newSpinner(t *testing.T) *Ref {
	ref := spinners.SpawnRoot(NewSystem(slog.New(slog.DiscardHandler)), func(self *Self) *spinner { return &spinner{self: self} })
	t.Cleanup(func() {
		ref.Stop()
		<-ref.Gone()
	})
	if _, err := Ask[[]int](ref, getSeen{}); err != nil {
		t.Fatal(err)
	}
	return ref
}

func TestAnActorThatNeverRestsKeepsNoSender(t *testing.T) {
	handed, asked := newSpinner(t), newSpinner(t)
	handed.Hand(spin{})
	_, _ = Ask[any](asked, spin{})
	for _, ref := range []*Ref{handed, asked} {
		if _, err := Ask[[]int](ref, getSeen{}); err != nil {
			t.Error(err)
		}
	}
}

func TestMessagesKeepTheirOrderHoweverTheyAreSent(t *testing.T) {
	ref := newSpinner(t)
	var sent []int
	for n := range 3000 {
		switch sent = append(sent, n); n % 5 {
		case 0, 3:
			ref.Tell(numbered{n})
		case 1, 2:
			ref.Hand(numbered{n})
		default:
			_, _ = Ask[any](ref, numbered{n})
		}
	}
	if seen, err := Ask[[]int](ref, getSeen{}); err != nil || !slices.Equal(seen, sent) {
		t.Errorf("%d of %d came, or out of order: %v", len(seen), len(sent), err)
	}
}

type recordingInvoker struct{ seen chan any }

func (r recordingInvoker) InvokeSystemMessage(message any) { r.seen <- message }
func (r recordingInvoker) InvokeUserMessage(message any)   { r.seen <- message }
func (r recordingInvoker) EscalateFailure(reason, _ any)   { r.seen <- reason }

func TestAMessageForAnActorThatIsBeingSpawnedFollowsItsStart(t *testing.T) {
	for _, inline := range []bool{false, true} {
		m, invoker := newMailbox(inline), recordingInvoker{make(chan any, 2)}
		m.PostUserMessage(handed{"early"})
		m.RegisterHandlers(invoker, nil)
		m.PostSystemMessage("started")
		m.Start()
		if first, second := <-invoker.seen, <-invoker.seen; first != "started" || second != "early" {
			t.Errorf("inline %v: got %v and then %v", inline, first, second)
		}
	}
}
