package mirror

import (
	"reflect"
	"testing"
	"time"

	"tty7/internal/agent"
	"tty7/internal/split"
	"tty7/messages"
)

func layout(delta messages.Delta) messages.Event {
	return messages.Event{Layout: &messages.LayoutEvent{Workspace: new("w"), Delta: delta}}
}

func facts(pane messages.PaneFacts) messages.Event {
	return layout(messages.Delta{PaneFacts: &messages.PaneFactsChanged{Pane: pane}})
}

// A list is made at some moment after the stream starts, so any tail of the events may follow it.
func TestEventsThatAListHasIncludedDoNoHarm(t *testing.T) {
	pair := func(ratio float64) split.Node {
		root, _ := split.NewLeaf(1).Divide(1, 3, split.Vertical, ratio)
		return root
	}
	events := []messages.Event{
		layout(messages.Delta{TabCreated: &messages.TabCreated{Tab: messages.TreeTab{ID: "a", Root: split.NewLeaf(1)}}}),
		layout(messages.Delta{TabCreated: &messages.TabCreated{At: 1, Tab: messages.TreeTab{ID: "b", Root: split.NewLeaf(2)}}}),
		layout(messages.Delta{TabRestructured: &messages.TabRestructured{Tab: messages.TreeTab{ID: "a", Root: pair(0.5)}}}),
		layout(messages.Delta{RatioChanged: &messages.RatioChanged{Tab: "a", Ratio: 0.25}}),
		layout(messages.Delta{TabRenamed: &messages.TabNamed{Tab: "b", Name: new("gone")}}),
		layout(messages.Delta{TabCreated: &messages.TabCreated{At: 2, Tab: messages.TreeTab{ID: "c", Root: split.NewLeaf(4)}}}),
		layout(messages.Delta{TabClosed: &messages.TabRef{Tab: "b"}}),
		layout(messages.Delta{TabRenamed: &messages.TabNamed{Tab: "c", Name: new("logs")}}),
		layout(messages.Delta{ActiveTabChanged: &messages.TabRef{Tab: "c"}}),
		layout(messages.Delta{WorkspaceRenamed: &messages.WorkspaceRenamed{Name: new("api")}}),
	}
	want := messages.Tree{ID: "w", Name: new("api"), ActiveTab: new("c"), Tabs: []messages.TreeTab{
		{ID: "a", Root: pair(0.25)}, {ID: "c", Name: new("logs"), Root: split.NewLeaf(4)},
	}}
	for listed := range len(events) + 1 {
		for from := range listed + 1 {
			var m Mirror
			m.Apply(Update{Trees: []messages.Tree{{ID: "w"}}})
			m.Apply(Update{Events: events[:listed]})
			m.Apply(Update{Events: events[from:]})
			got := m.Machine("")
			if !reflect.DeepEqual(got.Trees["w"], want) || len(got.Panes) != 3 || got.WorkspaceOf(3) != "w" {
				t.Errorf("listed after %d, replayed from %d: %+v, %+v", listed, from, got.Trees["w"], got.Panes)
			}
		}
	}
}

