package model

import (
	"image"

	"tty7/internal/config"
	"tty7/messages"
)

// HoldState is the window's standing with the other windows on its workspace.
type HoldState struct {
	Of Hold
	// TakenBy names who has taken the workspace over.
	TakenBy string
	// Others counts the other windows that may type there.
	Others int
	// pending is set until the server has answered, and leading while this is the window last used.
	pending, leading bool
}

func (m *Model) hold(of Hold) {
	m.Hold = HoldState{Of: of, pending: !m.ReadOnly}
	if !m.ReadOnly {
		m.emit(of)
	}
}

// Held says that the hold is in force, or is so again, or that another window has come or gone.
func (m *Model) Held(news messages.WorkspaceAttached) {
	switch {
	case news.TookOverFrom != nil:
		m.Tell("took this workspace over from %s", *news.TookOverFrom)
	case m.Hold.TakenBy != "":
		m.Tell("this window has the workspace again")
	}
	// A window that has gone has given the panes their own sizes back.
	m.Hold.leading = m.Hold.leading || news.Others == 0 || news.Others < m.Hold.Others || news.TookOverFrom != nil
	m.Hold.TakenBy, m.Hold.Others, m.Hold.pending = "", news.Others, false
	if m.Hold.leading {
		m.refit()
	}
	m.arrange()
}

// Displaced says who has taken the workspace, or that the window was detached if nobody has.
func (m *Model) Displaced(by string) {
	if by == "" {
		m.detach()
	}
	m.Hold, m.Notice, m.Dirty = HoldState{Of: m.Hold.Of, TakenBy: by}, "", true
}

// HoldFailed goes back to where the window came from, or closes it.
func (m *Model) HoldFailed(err error) {
	m.Hold.pending, m.Hold.TakenBy = false, "another window"
	if back := m.lastWorkspace; back.Nowhere() {
		m.emit(Quit{Err: err})
	} else {
		m.goTo(back)
		m.Tell("%v", err)
	}
}

// ShowWorkspace is for `tty7 new --open`.
func (m *Model) ShowWorkspace(id string) { m.goTo(Place{Machine: m.Server.Name, Workspace: id}) }

func (m *Model) detach() { m.emit(Quit{Reason: "detached from " + m.PlaceName()}) }

// Watching reports that the window may change nothing.
func (m *Model) Watching() bool { return m.ReadOnly || m.Hold.TakenBy != "" }

// mayChange reports that the window is not only watching, and tells the person if it is.
func (m *Model) mayChange() bool {
	if m.ReadOnly {
		m.Tell("this window is read-only")
	}
	return !m.Watching() // the hint line already tells of a takeover
}

// accepts reports that the person may type into the pane, and tells them why if not.
func (m *Model) accepts(v *View) bool {
	if v.Ended && !m.Watching() {
		m.Tell("%%%d is not running%s", v.Pane, m.KeyFor(config.ClosePane, "closes it"))
		return false
	}
	return m.mayChange()
}

// sizes reports that the pane's size is this window's to set. A pane that is shown alone is left to
// the window that holds its workspace.
func (m *Model) sizes(pane uint64) bool {
	if m.Tree.ID == "" {
		workspace, _ := m.Server.Workspace(m.Server.WorkspaceOf(pane))
		if !m.Server.Listed || workspace.Attached != nil {
			return false
		}
	}
	return m.Hold.leading && !m.Watching()
}

// lead makes this the window that sizes the tab, because the person has just used it.
func (m *Model) lead() {
	if m.Hold.Others > 0 && !m.Hold.leading {
		m.Hold.leading = true
		m.refit()
		m.arrange()
	}
}

// refit forgets what sizes were asked for, since another window may have set its own.
func (m *Model) refit() {
	for _, v := range m.Views {
		v.sized = image.Point{}
	}
}
