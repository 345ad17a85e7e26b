package render

import (
	"cmp"
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"
	"time"

	"tty7/cli/mirror"
	"tty7/cli/window/model"
	"tty7/client"
	"tty7/messages"
	"tty7/vtgrid"
)

const (
	// From besideCols on, a second column has room beside the first.
	besideCols = 110
	// leastPreviewRows is worth showing under the list in a narrow terminal.
	leastPreviewRows = 6
	inboxIndent      = "   "
)

func (r *Renderer) drawInbox() {
	list, items := r.Middle(), r.InboxItems()
	if len(items) == 0 {
		r.writeCentred(list, say("No agent is running. ", quiet).and("N", keycap).and(" starts one on a new task.", quiet))
		return
	}
	var preview image.Rectangle
	if list.Dx() >= besideCols {
		preview, list.Max.X = list, list.Min.X+min(list.Dx()*9/20, 80)
		preview.Min.X = list.Max.X + 1
		r.drawDivider(list)
	}
	var rows []listRow
	for i, item := range items {
		if i == 0 || item.In != items[i-1].In {
			rows = append(rows, either(i > 0, []listRow{{}}, nil)...)
			rows = append(rows, heading(strings.ToLower(item.In.String())))
		}
		rows = append(rows, r.inboxRows(item.Agent, list.Dx()-len(inboxIndent)-1)...)
	}
	if spare := list.Dy() - len(rows) - 1; preview.Empty() && spare >= leastPreviewRows {
		preview, list.Max.Y = list, list.Max.Y-spare
		preview.Min.Y = list.Max.Y
	}
	if r.drawList(list, rows, &r.Inbox.Top, model.Place{Machine: r.Inbox.Chosen.Machine, Pane: r.Inbox.Chosen.Pane}) {
		r.writeRight(row(list, list.Max.Y-1), say(" space for more ", urgent))
	}
	r.Inbox.PreviewShown = r.drawPreview(preview)
}

// drawDivider draws the line to the right of a column.
func (r *Renderer) drawDivider(column image.Rectangle) {
	line := image.Rect(column.Max.X, column.Min.Y, column.Max.X+1, column.Max.Y)
	r.fill(line, "│", quiet)
	r.fill(row(line, line.Min.Y), "┬", quiet)
}

func (r *Renderer) inboxRows(agent mirror.Agent, width int) (rows []listRow) {
	machine, mark := r.Mirror.Machine(agent.Machine), agentMark(agent)
	title, work, chosen := machine.Title(agent.Pane), machine.WorkOf(agent.Pane), agent.Address() == r.Inbox.Chosen
	place, choose := model.Place{Machine: agent.Machine, Pane: agent.Pane}, func() { r.ChooseAgent(agent.Address()) }
	add := func(text phrase, clicked func()) {
		for _, line := range text.wrap(width, true) {
			rows = append(rows, listRow{place: place, left: append(say(inboxIndent, plain), line...), clicked: clicked})
		}
	}
	addOne := func(text phrase) {
		rows = append(rows, listRow{place: place, left: append(say(inboxIndent, plain), text...), right: say(" ", plain), clicked: choose})
	}
	name := say(" "+mark.text+" ", mark.style).and(title, either(agent.Section() <= mirror.UnreadSection, strong, plain))
	rows = append(rows, listRow{
		place: place, clicked: either(chosen, nil, choose),
		left:  append(name.and(" "+agent.Name+" "+r.Address(agent.Machine, agent.Pane), quiet), branchText(work, title)...),
		right: workText(work).and(fmt.Sprintf(" %3s ", age(r.Now.Sub(time.UnixMilli(agent.Since)))), quiet),
	})
	switch about := cmp.Or(agent.Message, strings.Join(strings.Fields(mirror.Text(work.Task)), " ")); {
	case agent.Offline != "":
		add(say("offline: "+agent.Offline, quiet), choose)
	case agent.Question != nil:
		for line := range strings.SplitSeq(strings.TrimRight(agent.Question.Text, "\n"), "\n") {
			add(say(expandTabs(mirror.Visible(line), 0), plain), choose)
		}
		live := chosen && r.Inbox.Armed && !r.Answering(agent)
		for _, option := range agent.Question.Options {
			answer := func() { r.Answer(agent, client.AnswerOptions{Choice: strconv.Itoa(option.N)}) }
			add(say(fmt.Sprintf("%d ", option.N), either(live, keycap, quiet)).and(mirror.Visible(option.Label), either(live, plain, quiet)), either(chosen, answer, choose))
		}
		if r.Answering(agent) {
			addOne(say("answering…", warning))
		}
	case agent.Section() == mirror.OtherSection || agent.Outcome != "":
		addOne(say(agent.State(), mark.style).and(" "+about, quiet))
	case about != "":
		addOne(say(about, quiet))
	}
	for _, message := range agent.Messages {
		text := strings.Join(strings.Fields(message.Text), " ")
		addOne(say(string(message.Status)+": ", either(message.Status == messages.MessageFailed, bad, accent)).and(text, quiet))
	}
	return rows
}

