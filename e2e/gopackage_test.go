package e2e

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"tty7/client"
	"tty7/e2e/rig"
	"tty7/messages"
)

// TestAnotherModuleRunsTheExamples builds them where nothing internal can be imported.
func TestAnotherModuleRunsTheExamples(t *testing.T) {
	t.Parallel()
	s := newAgentServer(t)
	root, err := rig.ModuleRoot()
	s.must(err)
	module := filepath.Join(s.Dir, "module")
	s.must(os.CopyFS(module, os.DirFS(filepath.Join(root, "client", "examples"))))
	// Our own requirements stand in for go mod tidy, which would need the network.
	for _, name := range []string{"go.mod", "go.sum"} {
		text, err := os.ReadFile(filepath.Join(root, name))
		s.must(err)
		s.write("module/"+name, string(text))
	}
	goTool := func(args ...string) string {
		cmd := exec.CommandContext(t.Context(), "go", args...)
		cmd.Dir = module
		output, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("go %s: %v\n%s", args, err, output)
		}
		return string(output)
	}
	goTool("mod", "edit", "-module=example.com/user", "-require=tty7@v0.0.0", "-replace=tty7="+root)
	goTool("build", "-ldflags=-s -w", "-o", filepath.Join(s.Dir, "bin")+"/", "./...")
	if heavy := regexp.MustCompile(`tty7/actors|protoactor|sqlite|database/sql`).FindString(goTool("list", "-deps", "tty7/client")); heavy != "" {
		t.Errorf("the client links %s", heavy)
	}

	var want strings.Builder
	for n := range 30 {
		fmt.Fprintf(&want, "job %d: exit %d: %d\n", n, n%3, n*n)
	}
	if got := s.bash(s.Dir, "bin/jobs"); got != want.String() {
		t.Errorf("jobs printed\n%s", got)
	}
	if got := s.field("panes", "pane", "ls", "--all"); got != "[]" {
		t.Errorf("jobs left %s", got)
	}
	if got := s.bash(s.newRepository(), "../bin/agents commit"); strings.Count(got, " is done in pane %") != 3 {
		t.Errorf("agents printed\n%s", got)
	}
	needs(t, "python3")
	if got := s.bash(s.Dir, `bin/repl 'x = 6' 'x * 7' 'print(1, 2, sep="\n")'`); got != "42\n1\n2\n" {
		t.Errorf("repl printed %q", got)
	}
}

func TestTheClientKeepsConnectionsAndOutlivesTheirServer(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	c, pane := s.client(), client.Address(s.pane("--", "cat"))
	connections := func() (ids []string) {
		tree, err := c.Actors(t.Context())
		s.must(err)
		for _, actor := range tree.Actors {
			if actor.Kind == "connection" {
				ids = append(ids, actor.ID)
			}
		}
		return ids
	}
	before := connections()
	if after := connections(); slices.ContainsFunc(after, func(id string) bool { return !slices.Contains(before, id) }) {
		t.Errorf("a second call opened a connection: %s, then %s", before, after)
	}

	// A send is never repeated, so each has to notice a dead connection before it is read.
	for round := range 2 {
		var sending errgroup.Group
		for n := range 8 {
			sending.Go(func() error {
				_, err := c.Send(t.Context(), pane, client.SendOptions{Text: fmt.Sprint("line ", round, n, "\n")})
				return err
			})
		}
		s.must(sending.Wait())
		s.crashServer()
	}

	_, err := c.History(t.Context(), "%99")
	if got := client.ErrorOf(err); got.Code != messages.CauseNoPane || got.Pane != 99 {
		t.Errorf("a missing pane gives %+v", got)
	}
	ctx, cancel := context.WithCancel(t.Context())
	for _, err := range c.Events(ctx, client.EventsOptions{Subscribed: cancel}) {
		if err != nil && (!errors.Is(err, context.Canceled) || client.CodeOf(err) != client.CodeCancelled) {
			t.Errorf("a cancelled stream gives %v", err)
		}
	}
	for _, err := range c.Events(t.Context(), client.EventsOptions{Since: new(uint64)}) {
		s.must(err)
		break // It would panic if the iterator went on.
	}
}
