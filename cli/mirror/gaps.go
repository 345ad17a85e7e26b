package mirror

import (
	"reflect"
	"slices"
	"time"

	"tty7/messages"
)

// maxSingleRows is the most panes that are asked for one by one. For more, one list of all is less work.
const maxSingleRows = 16

// gaps is what the events so far have left out, and so has to be listed.
type gaps struct {
	workspaces, allPanes, agents bool
	allTrees                     bool
	trees                        map[string]bool
	panes                        map[uint64]bool
}

func noGaps() gaps { return gaps{trees: map[string]bool{}, panes: map[uint64]bool{}} }

func allGaps() gaps {
	all := noGaps()
	all.workspaces, all.allPanes, all.agents, all.allTrees = true, true, true, true
	return all
}

func (g gaps) any() bool {
	return g.workspaces || g.allPanes || g.agents || g.allTrees || len(g.trees)+len(g.panes) > 0
}

// note adds what the event leaves out, and reports whether it tells the mirror anything. last holds
// the latest facts of each live pane that has had an event.
func (g *gaps) note(event messages.Event, last map[uint64]messages.PaneFacts) (news bool) {
	if event.Resync != nil {
		*g = allGaps()
	}
	if event.Layout == nil {
		g.workspaces = g.workspaces || event.Preempted != nil
		return true
	}
	switch delta := event.Layout.Delta; {
	case delta.PaneFacts != nil:
		return g.noteFacts(delta.PaneFacts.Pane, last) || delta.PaneFacts.Happened != ""
	case delta.TabCreated != nil:
		g.workspaces = true
		g.notePanes(delta.TabCreated.Tab.Root.Panes()...)
	case delta.TabRestructured != nil:
		g.notePanes(delta.TabRestructured.Tab.Root.Panes()...)
	case delta.WorkspaceCreated != nil, delta.WorkspaceRenamed != nil, delta.TabClosed != nil:
		g.workspaces = true
	case delta.WorkspaceDeleted, delta.ActiveTabChanged != nil, delta.TabRenamed != nil, delta.RatioChanged != nil:
	case delta.TabMoved != nil:
		// A move cannot be applied twice, and a list may already have included it.
		g.trees[Text(event.Layout.Workspace)] = true
	default:
		g.trees[Text(event.Layout.Workspace)], g.allPanes = true, true
	}
	return true
}

func (g *gaps) noteFacts(facts messages.PaneFacts, last map[uint64]messages.PaneFacts) (news bool) {
	was := last[facts.ID]
	if last[facts.ID] = facts; !facts.Live {
		delete(last, facts.ID)
	}
	g.agents = g.agents || !reflect.DeepEqual(was.Agent, facts.Agent) || !slices.Equal(was.Messages, facts.Messages)
	// An agent's spinner changes the title many times a second, and screens have their own titles.
	was.OSCTitle = facts.OSCTitle
	news = !facts.Live || !reflect.DeepEqual(was, facts)
	was.Title, was.Cwd, was.Agent, was.Messages = facts.Title, facts.Cwd, facts.Agent, facts.Messages
	if !facts.Live || !reflect.DeepEqual(was, facts) {
		g.notePanes(facts.ID)
	}
	return news
}

func (g *gaps) notePanes(panes ...uint64) {
	for _, pane := range panes {
		g.panes[pane] = true
	}
	if g.allPanes = g.allPanes || len(g.panes) > maxSingleRows; g.allPanes {
		clear(g.panes)
	}
}

// settleTime is how long a pane may take to be listed after its first event, or to close after its last.
const settleTime = 3 * time.Second

// noteRows asks again for panes that are on their way in or out, since no event says when they have
// arrived: one that events call live and that is not listed so, and a run that has ended and is about to
// be closed or filed. since has when each was first found so.
func (g *gaps) noteRows(update Update, last map[uint64]messages.PaneFacts, since map[uint64]time.Time, now time.Time) {
	rows := map[uint64]messages.Pane{}
	for _, pane := range update.Gone {
		rows[pane] = messages.Pane{}
	}
	listed := update.Panes
	if update.AllPanes != nil {
		listed = slices.Concat(update.AllPanes.Panes, listed)
		for pane := range last {
			rows[pane] = messages.Pane{}
		}
	}
	for _, row := range listed {
		rows[row.Pane] = row
	}
	for pane, row := range rows {
		arriving, leaving := last[pane].Live && !row.Live, row.Tab == nil && row.Exited()
		if !arriving && !leaving {
			delete(since, pane)
			continue
		}
		// A run stays for as long as its caller is still reading.
		if _, seen := since[pane]; !seen || leaving && !row.Orphan {
			since[pane] = now
		}
		if now.Sub(since[pane]) < settleTime {
			g.notePanes(pane)
		}
	}
}
