package mirror

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sahilm/fuzzy"
)

// A Place is somewhere to go. Workspace and Tab are ids, and may be left out for a pane.
type Place struct {
	Machine   string `json:"machine"`
	Workspace string `json:"workspace,omitempty"`
	Tab       string `json:"tab,omitempty"`
	Pane      uint64 `json:"pane,omitempty"`
}

// Nowhere reports a place that names nothing.
func (p Place) Nowhere() bool { return p.Workspace == "" && p.Pane == 0 }

// An Entry is a row of the picker: a workspace, a tab or a pane. A tab that has one pane stands for it.
type Entry struct {
	Place Place `json:"place"`
	// Within names what holds it, the workspace first. Depth is how far it is indented among them.
	Within []string `json:"within"`
	Depth  int      `json:"depth"`
	Name   string   `json:"name"`
	// Detail is a pane's number and program, or a count.
	Detail string `json:"detail"`
	Dir    string `json:"dir"`
	Work   Work   `json:"work"`
	Agent  *Agent `json:"agent,omitempty"`
	// Panes has all that it stands for.
	Panes []uint64 `json:"panes"`
}

// Entries has every machine's workspaces, each followed by what it holds, and then its runs. A
// workspace has tabs if it is among the machine's Trees, and otherwise only panes.
func (m *Mirror) Entries() (entries []Entry) {
	for _, machine := range m.Machines() {
		for _, row := range machine.Rows() {
			if row.ID != "" {
				entries = machine.appendEntries(entries, row)
			}
		}
		for _, run := range machine.Runs() {
			entries = append(entries, machine.paneEntry(Entry{Place: Place{Machine: machine.Name}, Depth: -1}, run.Pane))
		}
	}
	return entries
}

func (m *Machine) appendEntries(entries []Entry, row Row) []Entry {
	workspace := Entry{Place: Place{Machine: m.Name, Workspace: row.ID}, Name: row.Name, Work: row.Work, Panes: row.Panes}
	if m.Name != "" {
		workspace.Name = ShortName(m.Name) + ":" + row.Name
	}
	if row.Stopped {
		workspace.Detail = "stopped"
	}
	entries = append(entries, workspace)
	tree, loaded := m.Trees[row.ID]
	if !loaded {
		for _, pane := range row.Panes {
			entries = append(entries, m.paneEntry(workspace, pane))
		}
	}
	for i, tab := range tree.Tabs {
		panes := tab.Root.Panes()
		entry := m.paneEntry(workspace, panes[0])
		entry.Place.Tab, entry.Place.Pane, entry.Panes = tab.ID, 0, panes
		entry.Name, entry.Detail = fmt.Sprintf("%d %s", i+1, m.Label(tab)), entry.Name
		if len(panes) == 1 {
			entries = append(entries, entry)
			continue
		}
		entry.Detail, entry.Dir, entry.Work, entry.Agent = fmt.Sprintf("%d panes", len(panes)), "", Work{}, nil
		entries = append(entries, entry)
		for _, pane := range panes {
			entries = append(entries, m.paneEntry(entry, pane))
		}
	}
	return entries
}

func (m *Machine) paneEntry(parent Entry, pane uint64) Entry {
	entry := Entry{
		Place: parent.Place, Depth: parent.Depth + 1, Name: fmt.Sprintf("%%%d %s", pane, m.PaneName(pane)),
		Dir: m.Panes[pane].Cwd, Work: m.WorkOf(pane), Panes: []uint64{pane},
	}
	if entry.Place.Tab, entry.Place.Pane = "", pane; parent.Name != "" {
		entry.Within = append(slices.Clip(parent.Within), parent.Name)
	}
	if agent, found := m.AgentIn(pane); found {
		entry.Agent = &agent
	}
	return entry
}

// PaneName is the pane's own name, if it has one, and then its agent or its program.
func (m *Machine) PaneName(pane uint64) string {
	agent, _ := m.AgentIn(pane)
	return strings.TrimSpace(Text(m.Panes[pane].Name) + " " + cmp.Or(agent.Name, m.Panes[pane].Title))
}

// Find keeps the entries that each word of the query matches, the best first. A word matches if its
// letters come in order in a name, a branch, a directory or a task. Case does not matter.
func Find(entries []Entry, query string) []Entry {
	words := strings.Fields(strings.ToLower(query))
	if len(words) == 0 {
		return entries
	}
	type scored struct{ at, score int }
	var kept []scored
	for at, e := range entries {
		fields := append([]string{e.Name, e.Detail, Text(e.Work.Branch), Text(e.Work.Task), e.Dir}, e.Within...)
		total, all := 0, true
		for i := 0; i < len(words) && all; i++ {
			var score int
			score, all = bestMatch(words[i], fields)
			total += score
		}
		if all {
			kept = append(kept, scored{at, total})
		}
	}
	slices.SortStableFunc(kept, func(a, b scored) int { return b.score - a.score })
	found := make([]Entry, len(kept))
	for i, k := range kept {
		found[i] = entries[k.at]
	}
	return found
}

// bestMatch puts a word that is there as it was typed above any that is scattered, and then prefers the
// earlier fields.
func bestMatch(word string, fields []string) (best int, matched bool) {
	const whole, verbatim, perField, mostFuzzy = 4000, 2000, 100, 99
	for _, match := range fuzzy.FindNoSort(word, fields) {
		score := max(0, min(match.Score, mostFuzzy)) + perField*max(0, 9-match.Index)
		if text := strings.ToLower(match.Str); slices.Contains(strings.Fields(text), word) {
			score += whole
		} else if strings.Contains(text, word) {
			score += verbatim
		}
		best, matched = max(best, score), true
	}
	return best, matched
}
