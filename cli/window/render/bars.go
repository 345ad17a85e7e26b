package render

import (
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/clipperhouse/displaywidth"

	"tty7/cli/mirror"
	"tty7/cli/window/model"
	"tty7/internal/config"
	"tty7/messages"
)

// maxLabel keeps one long name from pushing the other tabs out.
const maxLabel = 22

func label(name string) string {
	return displaywidth.TruncateString(model.Printable(name), maxLabel, "…")
}

func (r *Renderer) drawTabBar() {
	if r.Middle().Min.Y > 0 {
		r.drawTabBarOn(row(r.Canvas.Bounds(), 0))
	}
}

func (r *Renderer) drawTabBarOn(line image.Rectangle) {
	waiting := len(r.Mirror.Waiting())
	if unread := len(r.Mirror.Needing()) - waiting; unread > 0 {
		line = r.buttonRight(line, say(fmt.Sprintf(" %d unread ", unread), fresh), r.OpenInbox)
	}
	if waiting > 0 {
		line = r.buttonRight(line, say(fmt.Sprintf(" %d waiting ", waiting), urgent), r.ShowWaitingAgent)
	}
	if r.ReadOnly {
		line = r.writeRight(line, say(" read-only ", warning))
	} else if r.Hold.Others > 0 {
		line = r.writeRight(line, say(" shared ", accent))
	}
	name := say(" "+label(r.PlaceName()), strong)
	if r.Server.Name != "" {
		name = name.and(" on "+label(mirror.ShortName(r.Server.Name)), quiet)
	}
	line = r.button(line, name.and("  ", plain), func() { r.Pick(false) })
	if r.Inbox != nil || r.Review != nil {
		r.write(line, say(either(r.Review != nil, " review ", " inbox "), selected))
		return
	}
	line.Min.X = min(max(line.Min.X, r.SidebarWidth()), line.Max.X)
	r.drawTabs(line)
}

// drawTabs scrolls the bar as little as shows the current tab, unless the person has scrolled it. An
// arrow at either end counts the tabs beyond it, and has the most urgent of their marks.
func (r *Renderer) drawTabs(line image.Rectangle) {
	tabs, current := r.Tree.Tabs, either(r.Alone == 0, mirror.TabIndex(r.Tree, r.Tab), -1)
	arrow := len(fmt.Sprintf("<%d ! ", len(tabs)))
	// reach is the first tab that does not fit, going either way from one that always does.
	reach := func(from, step, room int) int {
		at := from
		for ; at >= 0 && at < len(tabs); at += step {
			if room -= r.tabText(at, false).width(); room < 0 && at != from {
				break
			}
		}
		return at
	}
	first, end := 0, reach(0, 1, line.Dx())
	if room := line.Dx() - 2*arrow; end < len(tabs) {
		if first = r.FirstTab; current >= 0 && !r.TabsScrolled {
			first = min(current, max(first, reach(current, -1, room)+1))
		}
		first = min(first, reach(len(tabs)-1, -1, room)+1)
		end = reach(first, 1, room)
	}
	r.FirstTab = first
	if end < len(tabs) {
		more := r.tabsMark(tabs[end:]).and(fmt.Sprintf("%d› ", len(tabs)-end), quiet)
		line = r.buttonRight(line, more, func() { r.ScrollTabs(end) })
	}
	if first > 0 {
		more := append(say(fmt.Sprintf("‹%d ", first), quiet), r.tabsMark(tabs[:first])...)
		line = r.button(line, more, func() { r.ScrollTabs(2*first - end) })
	}
	for i := first; i < end; i++ {
		line = r.button(line, r.tabText(i, i == current), func() { r.ShowTab(i) })
	}
}

func (r *Renderer) tabText(at int, current bool) phrase {
	text := say(fmt.Sprintf(" %d ", at+1), quiet).and(label(r.Server.Label(r.Tree.Tabs[at]))+" ", plain)
	text = append(text, r.tabsMark(r.Tree.Tabs[at:at+1])...)
	for i := range either(current, text, nil) {
		text[i].style = selected
	}
	return text
}

