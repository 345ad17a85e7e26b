package render

import (
	"fmt"
	"image"
	"slices"
	"strings"

	"tty7/cli/mirror"
	"tty7/cli/window/model"
	"tty7/messages"
)

// A listRow is a row of the sidebar, the picker or the inbox. A heading, or a gap, leads nowhere.
type listRow struct {
	place       model.Place
	left, right phrase
	// ruled draws a line through the rest of the row.
	ruled bool
	// clicked takes the place of going there.
	clicked func()
}

func heading(name string) listRow {
	return listRow{left: say("─ ", quiet).and(name+" ", strong), ruled: true}
}

func agentMark(agent mirror.Agent) piece {
	switch {
	case agent.Offline != "":
		return piece{"○", quiet}
	case agent.Waiting():
		return piece{"◆", warning}
	case agent.Status == messages.StateWorking:
		return piece{"●", accent}
	case agent.Outcome != "" || slices.ContainsFunc(agent.Messages, hasFailed):
		return piece{"✗", bad}
	case agent.Unread:
		return piece{"✓", fresh}
	}
	return piece{"○", quiet}
}

func hasFailed(message messages.AgentMessage) bool { return message.Status == messages.MessageFailed }

// stateText says in words what a colour alone would not.
func stateText(agent mirror.Agent) string {
	return agent.State() + either(agent.Section() == mirror.UnreadSection, ", unread", "")
}

// counts is the lines added and removed, if any, with a space before each.
func counts(added, removed int) (text phrase) {
	if added > 0 {
		text = text.and(fmt.Sprintf(" +%d", added), good)
	}
	if removed > 0 {
		text = text.and(fmt.Sprintf(" -%d", removed), bad)
	}
	return text
}

// workText is how a checkout's work stands.
func workText(work mirror.Work) phrase {
	switch {
	case work.Merged && !work.Main:
		return say(" merged", good)
	case len(work.Conflicts) > 0:
		return counts(work.Added, work.Removed).and(" conflicts", warning)
	}
	return counts(work.Added, work.Removed)
}

// branchText has the branch, unless the row's name already says it, and the ports.
func branchText(work mirror.Work, name string) (text phrase) {
	if branch := mirror.Text(work.Branch); branch != "" && branch != name {
		text = text.and(" "+branch, quiet)
	}
	for _, port := range work.Ports {
		text = text.and(fmt.Sprintf(" :%d", port), accent)
	}
	return text
}

func (r *Renderer) agentRows() (rows []listRow) {
	for _, agent := range r.Mirror.Agents {
		machine, mark, place := r.Mirror.Machine(agent.Machine), agentMark(agent), model.Place{Machine: agent.Machine, Pane: agent.Pane}
		name := say(" "+mark.text+" ", mark.style).and(agent.Name, either(machine == r.Server && agent.Pane == r.Focused, keycap, plain))
		status := say("   "+stateText(agent), mark.style)
		if agent.Offline == "" && agent.Message != "" {
			status = status.and(" "+agent.Message, quiet)
		}
		rows = append(rows,
			listRow{place: place, left: name.and(" "+machine.Title(agent.Pane), quiet), right: say(" "+r.Address(agent.Machine, agent.Pane)+" ", quiet)},
			listRow{place: place, left: status, right: say(" ", plain)})
	}
	return rows
}

func (r *Renderer) workspaceRows() (rows []listRow) {
	for _, machine := range r.Mirror.Machines() {
		for _, w := range machine.Rows() {
			indent, name := either(w.Nested, "  ", ""), either(w.Nested, "", r.Qualifier(machine.Name))+w.Name
			if w.ID == "" {
				rows = append(rows, listRow{left: say("   "+name, quiet)})
				continue
			}
			place, current := model.Place{Machine: machine.Name, Workspace: w.ID}, machine == r.Server && w.ID == r.Tree.ID
			state := workText(w.Work)
			switch {
			case machine.Problem != nil:
				state = say(" offline", quiet)
			case w.Resumable:
				state = say(" can resume", warning)
			case w.Stopped:
				state = say(" stopped", quiet)
			case w.Attached && !current:
				state = state.and(" held", quiet)
			}
			rows = append(rows, listRow{place: place, left: append(say(indent, plain), pointer(current, name)...), right: state.and(" ", plain)})
			if more := branchText(w.Work, w.Name); more != nil {
				rows = append(rows, listRow{place: place, left: append(say(indent+"  ", plain), more...), right: say(" ", plain)})
			}
		}
	}
	return rows
}

