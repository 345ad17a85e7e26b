package render

import (
	"image"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"tty7/cli/window/model"
	"tty7/internal/config"
)

const (
	// Two columns and the frame fit in 80.
	helpColumnCols = 37
	helpKeyCols    = 10
)

// helpColumns lists the keys that are bound.
func (r *Renderer) helpColumns() (columns [2][]phrase) {
	column := &columns[0]
	arrows := strings.NewReplacer("left", "←", "right", "→", "up", "↑", "down", "↓")
	line := func(keys, does string) {
		padding := strings.Repeat(" ", max(1, helpKeyCols-say(keys, plain).width()))
		*column = append(*column, say(keys+padding, keycap).and(does, plain))
	}
	item := func(does string, actions ...config.Action) {
		var keys []string
		modifiers := ""
		for _, action := range actions {
			key := r.Bindings.Key(action)
			if !strings.Contains(key, "page") {
				key = arrows.Replace(key)
			}
			if key != "" {
				keys = append(keys, strings.TrimPrefix(key, modifiers))
				modifiers = key[:strings.LastIndexByte(key[:len(key)-1], '-')+1]
			}
		}
		if len(keys) > 0 {
			line(strings.Join(keys, either(len(keys) > 3 && say(keys[1], plain).width() == 1, "", " ")), does)
		}
	}
	heading := func(name string) {
		if len(*column) > 0 {
			*column = append(*column, nil)
		}
		*column = append(*column, say(name, strong))
	}

	heading("Tabs")
	item("new tab", config.NewTab)
	item("next, previous, last used", config.NextTab, config.PreviousTab, config.LastTab)
	line("1…9 0", "go to that tab")
	item("ask which", config.SelectTab)
	item("rename", config.RenameTab)
	item("move left, right, anywhere", config.MoveTabLeft, config.MoveTabRight, config.MoveTab)
	item("close", config.CloseTab)
	heading("Panes")
	item("split right, down", config.SplitRight, config.SplitDown)
	item("go that way", config.FocusLeft, config.FocusDown, config.FocusUp, config.FocusRight)
	item("next, last used, by number", config.NextPane, config.LastPane, config.NumberPanes)
	item("resize", config.ResizeLeft, config.ResizeDown, config.ResizeUp, config.ResizeRight)
	item("zoom", config.Zoom)
	item("swap back, forward; rotate", config.SwapPrevious, config.SwapNext, config.Rotate)
	item("move to a new tab", config.BreakPane)
	item("next layout", config.NextLayout)
	item("layouts", config.EvenHorizontal, config.EvenVertical, config.MainHorizontal, config.MainVertical, config.Tiled)
	item("close", config.ClosePane)

	column = &columns[1]
	heading("Workspaces and agents")
	item("inbox; review; new task", config.Inbox, config.Review, config.NewTask)
	item("find anything", config.Find, config.Tree, config.Choose)
	item("next waiting or unread", config.WaitingAgent)
	item("local address of its port", config.Ports)
	item("resume an agent", config.Resume)
	item("previous, next, last used", config.PreviousWorkspace, config.NextWorkspace, config.LastWorkspace)
	item("new workspace", config.NewWorkspace)
	item("rename", config.RenameWorkspace)
	item("take back from a window", config.TakeOver)
	heading("Window")
	item("run a verb", config.Command)
	item("scroll; search; all panes", config.Scrollback, config.Search, config.Grep)
	item("paste what was copied", config.Paste)
	item("show or hide the sidebar", config.Sidebar)
	item("redraw", config.Redraw)
	item("detach; panes keep running", config.Detach)
	line(r.Prefix, "type "+r.Prefix+" itself")
	for _, key := range r.Bindings.Verbs() {
		verb, _ := r.Bindings.Action(key)
		line(key, string(verb))
	}
	return columns
}

// The room that a box's frame and margins take.
const frameCols, frameRows = 6, 2

// drawBox clears a framed box in the middle, with as much of this size inside as fits, and returns that.
func (r *Renderer) drawBox(size image.Point, title string) (inside image.Rectangle) {
	room := r.Middle()
	size = image.Pt(min(room.Dx(), size.X+frameCols), min(room.Dy(), size.Y+frameRows))
	if size.X <= frameCols || size.Y <= frameRows {
		return image.Rectangle{}
	}
	box := image.Rectangle{Max: size}.Add(room.Min).Add(room.Size().Sub(size).Div(2))
	r.fill(box, " ", plain)
	r.addButton(box, func() {})
	frame := uv.RoundedBorder().Style(accent)
	frame.Draw(uv.ScreenBuffer{RenderBuffer: r.Canvas}, box)
	r.write(image.Rect(box.Min.X+2, box.Min.Y, box.Max.X-2, box.Min.Y+1), say(" "+title+" ", keycap))
	return image.Rect(box.Min.X+frameCols/2, box.Min.Y+1, box.Max.X-frameCols/2, box.Max.Y-1)
}

func (r *Renderer) drawPage() {
	if r.Page.Found != nil {
		r.drawFound(r.Page.Found)
		return
	}
	room := max(1, r.Size.X-frameCols)
	title, width, columns := r.Page.Title, len(r.Page.Title)+2, make([][]phrase, 1)
	var text []string
	for _, line := range r.Page.Lines {
		line = model.Printable(strings.ReplaceAll(strings.TrimRight(line, "\r"), "\t", "    "))
		text, width = append(text, line), max(width, ansi.StringWidth(line))
	}
	if len(text) == 1 {
		// One line is a sentence. More may be a table, which wrapping would spoil.
		text, width = strings.Split(ansi.Wrap(text[0], room, ""), "\n"), min(width, room)
	}
	r.Page.Left = max(0, min(r.Page.Left, width-room))
	for _, line := range text {
		columns[0] = append(columns[0], say(ansi.TruncateLeft(line, r.Page.Left, ""), plain))
	}
	if r.Page.Help {
		both := r.helpColumns()
		if title, width, columns = "Press "+r.Prefix+", then", helpColumnCols, both[:]; room < 2*width {
			columns = [][]phrase{append(append(both[0], nil), both[1]...)}
		}
	}
	lines := max(len(columns[0]), len(columns[len(columns)-1]))
	inside := r.drawBox(image.Pt(len(columns)*width, lines), title)
	r.Page.Top = max(0, min(r.Page.Top, lines-inside.Dy()))
	for _, column := range columns {
		for y, text := range column {
			r.write(row(inside, inside.Min.Y+y-r.Page.Top), text)
		}
		inside.Min.X += width
	}
}
