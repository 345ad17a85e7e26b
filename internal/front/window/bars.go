package window

import (
	"fmt"
	"image"
	"slices"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/clipperhouse/displaywidth"

	"tty7/internal/host/bindings"
)

const (
	// noticeTime is enough to read a line. A key clears it sooner.
	noticeTime = 4 * time.Second
	// maxLabel keeps one long name from pushing the other tabs out.
	maxLabel = 22
)

func label(name string) string { return displaywidth.TruncateString(printable(name), maxLabel, "…") }

func (w *window) drawTabBar() {
	if w.middle().Min.Y == 0 {
		return
	}
	t := w.terminal
	line := row(t.canvas.Bounds(), 0)
	if waiting := len(w.world.waiting()); waiting > 0 {
		rest := t.writeRight(line, say(fmt.Sprintf(" %d waiting ", waiting), urgent))
		w.addButton(image.Rect(rest.Max.X, 0, line.Max.X, 1), w.showWaitingAgent)
		line = rest
	}
	if w.ReadOnly {
		line = t.writeRight(line, say(" read-only ", warning))
	}
	name := say(" "+label(w.placeName()), strong)
	if w.client.Machine != "" {
		name = name.and(" on "+label(w.client.Machine), quiet)
	}
	rest := t.write(line, name.and("  ", plain))
	w.addButton(image.Rect(0, 0, rest.Min.X, 1), w.choose)
	rest.Min.X = min(max(rest.Min.X, w.sidebarWidth()), rest.Max.X)
	w.drawTabs(rest)
}

// drawTabs leaves out tabs on the left until the one on show fits.
func (w *window) drawTabs(line image.Rectangle) {
	current := either(w.alone == 0, w.world.tabIndex(w.tab), -1)
	var tabs []phrase
	first, width := 0, 0
	for i, tab := range w.world.tree.Tabs {
		text := say(fmt.Sprintf(" %d ", i+1), either(i == current, selected, quiet)).
			and(label(w.world.labels[tab.ID])+" ", either(i == current, selected, plain))
		if a, found := w.world.agentIn(tab.Root.Panes()...); found {
			text = text.and(a.mark().text+" ", either(i == current, selected, a.mark().style))
		}
		tabs = append(tabs, text)
		for width += text.width(); i <= current && first < i && width > line.Dx()-2; first++ {
			width -= tabs[first].width()
		}
	}
	if first > 0 {
		line = w.terminal.write(line, say("…", quiet))
	}
	for i := first; i < len(tabs) && !line.Empty(); i++ {
		rest := w.terminal.write(line, tabs[i])
		w.addButton(image.Rect(line.Min.X, 0, rest.Min.X, 1), func() { w.showTab(i) })
		line = rest
	}
}

func (w *window) addButton(area image.Rectangle, clicked func()) {
	w.buttons = append(w.buttons, button{area, clicked})
}

// tell shows a notice on the hint line for a while.
func (w *window) tell(format string, args ...any) {
	w.notice, w.frames.stale = fmt.Sprintf(format, args...), true
	w.noticeAlarm.set(w, noticeTime, func() { w.notice, w.frames.stale = "", true })
}

// announce tells of the agents that have started to wait.
func (w *window) announce(before []agent) {
	for _, a := range w.world.waiting() {
		if slices.ContainsFunc(before, func(b agent) bool { return a.pane == b.pane && a.since == b.since }) {
			continue
		}
		news := fmt.Sprintf("%s in %%%d is waiting", a.name, a.pane)
		if w.Config.Notify {
			w.terminal.queue(ansi.Notify(printable("tty7: " + news + either(a.message != "", ": ", "") + a.message)))
			w.frames.bell = true
		}
		if a.pane != w.inFocus {
			w.tell("%s%s", news, w.keyFor(bindings.WaitingAgent, "goes there"))
		}
	}
}

func (w *window) drawHintLine() {
	bounds := w.terminal.canvas.Bounds()
	line := row(bounds, bounds.Max.Y-1)
	var news phrase
	switch {
	case w.mode == asking:
		w.terminal.fill(line, " ", plain)
		w.question.draw(w.terminal, line)
		return
	case w.offline:
		news = say(" reconnecting ", urgent).and(" typing is kept"+w.keyFor(bindings.Detach, "detaches"), plain).and("  "+w.linkProblem, quiet)
	case w.notice != "":
		news = say(" "+w.notice, warning)
	case w.takenBy != "" && w.mode == typing:
		news = say(" taken over by "+w.takenBy+" ", urgent).and(" watching only"+w.keyFor(bindings.TakeOver, "takes it back"), plain)
	case w.middle().Max.Y < bounds.Max.Y:
		news = w.hints(line.Dx())
	default:
		return
	}
	w.terminal.fill(line, " ", plain)
	w.terminal.write(line, news)
}

type hint struct{ key, does string }

// hints drops hints from the end until they fit, but keeps the last.
func (w *window) hints(width int) phrase {
	var lead phrase
	var all []hint
	switch v := w.focus(); {
	case w.mode == helping:
		all = []hint{{"↑↓", "scroll"}, {"q", "close"}}
	case w.mode == choosing:
		all = []hint{{"↑↓", "move"}, {"enter", "go there"}, {"q", "cancel"}}
	case w.mode == typing && v != nil && v.copying != nil:
		lead = say(" scrollback ", urgent)
		all = []hint{{"?", "search up"}, {"n", "next"}, {"v", "select"}, {"y", "copy"}, {"/", "search down"}, {"V", "select lines"}, {"q", "leave"}}
	default:
		lead = say(" "+w.prefix+" ", either(w.mode == typing, keycap, selected)).and(either(w.mode == typing, "then", "    "), quiet)
		all = w.prefixHints()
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

func (w *window) prefixHints() (all []hint) {
	add := func(useful bool, action bindings.Action, does string) {
		if key := w.bindings.Key(action); useful && key != "" {
			all = append(all, hint{key, does})
		}
	}
	arranges := !w.watching() && w.alone == 0
	add(true, bindings.Detach, "detach")
	add(len(w.world.waiting()) > 0, bindings.WaitingAgent, "waiting agent")
	add(arranges, bindings.NewTab, "new tab")
	add(arranges, bindings.SplitRight, "split")
	add(arranges, bindings.SplitDown, "split down")
	add(true, bindings.Choose, "switch")
	add(true, bindings.Scrollback, "scrollback")
	add(len(w.world.tree.Tabs) > 1, bindings.NextTab, "next tab")
	add(w.root().Split != nil, bindings.Zoom, "zoom")
	add(!w.watching(), bindings.ClosePane, "close")
	add(true, bindings.Sidebar, "sidebar")
	add(true, bindings.Help, "help")
	return all
}
