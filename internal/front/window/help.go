package window

import (
	"image"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"

	"tty7/internal/host/bindings"
)

const (
	// Two columns and the frame fit in 80.
	helpColumnCols = 37
	helpKeyCols    = 10
)

// helpColumns lists the keys that are bound.
func (w *window) helpColumns() (columns [2][]phrase) {
	column := &columns[0]
	arrows := strings.NewReplacer("left", "←", "right", "→", "up", "↑", "down", "↓")
	line := func(keys, does string) {
		padding := strings.Repeat(" ", max(1, helpKeyCols-say(keys, plain).width()))
		*column = append(*column, say(keys+padding, keycap).and(does, plain))
	}
	item := func(does string, actions ...bindings.Action) {
		var keys []string
		modifiers := ""
		for _, action := range actions {
			key := w.bindings.Key(action)
			if !strings.Contains(key, "page") {
				key = arrows.Replace(key)
			}
			if key != "" {
				keys = append(keys, strings.TrimPrefix(key, modifiers))
				modifiers = key[:strings.LastIndexByte(key[:len(key)-1], '-')+1]
			}
		}
		if len(keys) > 0 {
			line(strings.Join(keys, either(len(keys) > 2 && say(keys[1], plain).width() < len(keys[1]), "", " ")), does)
		}
	}
	heading := func(name string) {
		if len(*column) > 0 {
			*column = append(*column, nil)
		}
		*column = append(*column, say(name, strong))
	}

	heading("Tabs")
	item("new tab", bindings.NewTab)
	item("next, previous, last used", bindings.NextTab, bindings.PreviousTab, bindings.LastTab)
	line("1…9 0", "go to that tab")
	item("rename", bindings.RenameTab)
	item("move left, right", bindings.MoveTabLeft, bindings.MoveTabRight)
	item("close", bindings.CloseTab)
	heading("Panes")
	item("split right, down", bindings.SplitRight, bindings.SplitDown)
	item("go that way", bindings.FocusLeft, bindings.FocusDown, bindings.FocusUp, bindings.FocusRight)
	item("next, last used", bindings.NextPane, bindings.LastPane)
	item("resize", bindings.ResizeLeft, bindings.ResizeDown, bindings.ResizeUp, bindings.ResizeRight)
	item("zoom", bindings.Zoom)
	item("close", bindings.ClosePane)
	item("scroll back, search", bindings.Scrollback, bindings.Search)
	item("paste what was copied", bindings.Paste)

	column = &columns[1]
	heading("Workspaces and agents")
	item("choose from the sidebar", bindings.Choose)
	item("agent that waited longest", bindings.WaitingAgent)
	item("previous, next workspace", bindings.PreviousWorkspace, bindings.NextWorkspace)
	item("new workspace", bindings.NewWorkspace)
	item("rename", bindings.RenameWorkspace)
	item("take back from a window", bindings.TakeOver)
	heading("Window")
	item("show or hide the sidebar", bindings.Sidebar)
	item("redraw", bindings.Redraw)
	item("detach; panes keep running", bindings.Detach)
	line(w.prefix, "type "+w.prefix+" itself")
	return columns
}

func (w *window) drawHelp() {
	const frameCols, frameRows = 6, 2
	if w.mode != helping {
		return
	}
	room, both := w.middle(), w.helpColumns()
	columns := both[:]
	if room.Dx() < 2*helpColumnCols+frameCols {
		columns = [][]phrase{append(append(both[0], nil), both[1]...)}
	}
	lines := max(len(columns[0]), len(columns[len(columns)-1]))
	size := image.Pt(min(room.Dx(), len(columns)*helpColumnCols+frameCols), min(room.Dy(), lines+frameRows))
	if size.X <= frameCols || size.Y <= frameRows {
		return
	}
	box := image.Rectangle{Max: size}.Add(room.Min).Add(room.Size().Sub(size).Div(2))
	w.terminal.fill(box, " ", plain)
	frame := uv.RoundedBorder().Style(accent)
	frame.Draw(uv.ScreenBuffer{RenderBuffer: w.terminal.canvas}, box)
	w.terminal.write(row(box, box.Min.Y).Add(image.Pt(2, 0)).Intersect(box), say(" Press "+w.prefix+", then ", keycap))
	inside := image.Rect(box.Min.X+frameCols/2, box.Min.Y+1, box.Max.X-frameCols/2, box.Max.Y-1)
	w.helpTop = max(0, min(w.helpTop, lines-inside.Dy()))
	for _, column := range columns {
		for y, text := range column {
			w.terminal.write(row(inside, inside.Min.Y+y-w.helpTop), text)
		}
		inside.Min.X += helpColumnCols
	}
}

func (w *window) pressInHelp(key string) {
	w.frames.stale = true
	switch key {
	case "up", "k":
		w.helpTop--
	case "down", "j":
		w.helpTop++
	case w.prefix:
		w.setMode(prefixed)
	default:
		w.setMode(typing)
	}
}
