package model

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/charmbracelet/x/ansi"

	"tty7/cli/mirror"
	"tty7/internal/config"
	"tty7/messages"
)

// A Mark says what has happened in a tab since it was last on show. A higher one hides a lower.
type Mark int

const (
	Unmarked Mark = iota
	Rang
	Failed
	// Exited lasts as long as the tab has a pane whose process has ended.
	Exited
)

// Update takes news of any machine.
func (m *Model) Update(update mirror.Update) {
	wasOffline, agents := m.Offline(), m.Mirror.Agents
	if update.Work != nil {
		m.Mirror.Apply(update)
		m.Dirty = true
		return
	}
	if len(m.Tree.Tabs) > 0 {
		m.lastName = m.PlaceName()
	}
	for _, agent := range m.Mirror.Apply(update) {
		m.announce(agent)
	}
	if update.Machine != m.Server.Name || m.Tree.ID == "" && m.Alone == 0 {
		m.Dirty = m.Dirty || update.Workspaces != nil || update.Problem != nil || m.Covered() || !reflect.DeepEqual(agents, m.Mirror.Agents)
		m.arrangeInbox()
		return
	}
	switch {
	case m.Offline() && !mirror.Passing(update.Problem):
		m.emit(Quit{Err: update.Problem})
	case wasOffline && !m.Offline():
		m.Tell("reconnected")
	}
	was := m.Tree
	if tree, exists := m.Server.Trees[was.ID]; exists {
		m.Tree = tree
	} else {
		m.Tree.Tabs = nil
	}
	for _, event := range update.Events {
		m.notice(event, was)
	}
	m.keepPlace(was)
	m.arrange()
}

// notice marks the tab in which something has happened, and follows a change of focus.
func (m *Model) notice(event messages.Event, was messages.Tree) {
	if command := event.Command; command != nil && command.Exit != nil && *command.Exit != 0 {
		m.mark(command.Pane, Failed)
	}
	if event.Layout == nil {
		return
	}
	delta := event.Layout.Delta
	if delta.PaneFacts != nil {
		if delta.PaneFacts.Happened == messages.PaneBell {
			m.mark(delta.PaneFacts.Pane.ID, Rang)
		}
	} else if mirror.Text(event.Layout.Workspace) == m.Tree.ID {
		m.followFocus(delta, was)
	}
}

func (m *Model) mark(pane uint64, mark Mark) {
	if tab := mirror.Text(m.Server.Panes[pane].Tab); tab != "" {
		m.Marks[tab] = max(m.Marks[tab], mark)
	}
}

// MarkOf is the mark of the tab that has these panes.
func (m *Model) MarkOf(tab string, panes []uint64) Mark {
	if slices.ContainsFunc(panes, func(pane uint64) bool { return m.Server.Panes[pane].Exited() }) {
		return Exited
	}
	return m.Marks[tab]
}

// followFocus goes where the holder or `tty7 pane focus` has gone. A tab that a script makes becomes
// the server's active one too, but must not take the person's keyboard.
func (m *Model) followFocus(delta messages.Delta, was messages.Tree) {
	bySide := m.activeBySide
	m.activeBySide = delta.TabCreated != nil || delta.TabClosed != nil && delta.TabClosed.Tab == mirror.Text(was.ActiveTab)
	switch {
	case m.Share && m.Tmux == nil || m.informs > 0:
	case delta.ActiveTabChanged != nil && (!bySide || m.Watching()):
		m.changeTab(delta.ActiveTabChanged.Tab)
	case delta.TabRestructured != nil:
		tab, at := delta.TabRestructured.Tab, mirror.TabIndex(was, delta.TabRestructured.Tab.ID)
		if at < 0 || tab.Focus == 0 || tab.Focus == was.Tabs[at].Focus && tab.Zoomed == was.Tabs[at].Zoomed {
			return
		}
		m.tabs[tab.ID] = tabState{tab.Focus, tab.Zoomed}
		if tab.Focus != was.Tabs[at].Focus && tab.ID == mirror.Text(m.Tree.ActiveTab) {
			m.changeTab(tab.ID)
		}
	}
}

// keepPlace leaves a pane, a tab or a workspace that has gone, and starts what is to be running.
func (m *Model) keepPlace(was messages.Tree) {
	if _, exists := m.Server.Panes[m.Alone]; m.Alone != 0 && !exists && m.Server.Listed {
		if m.Tree.ID == "" {
			m.emit(Quit{Reason: fmt.Sprintf("%%%d has closed", m.Alone)})
		}
		m.Alone = 0
	}
	switch tabs := m.Tree.Tabs; {
	case len(tabs) == 0 && len(was.Tabs) > 0, m.Tree.ID != "" && m.Server.Trees[m.Tree.ID].ID == "" && m.awaited == 0:
		if m.Tmux != nil && !m.Tmux.MovesOn {
			m.held = nil
			m.emit(Quit{Reason: "exited"})
			return
		}
		m.command(MoveOn{cmp.Or(m.lastName, m.PlaceName())})
	case len(tabs) > 0 && mirror.TabIndex(m.Tree, m.Tab) < 0:
		next := mirror.TabIndex(m.Tree, m.lastTab)
		if next < 0 {
			next = max(0, min(mirror.TabIndex(was, m.Tab), len(tabs)-1))
		}
		m.selectTab(tabs[next].ID)
	}
	if m.starting && m.Server.Listed {
		m.starting = false
		if slices.ContainsFunc(m.Tree.Tabs, func(tab messages.TreeTab) bool { return slices.ContainsFunc(tab.Root.Panes(), m.Stopped) }) {
			m.start(m.Tree.ID)
		}
	}
}

// Stopped reports a pane that has its place in a tab and no process.
func (m *Model) Stopped(pane uint64) bool { return mirror.Stopped(m.Server.Panes[pane]) }

func (m *Model) start(workspace string) {
	m.request(messages.StartWorkspace{Workspace: workspace, Env: m.Launch(m.Server.Name, "").Env})
}

// announce tells of an agent that has started to wait, or has finished a turn.
func (m *Model) announce(agent mirror.Agent) {
	news := fmt.Sprintf("%s in %s is %s", agent.Name, m.Address(agent.Machine, agent.Pane), agent.State())
	elsewhere := agent.Machine != m.Server.Name || agent.Pane != m.Focused
	if m.Config.Notify {
		m.emit(Emit(ansi.Notify(Printable("tty7: " + news + either(agent.Message != "", ": ", "") + agent.Message))))
		if agent.Waiting() || elsewhere {
			m.ring()
		}
	}
	if elsewhere && m.Inbox == nil && (m.Notice == "" || !m.noticeEnds.IsZero()) {
		m.Tell("%s%s", news, either(agent.Waiting(), m.KeyFor(config.WaitingAgent, "goes there"), ""))
	}
}

// ring is once for any number of bells that come together.
func (m *Model) ring() {
	if bell := Effect(Emit("\a")); len(m.effects) == 0 || m.effects[len(m.effects)-1] != bell {
		m.emit(bell)
	}
}
