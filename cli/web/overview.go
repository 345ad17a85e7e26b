package web

import (
	"cmp"
	"slices"
	"strings"

	"tty7/cli/mirror"
	"tty7/internal/agent"
	"tty7/internal/split"
	"tty7/messages"
)

// An overview is all but the screens. Its agents are in the inbox's order.
type overview struct {
	Agents   messages.List[agentRow]   `json:"agents"`
	Machines messages.List[machineRow] `json:"machines"`
}

type agentRow struct {
	mirror.Agent
	State   string `json:"state"`
	Section string `json:"section"`
	// YesNo says that its keys for yes and no are known. Any other program's question is answered with a line.
	YesNo bool `json:"yesNo"`
}

func takesYesNo(name string) bool {
	return slices.ContainsFunc(agent.Catalogue(), func(kind agent.Kind) bool { return strings.EqualFold(kind.Variant, name) && kind.Keys.Known() })
}

type machineRow struct {
	Name       string                      `json:"name"`
	Label      string                      `json:"label"`
	Problem    string                      `json:"problem"`
	Listed     bool                        `json:"listed"`
	Workspaces messages.List[workspaceRow] `json:"workspaces"`
	Panes      messages.List[paneRow]      `json:"panes"`
}

// A workspaceRow has Tabs once the page has shown it. One with no ID is a repository's heading.
type workspaceRow struct {
	ID     string   `json:"id"`
	Name   string   `json:"name"`
	Nested bool     `json:"nested,omitempty"`
	Work   *work    `json:"work,omitempty"`
	Tabs   []tabRow `json:"tabs,omitempty"`
}

// work is what a row shows of a checkout.
type work struct {
	Branch    string `json:"branch"`
	Task      string `json:"task,omitempty"`
	Added     int    `json:"added"`
	Removed   int    `json:"removed"`
	Mergeable bool   `json:"mergeable,omitempty"`
	Merged    bool   `json:"merged,omitempty"`
	Conflicts int    `json:"conflicts,omitempty"`
}

func workOf(w mirror.Work) *work {
	if w.Path == "" {
		return nil
	}
	return &work{mirror.Text(w.Branch), mirror.Text(w.Task), w.Added, w.Removed, w.Managed && !w.Merged && (w.Dirty || w.Ahead > 0), w.Merged, len(w.Conflicts)}
}

type tabRow struct {
	ID    string     `json:"id"`
	Label string     `json:"label"`
	Root  split.Node `json:"root"`
	Panes []uint64   `json:"panes"`
	Focus uint64     `json:"focus"`
}

// A paneRow has no Workspace if no tab holds it. Its Messages may have outlived their agent.
type paneRow struct {
	ID        uint64                  `json:"id"`
	Workspace string                  `json:"workspace"`
	Name      string                  `json:"name,omitempty"`
	Title     string                  `json:"title"`
	Program   string                  `json:"program"`
	Cwd       string                  `json:"cwd"`
	Live      bool                    `json:"live"`
	Stopped   bool                    `json:"stopped,omitempty"`
	ExitCode  *int                    `json:"exitCode,omitempty"`
	Resumable bool                    `json:"resumable,omitempty"`
	Work      *work                   `json:"work,omitempty"`
	Ports     []int                   `json:"ports,omitempty"`
	Messages  []messages.AgentMessage `json:"messages,omitempty"`
}

func overviewOf(m *mirror.Mirror, reaches func(machine string) bool) *overview {
	var o overview
	held := map[mirror.Address][]messages.AgentMessage{}
	for _, a := range m.Agents {
		held[a.Address()], a.Messages = a.Messages, nil
		if reaches(a.Machine) && a.Status != messages.StateNoAgent {
			o.Agents = append(o.Agents, agentRow{a, a.State(), a.Section().String(), a.Question != nil && takesYesNo(a.Name)})
		}
	}
	for _, machine := range m.Machines() {
		if reaches(machine.Name) {
			o.Machines = append(o.Machines, machineRowOf(machine, held))
		}
	}
	return &o
}

func machineRowOf(m *mirror.Machine, held map[mirror.Address][]messages.AgentMessage) machineRow {
	listed := machineRow{Name: m.Name, Label: mirror.ShortName(m.Name), Listed: m.Listed}
	if m.Problem != nil {
		listed.Problem = m.Problem.Error()
	}
	for _, row := range m.Rows() {
		w := workspaceRow{ID: row.ID, Name: row.Name, Nested: row.Nested, Work: workOf(row.Work)}
		for _, tab := range m.Trees[row.ID].Tabs {
			panes := tab.Root.Panes()
			label := cmp.Or(mirror.Text(tab.Name), mirror.Text(m.Panes[panes[0]].Name), m.Label(tab))
			w.Tabs = append(w.Tabs, tabRow{tab.ID, label, tab.Root, panes, cmp.Or(tab.Focus, panes[0])})
		}
		listed.Workspaces = append(listed.Workspaces, w)
	}
	for id, pane := range m.Panes {
		if pane.Tab != nil || pane.Live {
			work := m.WorkOf(id)
			listed.Panes = append(listed.Panes, paneRow{
				ID: id, Workspace: m.WorkspaceOf(id), Name: mirror.Text(pane.Name), Title: m.Title(id), Program: pane.Title, Cwd: pane.Cwd,
				Live: pane.Live, Stopped: mirror.Stopped(pane), ExitCode: pane.ExitCode, Resumable: pane.Resume != nil,
				Work: workOf(work), Ports: work.Ports, Messages: held[mirror.Address{Machine: m.Name, Pane: id}],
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
