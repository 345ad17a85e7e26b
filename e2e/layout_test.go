package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"tty7/client"
	"tty7/internal/split"
	"tty7/messages"
)

func TestSplitsNestToTheirLimit(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	deepest := s.pane("--name", "deep", "--", "true")
	for range split.MaxDepth {
		deepest = strings.TrimSpace(s.ok("split", deepest, "--v", "--", "true"))
	}
	if refusal := s.exits(1, "split", deepest, "--v").Stderr; !strings.Contains(refusal, "256") {
		t.Errorf("the refusal is %q", refusal)
	}
	s.ok("server", "restart")
	var tree messages.Tree
	s.decode(&tree, "ws", "tree", "deep")
	if count := len(tree.Tabs[0].Root.Panes()); count != split.MaxDepth+1 {
		t.Errorf("the tree has %d panes", count)
	}
}

// A split either fails or gives a pane that is there afterwards, whatever closes at the same time.
func TestSplittingAPaneWhileItIsClosed(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	var want []uint64
	for round := range 40 {
		pane := s.pane("--", "true")
		closed := sync.OnceValue(func() int { return s.Run("pane", "close", pane).Code })
		if round > 0 { // The first split has no rival, so one at least must succeed.
			go closed()
		}
		if made := s.Run("split", pane, "--h", "--json", "--", "true"); made.Code == 0 {
			var listed messages.PaneMade
			s.unmarshal(made.Stdout, &listed)
			want = append(want, listed.Pane)
		} else if round == 0 || !strings.Contains(made.Stderr, "no pane "+pane) {
			t.Errorf("split: %+v", made)
		}
		if code := closed(); code != 0 {
			t.Errorf("closing %s exited %d", pane, code)
		}
	}
	var all messages.Panes
	s.decode(&all, "pane", "ls", "--all")
	var got []uint64
	for _, pane := range all.Panes {
		got = append(got, pane.Pane)
	}
	if !slices.Equal(got, want) || *all.Orphans != 0 {
		t.Errorf("the panes are %v with %d orphans, want %v", got, *all.Orphans, want)
	}
}

func TestHardRestartFromInsideAPane(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	pane, old := s.pane(), s.field("pid", "status")
	report := filepath.Join(s.Dir, "report")
	if err := syscall.Mkfifo(report, 0o600); err != nil {
		t.Fatal(err)
	}
	s.Run("send", pane, "tty7 server restart --hard --json > report", "--enter") // the stop may cut its answer off
	printed, err := os.ReadFile(report)
	if err != nil {
		t.Fatal(err)
	}
	if now := s.field("pid", "status"); now == old || now != field(t, string(printed), "pid") {
		t.Errorf("the server was %s and is %s; restart printed %s", old, now, printed)
	}
}

func TestAListInSeveralPartsIsWholeAndInOrder(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	c := s.client()
	var want []uint64
	for range 130 {
		made, err := c.New(t.Context(), client.NewOptions{Launch: client.Launch{Argv: []string{"true"}}})
		s.must(err)
		want = append(want, made.Pane)
	}
	list, err := c.Panes(t.Context(), client.PanesOptions{All: true})
	s.must(err)
	var got []uint64
	for _, row := range list.Panes {
		got = append(got, row.Pane)
	}
	if !slices.Equal(got, want) || list.Orphans == nil {
		t.Errorf("listed %v, with orphans %v", got, list.Orphans)
	}
}
