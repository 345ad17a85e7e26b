package model

import (
	"fmt"
	"image/color"
	"strings"
	"unicode/utf8"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"tty7/messages"
	"tty7/vtgrid"
)

// outerColors is what the window knows of the colours of the terminal that it runs in.
type outerColors struct {
	// heard gathers the answers, which become the theme once the last has come.
	heard, theme messages.Theme
	// told has the panes that know the theme.
	told map[Place]bool
}

// AskColors asks the outer terminal for its colours. Every terminal answers the last query, which
// so marks the end of the answers.
func (m *Model) AskColors() {
	if m.ReadOnly {
		return
	}
	queries := ansi.RequestForegroundColor + ansi.RequestBackgroundColor
	if v := m.Focus(); v == nil || v.Screen == nil || v.Screen.CursorColor() == 0 {
		queries += ansi.RequestCursorColor // which would otherwise be the program's own
	}
	for index := range m.colors.heard.Palette {
		queries += fmt.Sprintf("\x1b]4;%d;?\a", index)
	}
	m.emit(Emit(queries + ansi.RequestPrimaryDeviceAttributes))
}

// hearColor takes any event, and acts on those that are about colours.
func (m *Model) hearColor(event uv.Event) {
	switch heard := &m.colors.heard; event := event.(type) {
	case uv.ForegroundColorEvent:
		heard.Foreground = themeColor(event.Color)
	case uv.BackgroundColorEvent:
		heard.Background = themeColor(event.Color)
	case uv.CursorColorEvent:
		heard.Cursor = themeColor(event.Color)
	case uv.UnknownOscEvent:
		var index uint
		var spec string
		if _, err := fmt.Sscanf(string(event), "\x1b]4;%d;%s", &index, &spec); err == nil && index < uint(len(heard.Palette)) {
			heard.Palette[index] = themeColor(ansi.XParseColor(strings.TrimRight(spec, "\a\x1b\\")))
		}
	case uv.PrimaryDeviceAttributesEvent:
		if *heard != m.colors.theme {
			m.colors.theme, m.colors.told = *heard, nil
			m.tellColors()
		}
	// A terminal that does not report a change of theme was probably left while it was made.
	case uv.DarkColorSchemeEvent, uv.LightColorSchemeEvent, uv.FocusEvent:
		m.AskColors()
	}
}

func themeColor(c color.Color) uint32 {
	if c == nil {
		return 0
	}
	r, g, b, _ := c.RGBA()
	return uint32(vtgrid.RGB(uint8(r>>8), uint8(g>>8), uint8(b>>8)))
}

// Background is the outer terminal's, or 0 if that has not said.
func (m *Model) Background() vtgrid.Color { return vtgrid.Color(m.colors.theme.Background) }

// inUse reports that the person at this window is the one whom the panes on show serve.
func (m *Model) inUse() bool { return !m.Watching() && (m.Hold.Others == 0 || m.Hold.leading) }

// tellColors gives the theme to the workspace's panes, also those in other tabs.
func (m *Model) tellColors() {
	if !m.inUse() || m.Offline() {
		m.colors.told = nil // Another window may give them its own meanwhile.
		return
	}
	if m.colors.theme == (messages.Theme{}) {
		return
	}
	if m.colors.told == nil {
		m.colors.told = map[Place]bool{}
	}
	panes := []uint64{m.Alone}
	for _, tab := range m.Tree.Tabs {
		panes = append(panes, tab.Root.Panes()...)
	}
	tell := TellTheme{Theme: m.colors.theme}
	for _, pane := range panes {
		if place := (Place{Machine: m.Server.Name, Pane: pane}); m.Server.Panes[pane].Live && !m.colors.told[place] {
			m.colors.told[place], tell.Panes = true, append(tell.Panes, pane)
		}
	}
	if tell.Panes != nil {
		m.emit(tell)
	}
}

// TellTheme is an Effect that is carried out in order, and not answered.
type TellTheme struct {
	Panes []uint64
	Theme messages.Theme
}

// copied passes on what a pane's program has put on the clipboard. Only the pane in focus may, or
// one that is merely in sight could change what the person pastes next.
func (m *Model) copied(v *View, osc []byte) {
	switch text, primary, isCopy := vtgrid.ParseCopy(osc); {
	case !isCopy || !m.Config.Clipboard || !m.inUse() || v != m.Focus():
	case primary:
		m.emit(Emit(ansi.SetPrimaryClipboard(string(text))))
	default:
		m.clipboard = string(text)
		m.emit(Emit(ansi.SetSystemClipboard(m.clipboard)))
		m.Tell("a program copied %d characters", utf8.RuneCount(text))
	}
}