func (r *Renderer) runRows() (rows []listRow) {
	for _, run := range r.Server.Runs() {
		if _, listed := r.Server.AgentIn(run.Pane); !listed && (r.Popup == nil || r.Popup.Pane != run.Pane) {
			name := pointer(run.Pane == r.Alone, r.Server.PaneName(run.Pane)).and(either(run.Orphan, " orphan", ""), quiet)
			rows = append(rows, listRow{place: model.Place{Machine: r.Server.Name, Pane: run.Pane}, left: name, right: say(fmt.Sprintf(" %%%d ", run.Pane), quiet)})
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
			rows = append(append(rows, heading(name)), entries...)
		}
	}
	section("agents", r.agentRows())
	section("workspaces", r.workspaceRows())
	section("runs", r.runRows())
	area.Max.X--
	r.drawList(area, rows, &r.Sidebar.Top, model.Place{})
}

// drawList scrolls so that the chosen place's rows are in sight, or fill the area, and lights the first.
// It reports whether there are more of them below.
func (r *Renderer) drawList(area image.Rectangle, rows []listRow, top *int, chosen model.Place) (cut bool) {
	first := slices.IndexFunc(rows, func(entry listRow) bool { return entry.place == chosen && !chosen.Nowhere() })
	end := first
	for first >= 0 && end < len(rows) && rows[end].place == chosen {
		end++
	}
	if least := end - area.Dy(); first >= 0 && least < first {
		*top = max(least, min(*top, first-1))
	} else if first >= 0 {
		*top = max(first, min(*top, least))
	}
	*top = max(0, min(*top, len(rows)-area.Dy()))
	for i := *top; i < min(len(rows), *top+area.Dy()); i++ {
		entry, line := rows[i], row(area, area.Min.Y+i-*top)
		if entry.ruled {
			r.fill(line, "─", quiet)
		}
		r.write(r.writeRight(line, entry.right), entry.left)
		if i == first {
			r.restyle(line, selected)
		}
		if entry.clicked != nil {
			r.addButton(line, entry.clicked)
		} else if !entry.place.Nowhere() {
			r.addButton(line, func() { r.Go(entry.place) })
		}
	}
	return end > *top+area.Dy()
}

// pickerCols is room for a tab's name, its branch and its directory.
const pickerCols = 110

func (r *Renderer) drawPicker() {
	var rows []listRow
	searching := strings.TrimSpace(r.Picker.Query.Text()) != ""
	for _, entry := range r.Picked() {
		left := say(strings.Repeat("  ", entry.Depth), plain)
		if searching {
			left = say(strings.Join(append(slices.Clip(entry.Within), ""), " › "), quiet)
		}
		current := entry.Place.Machine == r.Server.Name && entry.Place.Tab == r.Tab && r.Tab != ""
		left = left.and(entry.Name+" ", either(entry.Depth == 0, strong, either(current, keycap, plain)))
		if entry.Place.Machine == r.Server.Name && entry.Place.Tab != "" {
			left = append(left, markText(r.MarkOf(entry.Place.Tab, entry.Panes))...)
		}
		about := []string{entry.Detail, r.ShortPath(entry.Place.Machine, entry.Dir)}
		var right phrase
		if entry.Depth == 0 {
			left, right = append(left, branchText(entry.Work, entry.Name)...), workText(entry.Work)
			about = append(about, mirror.Text(entry.Work.Task))
		}
		if entry.Agent != nil {
			right = say(" "+agentMark(*entry.Agent).text+" "+stateText(*entry.Agent), agentMark(*entry.Agent).style)
		}
		rows = append(rows, listRow{place: entry.Place, left: left.and(" "+strings.Join(strings.Fields(strings.Join(about, " ")), " "), quiet), right: right})
	}
	inside := r.drawBox(image.Pt(pickerCols, r.Size.Y), "Go to")
	if inside.Empty() {
		return
	}
	r.drawQuestion(r.write(row(inside, inside.Min.Y), say("› ", keycap)), &r.Picker.Query)
	if inside.Min.Y++; len(rows) == 0 {
		r.writeCentred(inside, say("nothing matches", quiet))
	}
	r.drawList(inside, rows, &r.Picker.Top, r.Picker.Chosen)
}