// tabsMark is the one thing in these tabs that most needs attention.
func (r *Renderer) tabsMark(tabs []messages.TreeTab) phrase {
	var mark model.Mark
	var panes []uint64
	for _, tab := range tabs {
		mark, panes = max(mark, r.MarkOf(tab.ID, tab.Root.Panes())), append(panes, tab.Root.Panes()...)
	}
	if agent, found := r.Server.AgentIn(panes...); found && (agent.Waiting() || mark == model.Unmarked) {
		return say(agentMark(agent).text+" ", agentMark(agent).style)
	}
	return markText(mark)
}

func markText(mark model.Mark) phrase {
	switch mark {
	case model.Rang:
		return say("! ", warning)
	case model.Failed:
		return say("✗ ", bad)
	case model.Exited:
		return say("† ", bad)
	}
	return nil
}

// button is write for text that can be clicked, and buttonRight is writeRight.
func (r *Renderer) button(line image.Rectangle, text phrase, clicked func()) image.Rectangle {
	rest := r.write(line, text)
	r.addButton(image.Rect(line.Min.X, line.Min.Y, rest.Min.X, line.Max.Y), clicked)
	return rest
}

func (r *Renderer) buttonRight(line image.Rectangle, text phrase, clicked func()) image.Rectangle {
	rest := r.writeRight(line, text)
	r.addButton(image.Rect(rest.Max.X, line.Min.Y, line.Max.X, line.Max.Y), clicked)
	return rest
}

func (r *Renderer) addButton(area image.Rectangle, clicked func()) {
	r.Buttons = append(r.Buttons, model.Button{Area: area, Clicked: clicked})
}

func (r *Renderer) drawHintLine() {
	line := row(r.Canvas.Bounds(), r.Size.Y-1)
	var news phrase
	switch offer := r.Server.Panes[r.Focused].Resume; {
	case r.Mode == model.Asking:
		r.drawAsking(line)
		return
	case r.Offline() && (!r.OnScreen() || r.Notice == ""):
		news = say(" reconnecting ", urgent).and(" typing is kept"+r.KeyFor(config.Detach, "detaches"), plain)
		if messages.CauseOf(r.Server.Problem) == messages.CauseLinkDown {
			news = news.and("  "+r.Server.Problem.Error(), quiet)
		}
	case r.Notice != "":
		r.drawNotice(line)
		return
	case r.Hold.TakenBy != "" && r.Mode == model.Typing && !r.OnScreen():
		news = say(" taken over by "+r.Hold.TakenBy+" ", urgent).and(" watching only"+r.KeyFor(config.TakeOver, "takes it back"), plain)
	case r.Middle().Max.Y == r.Size.Y:
		return
	case r.Tmux != nil && r.Mode == model.Typing && !r.Covered() && (r.Focus() == nil || r.Focus().Copying == nil):
		r.drawTabBarOn(line)
		return
	case offer != nil && r.Mode == model.Typing && !r.Covered() && !r.Watching() && !r.Focus().Ended && r.Focus().Copying == nil:
		news = say(" "+offerName(offer)+" ran here"+r.KeyFor(config.Resume, "resumes its conversation"), warning)
	default:
		news = r.hints(line.Dx())
	}
	r.fill(line, " ", plain)
	r.write(line, news)
}

// drawNotice takes rows from the panes for one that is long, since its end often says what to do.
func (r *Renderer) drawNotice(line image.Rectangle) {
	const mostRows = 4
	rows := say(r.Notice, warning).wrap(line.Dx()-1, true)
	rows = rows[:min(len(rows), mostRows, max(1, r.Size.Y/4))]
	for y, text := range rows {
		at := row(r.Canvas.Bounds(), line.Max.Y-len(rows)+y)
		r.fill(at, " ", plain)
		r.write(at, append(say(" ", plain), text...))
	}
}

// drawQuestion drops the front of an answer that is too long to show up to the caret.
func (r *Renderer) drawQuestion(line image.Rectangle, q *model.Question) {
	before := q.Before[max(0, len(q.Before)-line.Dx()):]
	for len(before) > 0 && say(string(before), plain).width() >= line.Dx() {
		before = before[1:]
	}
	line = r.write(line, say(string(before), plain))
	r.caret = image.Pt(min(line.Min.X, r.Size.X-1), line.Min.Y)
	r.write(line, say(string(q.After), plain))
}