func TestOnlyWhatAnEventLeavesOutIsListed(t *testing.T) {
	known := messages.PaneFacts{ID: 1, Live: true, Title: "bash"}
	changed := func(edit func(*messages.PaneFacts)) messages.Event {
		after := known
		edit(&after)
		return facts(after)
	}
	for name, c := range map[string]struct {
		event messages.Event
		news  bool
		want  func(*gaps)
	}{
		"a spinner":    {changed(func(f *messages.PaneFacts) { f.OSCTitle = new("|") }), false, func(*gaps) {}},
		"a directory":  {changed(func(f *messages.PaneFacts) { f.Cwd = "/" }), true, func(*gaps) {}},
		"an exit":      {changed(func(f *messages.PaneFacts) { f.Live = false }), true, func(g *gaps) { g.panes[1] = true }},
		"a new pane":   {changed(func(f *messages.PaneFacts) { f.ID = 2 }), true, func(g *gaps) { g.panes[2] = true }},
		"an agent":     {changed(func(f *messages.PaneFacts) { f.Agent = &messages.AgentFacts{} }), true, func(g *gaps) { g.agents = true }},
		"a rename":     {layout(messages.Delta{TabRenamed: &messages.TabNamed{}}), true, func(*gaps) {}},
		"a move":       {layout(messages.Delta{TabMoved: &messages.TabMoved{}}), true, func(g *gaps) { g.trees["w"] = true }},
		"a newer kind": {layout(messages.Delta{}), true, func(g *gaps) { g.trees["w"], g.allPanes = true, true }},
		"a resync":     {messages.Event{Resync: &messages.Sequenced{}}, true, func(g *gaps) { *g = allGaps() }},
	} {
		got, want := noGaps(), noGaps()
		news := got.note(c.event, map[uint64]messages.PaneFacts{1: known})
		if c.want(&want); news != c.news || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %t, %+v", name, news, got)
		}
	}
}

func TestAStormOfPanesIsOneList(t *testing.T) {
	got, last := noGaps(), map[uint64]messages.PaneFacts{}
	for id := range uint64(1000) {
		got.note(facts(messages.PaneFacts{ID: id + 1, Live: true}), last)
	}
	if !got.allPanes || len(got.panes) > 0 {
		t.Errorf("%+v", got)
	}
}

func TestAgentsOfAllMachines(t *testing.T) {
	var m Mirror
	apply := func(machine string, status agent.Status, since int64) []Agent {
		row := messages.Agent{PaneID: 1, State: messages.AgentState{Status: status, SinceMs: since}}
		return m.Apply(Update{Machine: machine, Agents: &messages.Agents{Agents: []messages.Agent{row}}})
	}
	if news := append(apply("", agent.Waiting, 20), apply("box", agent.Working, 1)...); len(news) > 0 {
		t.Errorf("a first list is no news, but gave %+v", news)
	}
	if news := append(apply("box", agent.Waiting, 10), apply("box", agent.Waiting, 10)...); len(news) != 1 {
		t.Errorf("one wait gave %+v", news)
	}
	if waiting := m.Waiting(); len(waiting) != 2 || waiting[0].Machine != "box" {
		t.Errorf("the longest wait is not first: %+v", waiting)
	}
	m.Apply(Update{Events: []messages.Event{facts(messages.PaneFacts{ID: 1, Live: true})}})
	if m.Apply(Update{Machine: "box", Unlinked: true}); len(m.Agents) > 0 {
		t.Errorf("left %+v", m.Agents)
	}
}

func TestAPaneThatClosedWhileItWasListedIsGone(t *testing.T) {
	var m Mirror
	m.Apply(Update{Panes: []messages.Pane{{Pane: 1, Live: true, Pid: new(7)}, {Pane: 2, Tab: new("a")}}})
	m.Apply(Update{Panes: []messages.Pane{{Pane: 1}}})
	if panes := m.Machine("").Panes; len(panes) != 1 || !Stopped(panes[2]) {
		t.Errorf("%+v", panes)
	}
}

func TestPanesOnTheirWayInOrOutAreAskedForAgain(t *testing.T) {
	rows := Update{Gone: []uint64{5, 6}, Panes: []messages.Pane{
		{Pane: 1, Pid: new(7)}, {Pane: 2, Pid: new(7), Orphan: true}, {Pane: 3, Pid: new(7), Tab: new("a")}, {Pane: 4, Pid: new(7), Live: true},
	}}
	ended, now := map[uint64]time.Time{}, time.Unix(1, 0)
	for _, want := range []map[uint64]bool{{1: true, 2: true, 5: true}, {1: true}} {
		got := noGaps()
		if got.noteRows(rows, map[uint64]messages.PaneFacts{5: {Live: true}}, ended, now); !reflect.DeepEqual(got.panes, want) {
			t.Errorf("%+v, want %v", got, want)
		}
		now = now.Add(settleTime)
	}
}
