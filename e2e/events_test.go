package e2e

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"

	"tty7/internal/wire"
	"tty7/messages"
)

func TestEventsTellOfEachChangeInOrder(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	events := s.background("events", "--json", "--since", "0")
	lastSeq := 0
	expect := func(kind string, fields ...string) {
		t.Helper()
		line := events.until(`"` + kind + `"`)
		var payloads map[string]messages.Sequenced
		if err := json.Unmarshal([]byte(line), &payloads); err != nil || len(payloads) != 1 {
			t.Fatalf("want one key, got %s (%v)", line, err)
		}
		for _, payload := range payloads {
			if int(payload.Seq) <= lastSeq {
				t.Errorf("seq %d follows %d", payload.Seq, lastSeq)
			}
			lastSeq = int(payload.Seq)
		}
		for i := 0; i < len(fields); i += 2 {
			if got := field(t, line, fields[i]); got != fields[i+1] {
				t.Errorf("%s is %s, want %s, in %s", fields[i], got, fields[i+1], line)
			}
		}
	}

	workspace := s.field("id", "ws", "new")
	expect("workspace_created", "layout.workspace", workspace, "layout.delta.workspace_created.workspace.id", workspace)
	s.ok("ws", "rename", workspace, "api")
	expect("workspace_renamed", "layout.delta.workspace_renamed.name", "api")
	tab := s.field("tab", "tab", "new", "api")
	expect("tab_created", "layout.delta.tab_created.at", "0", "layout.delta.tab_created.tab.id", tab)
	expect("active_tab_changed", "layout.delta.active_tab_changed.tab", tab)
	s.exits(3, "exec", "%1", "--", "(exit 3)")
	expect("command", "command.pane", "1", "command.exit", "3")
	s.ok("exec", "%1", "--", "cd /")
	expect("/", "layout.workspace", workspace, "layout.delta.pane_facts.pane.id", "1")
	s.ok("split", "%1", "--v", "--", "sh", "-c", "read _")
	expect("tab_restructured", "layout.delta.tab_restructured.pane.id", "2")
	s.ok("send", "%2", "--enter")
	if line := events.until(`"live":false`); field(t, line, "layout.delta.pane_facts.pane.id") != "2" {
		t.Errorf("want the exit of pane 2, got %s", line)
	}
	s.ok("tab", "new", "api")
	s.ok("tab", "move", tab, "1")
	expect("tab_moved", "layout.delta.tab_moved.to", "1")
	s.ok("tab", "rename", tab, "tests")
	expect("tab_renamed", "layout.delta.tab_renamed.name", "tests")
	if _, err := wire.Call(t.Context(), s.client(), messages.AttachWorkspace{Workspace: "api", By: "laptop"}); err != nil {
		t.Fatal(err)
	}
	if holder := s.field("took_over_from", "ws", "attach", "api"); holder != "laptop" {
		t.Errorf("took over from %s", holder)
	}
	expect("preempted", "preempted.workspace", workspace)
	s.ok("tab", "close", tab)
	expect("tab_closed", "layout.delta.tab_closed.tab", tab)
	beforeRemoval := lastSeq
	s.ok("ws", "rm", "api")
	expect("workspace_deleted", "layout.delta", "workspace_deleted")

	replay := s.background("events", "--since", strconv.Itoa(beforeRemoval))
	if line := replay.until(" "); !strings.HasPrefix(line, strconv.Itoa(beforeRemoval+1)+" ") {
		t.Errorf("--since %d starts with %s", beforeRemoval, line)
	}

	s.ok("server", "stop")
	if result := events.finish(); result.Code != 1 || !strings.HasPrefix(result.Stderr, "tty7: ") {
		t.Errorf("after the server stopped: %+v", result)
	}
}

// The reader takes nothing until every rename is done.
func TestEventsAreCompleteOrOwnUpToAGap(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	workspace := s.field("id", "ws", "new")
	events := s.background("events", "--json", "--since", "0")
	events.until("workspace_created")
	c := s.client()
	const renames = 600
	for n := range renames {
		rename := messages.RenameWorkspace{Workspace: workspace, Name: strconv.Itoa(n)}
		if _, err := wire.Call(t.Context(), c, rename); err != nil {
			t.Fatal(err)
		}
	}
	for n := range renames {
		line := events.until("layout")
		if strings.HasPrefix(line, `{"layout_resync"`) {
			return
		}
		if got := field(t, line, "layout.delta.workspace_renamed.name"); got != strconv.Itoa(n) {
			t.Fatalf("event %d is the rename to %s", n, got)
		}
	}
}
