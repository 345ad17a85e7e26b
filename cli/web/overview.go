package web

import (
	"cmp"
	"slices"

	"tty7/cli/mirror"
	"tty7/internal/split"
	"tty7/messages"
)

// An overview is all but the screens. Its agents are in the order in which they need attention.
type overview struct {
	Agents   messages.List[agentRow]   `json:"agents"`
	Machines messages.List[machineRow] `json:"machines"`
}

type agentRow struct {
	Machine string         `json:"machine"`
	Pane    uint64         `json:"pane"`
	Name    string         `json:"name"`
	Status  messages.State `json:"status"`
	State   string         `json:"state"`
	Message string         `json:"message"`
	Since   int64          `json:"since"`
}

type machineRow struct {
	Name       string                      `json:"name"`
	Problem    string                      `json:"problem"`
	Listed     bool                        `json:"listed"`
	Workspaces messages.List[workspaceRow] `json:"workspaces"`
	Panes      messages.List[paneRow]      `json:"panes"`
}

// A workspaceRow has Tabs once the page has shown it.
type workspaceRow struct {
	ID   string   `json:"id"`
	Name string   `json:"name"`
	Tabs []tabRow `json:"tabs,omitempty"`
}

type tabRow struct {
	Label string     `json:"label"`
	Root  split.Node `json:"root"`
	Panes []uint64   `json:"panes"`
	Focus uint64     `json:"focus"`
}

// A paneRow has no Workspace if no tab holds it.
type paneRow struct {
	ID        uint64 `json:"id"`
	Workspace string `json:"workspace"`
	Name      string `json:"name,omitempty"`
	Program   string `json:"program"`
	Cwd       string `json:"cwd"`
	Live      bool   `json:"live"`
	Stopped   bool   `json:"stopped,omitempty"`
	ExitCode  *int   `json:"exitCode,omitempty"`
	Resumable bool   `json:"resumable,omitempty"`
}

func overviewOf(m *mirror.Mirror, reaches func(machine string) bool) *overview {
	var o overview
	for _, a := range m.Agents {
		if reaches(a.Machine) {
			o.Agents = append(o.Agents, agentRow{a.Machine, a.Pane, a.Name, a.Status, a.State(), a.Message, a.Since})
		}
	}
	for _, machine := range m.Machines() {
		if reaches(machine.Name) {
			o.Machines = append(o.Machines, machineRowOf(machine))
		}
	}
	return &o
}

func machineRowOf(m *mirror.Machine) machineRow {
	listed := machineRow{Name: m.Name, Listed: m.Listed}
	if m.Problem != nil {
		listed.Problem = m.Problem.Error()
	}
	for _, workspace := range m.Workspaces {
		w := workspaceRow{ID: workspace.ID, Name: mirror.NameOf(workspace)}
		for _, tab := range m.Trees[workspace.ID].Tabs {
			panes := tab.Root.Panes()
			w.Tabs = append(w.Tabs, tabRow{m.Label(tab), tab.Root, panes, cmp.Or(tab.Focus, panes[0])})
		}
		listed.Workspaces = append(listed.Workspaces, w)
	}
	for id, pane := range m.Panes {
		if pane.Tab != nil || pane.Live {
			listed.Panes = append(listed.Panes, paneRow{
				ID: id, Workspace: m.WorkspaceOf(id), Name: mirror.Text(pane.Name), Program: pane.Title, Cwd: pane.Cwd,
				Live: pane.Live, Stopped: mirror.Stopped(pane), ExitCode: pane.ExitCode, Resumable: pane.Resume != nil,
			})
		}
	}
	slices.SortFunc(listed.Panes, func(a, b paneRow) int { return cmp.Compare(a.ID, b.ID) })
	return listed
}

func (o *overview) panes() (count int) {
	for _, machine := range o.Machines {
		count += len(machine.Panes)
	}
	return count
}
