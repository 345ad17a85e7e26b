package model

import (
	"slices"
	"strings"

	"tty7/cli/mirror"
	"tty7/cli/window/input"
)

// The Picker finds a workspace, a tab or a pane on any machine.
type Picker struct {
	Query  Question
	Chosen Place
	// Top is the first row on show. Whoever draws keeps it within bounds.
	Top int
}

// Pick opens the picker on the tab that is on show, or on its workspace.
func (m *Model) Pick(onTab bool) {
	m.Picker = Picker{Query: Question{limit: maxAnswer}, Chosen: Place{Machine: m.Server.Name, Workspace: m.Tree.ID, Tab: either(onTab, m.Tab, "")}}
	var missing []string
	for _, workspace := range m.Server.Workspaces {
		if _, loaded := m.Server.Trees[workspace.ID]; !loaded {
			missing = append(missing, workspace.ID)
		}
	}
	if len(missing) > 0 && !m.Offline() {
		m.command(Load{missing})
	}
	m.setMode(Picking)
}

// Picked is what the query finds.
func (m *Model) Picked() []mirror.Entry {
	return mirror.Find(m.Mirror.Entries(), m.Picker.Query.Text())
}

func (m *Model) pressInPicker(key input.Key) {
	p, entries := &m.Picker, m.Picked()
	at := slices.IndexFunc(entries, func(entry mirror.Entry) bool { return entry.Place == p.Chosen })
	next, moves := m.stepInList(key.Name, at, len(entries))
	switch m.Dirty = true; {
	case moves && key.Text == "":
		if len(entries) > 0 {
			p.Chosen = entries[next].Place
		}
	case key.Name == "enter":
		if m.setMode(Typing); at >= 0 {
			m.Go(p.Chosen)
		}
	case cancels(key.Name):
		m.setMode(Typing)
	default:
		was := p.Query.Text()
		if p.Query.edit(key); p.Query.Text() != was {
			m.pickBest()
		}
	}
}

func (m *Model) pickBest() {
	if entries := m.Picked(); len(entries) > 0 {
		m.Picker.Chosen, m.Picker.Top = entries[0].Place, 0
	}
}

func cancels(key string) bool { return key == "escape" || key == "C-c" || key == "C-g" }

// stepInList is where a key that moves goes from at, which may be -1. It goes round at either end.
func (m *Model) stepInList(key string, at, count int) (next int, moves bool) {
	switch key {
	case "up", "k", "C-p", "backtab":
		at = either(at <= 0, count, at) - 1
	case "down", "j", "C-n", "tab":
		at = either(at == count-1, 0, at+1)
	case "pageup":
		at -= m.Middle().Dy() / 2
	case "pagedown":
		at += m.Middle().Dy() / 2
	case "g":
		at = 0
	case "G":
		at = count - 1
	default:
		return at, false
	}
	return max(0, min(at, count-1)), true
}

// ShortPath writes the home directory as ~, on this machine only.
func (m *Model) ShortPath(machine, path string) string {
	if rest, under := strings.CutPrefix(path+"/", m.Home+"/"); under && m.Home != "" && machine == "" {
		return strings.TrimSuffix("~/"+rest, "/")
	}
	return path
}
