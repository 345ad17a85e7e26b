package window

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"tty7/client"
	"tty7/messages"
)

// shortID is how much of a workspace's id tables show too.
const shortID = 8

// A world is what the server had at one moment.
type world struct {
	workspaces []messages.Workspace
	panes      map[uint64]messages.Pane
	runs       []messages.Pane
	// agents has those that need an answer first, and the longest wait first among them.
	agents []agent
	// tree and labels are of the workspace on show, and empty if there is none.
	tree   messages.Tree
	labels map[string]string
}

type agent struct {
	pane          uint64
	name, message string
	status        messages.State
	since         int64
}

// A lister makes its requests side by side, so that over a link they take one round trip.
type lister struct {
	clients [5]*client.Client
	spawn   func(func())
}

func (w *window) newLister() *lister {
	l := &lister{spawn: w.spawn}
	for i := range l.clients {
		l.clients[i] = w.client.Another()
	}
	return l
}

func (l *lister) list(ctx context.Context, workspace string) (world, error) {
	requests := []messages.Message{messages.ListWorkspaces{}, messages.ListPanes{All: true}, messages.ListAgents{}}
	if workspace != "" {
		requests = append(requests, messages.GetTree{Workspace: workspace}, messages.ListTabs{Workspace: workspace})
	}
	replies, errs := make([]messages.Message, len(requests)), make([]error, len(requests))
	var group sync.WaitGroup
	for i, request := range requests {
		group.Add(1)
		l.spawn(func() {
			defer group.Done()
			errs[i] = persist(ctx, l.clients[i], func() (err error) {
				replies[i], err = l.clients[i].Do(ctx, request)
				return err
			})
		})
	}
	group.Wait()
	listed := world{panes: map[uint64]messages.Pane{}, labels: map[string]string{}}
	for i, err := range errs {
		if err != nil && messages.CauseOf(err) != messages.CauseNoWorkspace {
			return listed, err
		}
		listed.add(replies[i])
	}
	return listed, nil
}

func (w *world) add(reply messages.Message) {
	switch reply := reply.(type) {
	case messages.Workspaces:
		w.workspaces = reply.Workspaces
	case messages.Tree:
		w.tree = reply
	case messages.Tabs:
		for _, tab := range reply.Tabs {
			w.labels[tab.ID] = tab.Label
		}
	case messages.Panes:
		for _, pane := range reply.Panes {
			w.panes[pane.Pane] = pane
			if pane.Tab == nil && pane.Live {
				w.runs = append(w.runs, pane)
			}
		}
	case messages.Agents:
		w.agents = agentsOf(reply)
	}
}

func agentsOf(reply messages.Agents) (agents []agent) {
	order := []messages.State{messages.StateWaiting, messages.StateDone, messages.StateWorking, messages.StateIdle}
	for _, a := range reply.Agents {
		agents = append(agents, agent{
			pane: a.PaneID, name: strings.ToLower(cmp.Or(orEmpty(a.Agent), "agent")),
			message: orEmpty(a.State.Message), status: messages.State(a.State.Status), since: a.State.SinceMs,
		})
	}
	slices.SortFunc(agents, func(a, b agent) int {
		waited := either(a.status == messages.StateWaiting, cmp.Compare(a.since, b.since), 0)
		return cmp.Or(slices.Index(order, a.status)-slices.Index(order, b.status), waited, cmp.Compare(a.pane, b.pane))
	})
	return agents
}

func (w *world) waiting() []agent {
	n := 0
	for n < len(w.agents) && w.agents[n].status == messages.StateWaiting {
		n++
	}
	return w.agents[:n]
}

// agentIn is the agent in any of the panes that most needs attention.
func (w *world) agentIn(panes ...uint64) (agent, bool) {
	for _, a := range w.agents {
		if slices.Contains(panes, a.pane) {
			return a, true
		}
	}
	return agent{}, false
}

func (w *world) tabIndex(id string) int {
	return slices.IndexFunc(w.tree.Tabs, func(tab messages.TreeTab) bool { return tab.ID == id })
}

func (w *world) workspaceIndex(id string) int {
	return slices.IndexFunc(w.workspaces, func(workspace messages.Workspace) bool { return workspace.ID == id })
}

// workspaceOf is empty for a pane that no tab holds.
func (w *world) workspaceOf(pane uint64) string {
	return either(w.panes[pane].Tab != nil, orEmpty(w.panes[pane].Workspace), "")
}

func (w *world) workspaceName(id string) string {
	if at := w.workspaceIndex(id); at >= 0 && w.workspaces[at].Name != nil {
		return *w.workspaces[at].Name
	}
	return id[:min(len(id), shortID)]
}

// latest is the workspace used last among those that suit.
func (w *world) latest(suits func(messages.Workspace) bool) (id string) {
	var when int64
	for _, workspace := range w.workspaces {
		if workspace.LastActive >= when && suits(workspace) {
			id, when = workspace.ID, workspace.LastActive
		}
	}
	return id
}

func stopped(pane messages.Pane) bool { return pane.Pane != 0 && !pane.Live && pane.Pid == nil }

func orEmpty(text *string) string {
	if text == nil {
		return ""
	}
	return *text
}
