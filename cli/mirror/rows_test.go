package mirror

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"tty7/internal/agent"
	"tty7/messages"
)

// desk has an unnamed workspace for each directory. Those under /wt are worktrees of the repository that comes next in the path.
func desk(dirs ...string) *Mirror {
	var m Mirror
	update := Update{Workspaces: &messages.Workspaces{}, AllPanes: &messages.Panes{}}
	for i, dir := range dirs {
		id := fmt.Sprintf("%08x", i)
		update.Workspaces.Workspaces = append(update.Workspaces.Workspaces, messages.Workspace{ID: id})
		update.AllPanes.Panes = append(update.AllPanes.Panes, messages.Pane{Pane: uint64(i + 1), Workspace: &id, Tab: &id, Cwd: dir, Live: true, Title: "bash"})
	}
	m.Apply(update)
	for _, dir := range dirs {
		checkout := messages.Checkout{Path: dir, Repo: dir, Main: true, Branch: new("main")}
		if rest, isWorktree := strings.CutPrefix(dir, "/wt"); isWorktree {
			checkout.Repo, checkout.Main, checkout.Branch, checkout.Task = path.Dir(rest), false, new("feat/"+path.Base(dir)), new("speed up "+path.Base(dir))
		}
		m.Apply(Update{Work: &WorkNews{Dir: dir, Checkout: &checkout}})
	}
	return &m
}

func TestWorktreesAreListedUnderTheirRepository(t *testing.T) {
	var got []string
	for _, row := range desk("/wt/api/login", "/wt/shop/cart", "/api", "/notes", "/wt/api/search", "/wt/shop/pay").Machine("").Rows() {
		got = append(got, map[bool]string{true: "-"}[row.Nested]+row.Name)
	}
	if want := "shop -cart -pay api -login -search notes"; strings.Join(got, " ") != want {
		t.Errorf("%v, want %s", got, want)
	}
}

func TestFind(t *testing.T) {
	entries := desk("/api", "/wt/api/login", "/wt/api/long-running", "/srv/billing").Entries()
	for query, want := range map[string]string{
		"login": "login", "LgRun": "long-running", "feat/lon": "long-running", "srv": "%4 bash", "speed login": "login", "%3": "%3 bash", "api": "api", "zzz": "",
	} {
		got := ""
		if found := Find(entries, query); len(found) > 0 {
			got = found[0].Name
		}
		if got != want {
			t.Errorf("%q finds %q first, want %q", query, got, want)
		}
	}
}

func TestTheInboxsOrderAndAMachineThatIsOffline(t *testing.T) {
	var m Mirror
	row := func(pane uint64, status agent.Status, since int64, unread bool) messages.Agent {
		return messages.Agent{PaneID: pane, State: messages.AgentState{Status: status, SinceMs: since, Unread: unread}}
	}
	m.Apply(Update{Agents: &messages.Agents{Agents: []messages.Agent{
		row(1, agent.Done, 1, false), row(2, agent.Working, 1, false), row(3, agent.Done, 9, true), row(4, agent.Done, 5, true), row(5, agent.Waiting, 9, false),
	}}})
	var order []uint64
	for _, a := range m.Agents {
		order = append(order, a.Pane)
	}
	if !slices.Equal(order, []uint64{5, 4, 3, 2, 1}) || len(m.Needing()) != 3 {
		t.Errorf("%v", order)
	}
	m.Apply(Update{Problem: errors.New("the link is down")})
	if a, _ := m.Machine("").AgentIn(5); len(m.Needing()) > 0 || a.State() != "offline" || a.Offline != "the link is down" {
		t.Errorf("%+v", a)
	}
}

func TestACheckoutIsReadOnlyWhenThereIsAReason(t *testing.T) {
	w := newWorkReader(nil)
	happened := func(what messages.Happening, dir string) Update {
		return Update{Events: []messages.Event{layout(messages.Delta{PaneFacts: &messages.PaneFactsChanged{
			Pane: messages.PaneFacts{ID: 2, Cwd: dir, Live: true}, Happened: what,
		}})}}
	}
	list := Update{AllPanes: &messages.Panes{Panes: []messages.Pane{{Pane: 1, Cwd: "/a"}, {Pane: 2, Cwd: "/b"}}}}
	for i, step := range []struct {
		update Update
		want   string
	}{
		{list, "/a /b"}, {list, ""}, {happened("", "/b"), ""}, {happened(messages.PaneBell, "/b"), ""}, {happened(messages.AgentDone, "/b"), "/b"},
		{happened("", "/c"), "/c"}, {Update{Events: []messages.Event{{Command: &messages.CommandEvent{Pane: 1}}}}, "/a"},
	} {
		w.note(step.update)
		due, _, next := w.take()
		if got := strings.Join(slices.Sorted(maps.Keys(due)), " "); got != step.want || !next.IsZero() {
			t.Errorf("step %d reads %q, want %q", i, got, step.want)
		}
	}
}
