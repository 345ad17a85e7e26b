package model

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"unicode"

	"tty7/cli/mirror"
	"tty7/messages"
)

// A Place is somewhere for the window to go.
type Place = mirror.Place

// An Arrival ends a command.
type Arrival struct {
	Place Place
	// Made says that the command opened the place's pane.
	Made   bool
	Found  *Found
	Notice string
	Err    error
}

// tabState is what the window remembers of a tab.
type tabState struct {
	focus  uint64
	zoomed bool
}

// Prepare awaits the first Arrive, on this machine. A pane that is given is shown alone.
func (m *Model) Prepare(machine string, pane uint64) {
	if m.Server, m.awaited = m.Mirror.Machine(machine), 1; pane != 0 {
		m.Sidebar.wanted = hidden
	}
}

// Arrive answers a command. The mirror has the place's workspace by then.
func (m *Model) Arrive(arrival Arrival) {
	m.awaited--
	to := arrival.Place
	switch {
	case arrival.Err != nil:
		m.Tell("%v", arrival.Err)
		return
	case arrival.Notice != "":
		m.Tell("%s", arrival.Notice)
	}
	if to.Machine != m.Server.Name && !to.Nowhere() || to.Workspace != "" && to.Workspace != m.Tree.ID || to.Pane != 0 && m.Hold.Of == (Hold{}) && m.Tree.ID == "" {
		m.enter(to)
	}
	if arrival.Made {
		m.made[to.Pane] = true
	}
	if !to.Nowhere() {
		m.reveal(to)
	}
	m.keepPlace(m.Tree)
	m.arrange()
	if arrival.Found != nil {
		m.showFound(arrival.Found)
	}
	m.showMatch()
}

// enter changes to another workspace, or to a pane of a machine that has none on show.
func (m *Model) enter(to Place) {
	if m.Tree.ID != "" {
		m.lastWorkspace = Place{Machine: m.Server.Name, Workspace: m.Tree.ID}
	}
	m.reportFocus(false)
	if to.Machine != m.Server.Name {
		m.closeViews(nil)
		m.Server = m.Mirror.Machine(to.Machine)
		clear(m.made)
	}
	m.Tree = m.Server.Trees[to.Workspace]
	m.Tab, m.lastTab, m.Focused, m.FirstTab = mirror.Text(m.Tree.ActiveTab), "", 0, 0
	m.starting = !m.ReadOnly
	m.hold(Hold{Workspace: m.Tree.ID, Pane: either(m.Tree.ID == "", to.Pane, 0), Share: m.Share})
}

// reveal shows a place in the workspace on show, or else its pane alone.
func (m *Model) reveal(to Place) {
	m.Alone = to.Pane
	for _, tab := range m.Tree.Tabs {
		if _, holds := tab.Root.Path(to.Pane); holds || tab.ID == to.Tab {
			m.selectTab(tab.ID)
			if holds {
				m.focusOn(to.Pane)
			}
		}
	}
}

// goTo shows a place on any machine.
func (m *Model) goTo(to Place) {
	if to.Workspace == "" {
		to.Workspace = m.Mirror.Machine(to.Machine).WorkspaceOf(to.Pane)
	}
	if to.Machine != m.Server.Name || to.Workspace != "" && (to.Workspace != m.Tree.ID || len(m.Tree.Tabs) == 0) {
		m.command(Open{to, m.Launch(to.Machine, "")})
		return
	}
	m.reveal(to)
	m.arrange()
}

// Go shows a place that the person has chosen, with nothing over it.
func (m *Model) Go(to Place) {
	m.closeScreens()
	m.goTo(to)
}

// closeScreens closes the form, the review and the inbox.
func (m *Model) closeScreens() {
	if m.Inbox != nil && m.Inbox.preview != nil {
		m.emit(Unwatch{m.Inbox.preview})
	}
	m.closeForm()
	m.Review, m.Inbox, m.Dirty = nil, nil, true
}

func (m *Model) changeTab(tab string) {
	if tab != m.Tab {
		m.Tab, m.lastTab, m.TabsScrolled = tab, m.Tab, false
	}
	m.Alone = 0
}

func (m *Model) selectTab(tab string) {
	m.changeTab(tab)
	m.inform(messages.SelectTab{Tab: tab})
}

// ShowTab counts from 0.
func (m *Model) ShowTab(index int) {
	if index < 0 || index >= len(m.Tree.Tabs) {
		m.Tell("there is no such tab")
		return
	}
	m.selectTab(m.Tree.Tabs[index].ID)
	m.arrange()
}

// focusOn is for a pane of the tab on show.
func (m *Model) focusOn(pane uint64) {
	if was := m.tabState().focus; was != pane && m.Alone == 0 {
		m.tabs[m.Tab], m.lastPane = tabState{focus: pane}, was
		m.inform(messages.FocusPane{Pane: pane, InTab: true})
	}
	m.arrange()
}

// tabState is that of the tab on show, which starts as the server has it.
func (m *Model) tabState() tabState {
	at := mirror.TabIndex(m.Tree, m.Tab)
	if at < 0 {
		return tabState{}
	}
	tab := m.Tree.Tabs[at]
	state, known := m.tabs[tab.ID]
	if !known {
		state = tabState{tab.Focus, tab.Zoomed}
	}
	if panes := tab.Root.Panes(); !slices.Contains(panes, state.focus) {
		state = tabState{focus: either(slices.Contains(panes, m.lastPane), m.lastPane, panes[0])}
	}
	m.tabs[tab.ID] = state
	return state
}

// Zoomed reports that the pane in focus fills its tab.
func (m *Model) Zoomed() bool { return m.Alone == 0 && m.tabs[m.Tab].zoomed && m.Root().Split != nil }

// Launch is for a shell that fills a new tab on the machine.
func (m *Model) Launch(machine, dir string) messages.Launch {
	return m.launchIn(m.TabArea(), machine, dir)
}

func (m *Model) launchIn(area image.Rectangle, machine, dir string) messages.Launch {
	size := PaneSize(Tile{Area: area}.Body())
	return messages.Launch{Dir: dir, Cols: size.X, Rows: size.Y, Env: either(machine == "", m.Env, nil)}
}

// PlaceName is that of the workspace on show, or of the pane if there is none.
func (m *Model) PlaceName() string {
	if m.Tree.ID == "" {
		return fmt.Sprintf("%%%d", m.Alone)
	}
	return m.Server.WorkspaceName(m.Tree.ID)
}

// Address is a pane's, with its machine unless that is on show.
func (m *Model) Address(machine string, pane uint64) string {
	return fmt.Sprintf("%s%%%d", m.Qualifier(machine), pane)
}

// Qualifier goes before the name of anything on the machine.
func (m *Model) Qualifier(machine string) string {
	if machine == m.Server.Name {
		return ""
	}
	return either(machine == "", messages.MachineLocal, mirror.ShortName(machine)) + ":"
}

// Printable keeps names and titles from acting on the outer terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune { return either(unicode.IsControl(r), '?', r) }, text)
}
