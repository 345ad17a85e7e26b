package model

import (
	"tty7/cli/window/scrollback"
	"tty7/messages"
)

// afterMatch is how much of the output that follows a match is shown with it.
const afterMatch = 64 << 10

// Grep is an effect that searches every pane and recording. Its Arrival has Found.
type Grep struct{ Text string }

// Found is what a search gave, by pane and oldest first, and which of it the person has chosen.
type Found struct {
	Text    string
	Matches []messages.Match
	Chosen  int
	// wanted says that the chosen match is to be shown, once the window has got to its pane.
	wanted bool
}

func (m *Model) askGrep() {
	m.ask("search all panes", "", func(text string) {
		if text != "" {
			m.command(Grep{text})
		}
	})
}

func (m *Model) showFound(found *Found) {
	if len(found.Matches) == 0 {
		m.Tell("no match for %s", found.Text)
		return
	}
	m.showPage(Page{Title: found.Text, Found: found})
}

func (m *Model) pressInFound(key string) {
	found, half := m.Page.Found, m.Middle().Dy()/2
	step, moves := map[string]int{
		"up": -1, "k": -1, "down": 1, "j": 1, "pageup": -half, "b": -half, "pagedown": half, "space": half,
		"home": -len(found.Matches), "g": -len(found.Matches), "end": len(found.Matches), "G": len(found.Matches),
	}[key]
	if found.Chosen = max(0, min(found.Chosen+step, len(found.Matches)-1)); moves {
		return
	}
	m.setMode(Typing)
	if found.wanted = key == "enter"; !found.wanted {
		return
	}
	awaited := m.awaited
	if pane := found.Matches[found.Chosen].Pane; m.Server.Panes[pane].Pid != nil {
		m.Go(Place{Machine: m.Server.Name, Pane: pane})
	}
	if m.awaited == awaited {
		m.showMatch()
	}
}

// showMatch opens the scrollback at the match that is wanted, if one is. A pane that has closed has no
// place of its own, so its recording is shown over the pane in focus.
func (m *Model) showMatch() {
	found, v := m.Page.Found, m.Focus()
	if found == nil || !found.wanted {
		return
	}
	found.wanted = false
	match := found.Matches[found.Chosen]
	if v == nil {
		m.Tell("there is no pane to show it in; see `tty7 screenshot %%%d --at %d`", match.Pane, match.Cursor)
		return
	}
	request := messages.Scrollback{Pane: match.Pane, Bytes: recentBytes + afterMatch, End: match.Cursor + afterMatch}
	m.replay(v, request, func(viewer *scrollback.Viewer, sent messages.ScrollbackSent) {
		m.showScrollback(v, viewer)
		if v.Pane == match.Pane {
			v.loaded = sent
		} else {
			m.Tell("this is the recording of %%%d; q leaves it", match.Pane)
		}
		repeats := 0
		for _, later := range found.Matches[found.Chosen+1:] {
			if later.Pane == match.Pane && later.Cursor <= sent.End && later.Line == match.Line {
				repeats++
			}
		}
		if !viewer.FindLine(match.Line, repeats, found.Text) {
			m.Tell("the line has been cleared away; see `tty7 screenshot %%%d --at %d`", match.Pane, match.Cursor)
		}
	})
}
