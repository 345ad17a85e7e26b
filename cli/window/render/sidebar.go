package render

import (
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"

	"tty7/cli/mirror"
	"tty7/cli/window/model"
	"tty7/messages"
)

// A listRow is a row of the sidebar or of the tree. A heading, or a gap, leads nowhere.
type listRow struct {
	place       model.Place
	left, right phrase
}

func agentMark(agent mirror.Agent) piece {
	switch {
	case agent.Waiting():
		return piece{"◆", warning}
	case agent.Status == messages.StateWorking:
		return piece{"●", accent}
	case agent.Outcome != "":
		return piece{"✗", bad}
	case agent.Status == messages.StateDone:
		return piece{"✓", good}
	}
	return piece{"○", quiet}
}

func (r *Renderer) agentRows() (rows []listRow) {
	for _, agent := range r.Mirror.Agents {
		machine, mark, place := r.Mirror.Machine(agent.Machine), agentMark(agent), model.Place{Machine: agent.Machine, Pane: agent.Pane}
		name := say(" "+mark.text+" ", mark.style).and(agent.Name, either(machine == r.Server && agent.Pane == r.Focused, keycap, plain))
		if workspace := machine.WorkspaceOf(agent.Pane); workspace != "" {
			name = name.and(" "+machine.WorkspaceName(workspace), quiet)
		}
		status := say("   "+agent.State(), mark.style)
		if machine.Problem != nil {
			status = say("   unreachable", quiet)
		} else if agent.Message != "" {
			status = status.and(" "+agent.Message, quiet)
		}
		rows = append(rows, listRow{place, name, say(" "+r.Address(agent.Machine, agent.Pane)+" ", quiet)}, listRow{place, status, say(" ", plain)})
	}
	return rows
}

func (r *Renderer) workspaceRows() (rows []listRow) {
	for _, machine := range r.Mirror.Machines() {
		for _, workspace := range machine.Workspaces {
			current := machine == r.Server && workspace.ID == r.Tree.ID
			state := strconv.Itoa(workspace.Tabs) + either(workspace.Tabs == 1, " tab", " tabs")
			if machine.Problem != nil {
				state = "offline"
			} else if workspace.Attached != nil && !current {
				state = "attached"
			}
			name := pointer(current, r.Qualifier(machine.Name)+mirror.NameOf(workspace))
			rows = append(rows, listRow{model.Place{Machine: machine.Name, Workspace: workspace.ID}, name, say(" "+state+" ", quiet)})
		}
	}
	return rows
}

func (r *Renderer) runRows() (rows []listRow) {
	for _, run := range r.Server.Runs() {
		if _, listed := r.Server.AgentIn(run.Pane); !listed {
			name := pointer(run.Pane == r.Alone, r.PaneName(run.Pane)).and(either(run.Orphan, " orphan", ""), quiet)
			rows = append(rows, listRow{model.Place{Machine: r.Server.Name, Pane: run.Pane}, name, say(fmt.Sprintf(" %%%d ", run.Pane), quiet)})
		}
	}
	return rows
}

func pointer(current bool, name string) phrase {
	return say(either(current, " ▸ ", "   ")+name, either(current, keycap, plain))
}

func (r *Renderer) drawSidebar() {
	area := r.SidebarArea()
	if area.Empty() {
		return
	}
	var rows []listRow
	section := func(name string, entries []listRow) {
		if len(entries) > 0 && len(rows) > 0 {
			rows = append(rows, listRow{})
		}
		if len(entries) > 0 {
			rows = append(append(rows, listRow{left: say("─ ", quiet).and(name+" ", strong)}), entries...)
		}
	}
	section("agents", r.agentRows())
	section("workspaces", r.workspaceRows())
	section("runs", r.runRows())
	r.fill(area, " ", plain)
	area.Max.X--
	r.drawList(area, rows, &r.Sidebar.Top, either(r.Mode == model.InSidebar, r.Sidebar.Chosen, model.Place{}))
}

// drawList scrolls so that the chosen row is in sight, with one on either side.
func (r *Renderer) drawList(area image.Rectangle, rows []listRow, top *int, chosen model.Place) {
	if at := slices.IndexFunc(rows, func(entry listRow) bool { return entry.place == chosen }); at >= 0 && !chosen.Nowhere() {
		*top = max(min(*top, at-1), at+min(2, area.Dy())-area.Dy())
	}
	*top = max(0, min(*top, len(rows)-area.Dy()))
	for i, entry := range rows[*top:min(len(rows), *top+area.Dy())] {
		line := row(area, area.Min.Y+i)
		if entry.place.Nowhere() && entry.left != nil {
			r.fill(line, "─", quiet)
		}
		if r.write(r.writeRight(line, entry.right), entry.left); entry.place.Nowhere() {
			continue
		}
		r.addButton(line, func() { r.Go(entry.place) })
		if entry.place == chosen {
			r.restyle(line, selected)
		}
	}
}

// treeCols is room for a tab's name and its pane's directory.
const treeCols = 96

func (r *Renderer) drawTree() {
	var rows []listRow
	for _, entry := range r.TreeRows() {
		current := entry.Place.Machine == r.Server.Name && entry.Place.Tab == r.Tab && entry.Depth == 1
		style := either(entry.Depth == 0, strong, either(current, keycap, plain))
		left := append(say(strings.Repeat("  ", entry.Depth)+entry.Name+" ", style), markText(entry.Mark)...).and(" "+entry.Detail, quiet)
		var right phrase
		if entry.Agent != nil {
			right = say(" "+agentMark(*entry.Agent).text+" "+entry.Agent.State(), agentMark(*entry.Agent).style)
		}
		rows = append(rows, listRow{entry.Place, left, right})
	}
	inside := r.drawBox(image.Pt(treeCols, r.Size.Y), "Tabs and panes")
	if inside.Empty() {
		return
	}
	r.drawQuestion(r.write(row(inside, inside.Min.Y), say("filter: ", either(r.Chooser.Filtering, keycap, quiet))), &r.Chooser.Filter)
	if inside.Min.Y++; len(rows) == 0 {
		r.writeCentred(inside, say("nothing matches", quiet))
	}
	r.drawList(inside, rows, &r.Chooser.Top, r.Chooser.Chosen)
}