type hint struct{ key, does string }

// hints drops hints from the end until they fit, but keeps the last.
func (r *Renderer) hints(width int) phrase {
	var lead phrase
	var all []hint
	switch v := r.Focus(); {
	case r.Mode == model.Paging && r.Page.Found != nil:
		all = []hint{{"↑↓", "move"}, {"enter", "go there"}, {"q", "close"}}
	case r.Mode == model.Paging:
		all = []hint{{either(r.Page.Help, "↑↓", "↑↓←→"), "scroll"}, {"q", "close"}}
	case r.Mode == model.Numbering:
		all = []hint{{"1…9 0", "go to that pane"}, {"q", "cancel"}}
	case r.Mode == model.Picking:
		all = []hint{{"type to", "find"}, {"↑↓", "move"}, {"enter", "go there"}, {"escape", "cancel"}}
	case r.Mode == model.Typing && r.Form != nil && r.Form.At == model.TextField:
		all = []hint{{"enter", "start"}, {"tab", "next field"}, {"C-j", "new line"}, {"escape", "close"}}
	case r.Mode == model.Typing && r.Form != nil:
		all = []hint{{"↑↓", "choose"}, {"tab", "next field"}, {"escape", "close"}}
	case r.Mode == model.Typing && r.Review != nil:
		all = r.reviewHints()
	case r.Mode == model.Typing && r.Inbox != nil:
		all = r.inboxHints()
	case r.Mode == model.Typing && r.Popup != nil && v.Ended && v.Copying == nil:
		all = []hint{{"any key", "closes it"}}
	case r.Mode == model.Typing && v != nil && v.Copying != nil:
		lead = say(" scrollback ", urgent)
		all = []hint{{"?", "search up"}, {"n", "next"}, {"v", "select"}, {"y", "copy"}, {"/", "search down"}, {"V", "select lines"}, {"e", "editor"}, {"q", "leave"}}
	default:
		lead = say(" "+r.Prefix+" ", either(r.Mode == model.Typing, keycap, selected)).and(either(r.Mode == model.Typing, "then", "    "), quiet)
		all = r.prefixHints()
	}
	for {
		text := lead
		for _, h := range all {
			text = text.and(either(len(text) == 0, " ", "  ")+h.key, keycap).and(" "+h.does, quiet)
		}
		if text.width() <= width || len(all) <= 1 {
			return text
		}
		all = slices.Delete(all, len(all)-2, len(all)-1)
	}
}

func (r *Renderer) prefixHints() (all []hint) {
	add := func(useful bool, action config.Action, does string) {
		if key := r.Bindings.Key(action); useful && key != "" {
			all = append(all, hint{key, does})
		}
	}
	arranges := !r.Watching() && r.Alone == 0
	add(true, config.Detach, "detach")
	add(len(r.Mirror.Agents) > 0, config.Inbox, "inbox")
	add(len(r.Mirror.Waiting()) > 0, config.WaitingAgent, "waiting agent")
	add(arranges, config.NewTab, "new tab")
	add(arranges, config.SplitRight, "split")
	add(arranges, config.SplitDown, "split down")
	add(true, config.Find, "find")
	work := r.Server.WorkOf(r.Focused)
	add(work.Added+work.Removed > 0, config.Review, "review")
	add(work.Path != "" && !r.Watching(), config.NewTask, "new task")
	add(len(work.Ports) > 0, config.Ports, "open port")
	add(true, config.Scrollback, "scrollback")
	add(len(r.Tree.Tabs) > 1, config.NextTab, "next tab")
	add(r.Root().Split != nil, config.Zoom, "zoom")
	add(!r.Watching(), config.ClosePane, "close")
	add(!r.Watching(), config.Command, "command")
	add(true, config.Sidebar, "sidebar")
	add(true, config.Help, "help")
	return all
}

func offerName(offer *messages.ResumeOffer) string { return strings.ToLower(offer.Agent) }