func age(since time.Duration) string {
	switch {
	case since < time.Minute:
		return "now"
	case since < time.Hour:
		return fmt.Sprintf("%dm", since/time.Minute)
	case since < 48*time.Hour:
		return fmt.Sprintf("%dh", since/time.Hour)
	}
	return fmt.Sprintf("%dd", since/(24*time.Hour))
}

// drawPreview shows the end of what is on the chosen agent's screen, whose size stays as it is.
func (r *Renderer) drawPreview(area image.Rectangle) (shown bool) {
	v := r.Preview()
	if area.Empty() || v == nil {
		return false
	}
	machine := r.Mirror.Machine(v.Machine)
	title := say("─ ", quiet).and(r.Address(v.Machine, v.Pane)+" "+machine.PaneName(v.Pane)+" ", strong)
	r.fill(row(area, area.Min.Y), "─", quiet)
	r.write(row(area, area.Min.Y), title.and(r.ShortPath(v.Machine, machine.Panes[v.Pane].Cwd)+" ", quiet))
	if area.Min = area.Min.Add(image.Pt(1, 1)); v.Screen == nil || area.Empty() {
		r.writeCentred(area, say(v.Problem, quiet))
		return false
	}
	var rows [][]vtgrid.Cell
	for y := range v.ScreenSize().Y {
		rows = append(rows, foldRow(v.Screen.AppendRow(nil, y), area.Dx())...)
	}
	for len(rows) > 0 && len(rows[len(rows)-1]) == 0 {
		rows = rows[:len(rows)-1]
	}
	for y, cells := range rows[max(0, len(rows)-area.Dy()):] {
		r.writeCells(row(area, area.Min.Y+y), v.Screen, cells, 0)
	}
	return true
}

// foldRow breaks the text of a row that is too wide, after a space if it can. What is left of a rule or a frame is dropped.
func foldRow(cells []vtgrid.Cell, width int) (rows [][]vtgrid.Cell) {
	isSpace := func(cell vtgrid.Cell) bool { return cell.Text == " " }
	isText := func(cell vtgrid.Cell) bool { return cell.Text > " " && (cell.Text < "\u2500" || cell.Text >= "\u25a0") }
	for len(cells) > 0 && isSpace(cells[len(cells)-1]) {
		cells = cells[:len(cells)-1]
	}
	for len(cells) > width && slices.ContainsFunc(cells[width-1:], isText) && width > 2 {
		cut := width
		for cut > width/2 && !isSpace(cells[cut-1]) {
			cut--
		}
		if cut == width/2 {
			cut = width - either(cells[width].Width == 0, 1, 0)
		}
		rows, cells = append(rows, cells[:cut]), cells[cut:]
	}
	return append(rows, cells)
}

func (r *Renderer) inboxHints() (all []hint) {
	agent, exists := r.ChosenAgent()
	acts := !r.Watching() && agent.Offline == ""
	add := func(useful bool, key, does string) { all = append(all, either(useful, []hint{{key, does}}, nil)...) }
	answers := acts && agent.Question != nil && r.Inbox.Armed && !r.Answering(agent)
	add(answers, "y", "yes")
	add(answers, "n", "no")
	add(answers && len(agent.Question.Options) > 0, "1…9", "option")
	add(exists, "enter", "go there")
	add(exists && acts, "m", "message")
	add(exists, "d", "review")
	add(acts && len(agent.Messages) > 0, "x", "take message back")
	add(!r.Watching(), "N", "new task")
	add(acts && r.Mirror.Machine(agent.Machine).WorkOf(agent.Pane).Managed, "M", "merge")
	add(answers, "t", "type an answer")
	return append(all, hint{"q", "close"})
}
