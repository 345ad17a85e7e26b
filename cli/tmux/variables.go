package tmux

import (
	"cmp"
	"os"
	"os/user"
	"slices"
	"strconv"
	"strings"
	"time"

	"tty7/cli/tmux/cells"
	"tty7/cli/tmux/format"
	"tty7/cli/tmux/options"
	"tty7/cli/tmux/syntax"
	"tty7/messages"
)

// A scope is what a format is expanded for. Any part of its target may be missing.
type scope struct {
	r *invocation
	target
	// about is what is being listed, for the *_format variables.
	about level
	extra map[string]string
}

func (r *invocation) scope(t target) scope {
	if t.window == nil && t.session != nil {
		t = t.session.target()
	}
	if t.pane == nil && t.window != nil {
		t.pane = t.window.active()
	}
	return scope{r: r, target: t, about: aPane}
}

func (r *invocation) expand(text string, t target) string {
	if !strings.Contains(text, "#") {
		return text
	}
	return format.Expand(text, r.scope(t))
}

// Lookup implements format.Scope.
func (s scope) Lookup(name string) (string, bool) {
	if value, found := s.extra[name]; found {
		return value, true
	}
	// No option has an underscore in its name, and most variables do.
	if !strings.Contains(name, "_") || strings.HasPrefix(name, "@") {
		if ref, err := options.Find(name); err == nil && strings.HasPrefix(name, ref.Name) {
			items, found := ref.In(s.r.levels(s.target)...)
			return ref.InFormat(items), found
		}
	}
	value, found := s.serverVariable(name)
	if !found && s.session != nil {
		value, found = s.sessionVariable(name)
	}
	if !found && s.window != nil {
		value, found = s.windowVariable(name)
	}
	if !found && s.pane != nil {
		value, found = s.paneVariable(name)
	}
	if !found && s.pane != nil {
		value, found = s.screenVariable(name)
	}
	if !found && !strings.ContainsAny(name, "#{") {
		value, found = s.r.getenv(s.session, name)
	}
	return value, found
}

// Each implements format.Scope.
func (s scope) Each(kind byte) (items []format.Item) {
	add := func(t target, about level, name string, current bool) {
		items = append(items, format.Item{Scope: scope{r: s.r, target: t, about: about}, Name: name, Current: current})
	}
	switch {
	case kind == 'S':
		for _, each := range slices.SortedFunc(slices.Values(s.r.sessions), func(a, b *session) int { return a.ID - b.ID }) {
			add(each.target(), aSession, each.name, each == s.session)
		}
	case kind == 'W' && s.session != nil:
		for _, w := range s.session.windows {
			add(w.target(), aWindow, s.r.nameOf(w), w == s.session.current())
		}
	case kind == 'P' && s.window != nil:
		for _, p := range slices.SortedFunc(slices.Values(s.window.panes), func(a, b *pane) int { return cmp.Compare(a.Pane, b.Pane) }) {
			add(p.target(), aPane, "", p.Pane == s.window.Active)
		}
	case kind == 'L':
		for _, client := range s.r.clients() {
			items = append(items, format.Item{Scope: client, Name: client.extra["client_name"]})
		}
	}
	return items
}

// Lines implements format.Scope.
func (s scope) Lines() (lines []string) {
	if s.pane != nil {
		for _, row := range s.r.screenOf(s.pane).Screen {
			lines = append(lines, strings.TrimRight(row.Text, " "))
		}
	}
	return lines
}

func count(n int) (string, bool)     { return strconv.Itoa(n), true }
func truth(is bool) (string, bool)   { return format.Bool(is), true }
func moment(at int64) (string, bool) { return strconv.FormatInt(at/int64(time.Second), 10), true }

func hostName() string {
	name, _ := os.Hostname()
	return name
}

func (s scope) serverVariable(name string) (string, bool) {
	switch r := s.r; name {
	case "version":
		return version, true
	case "pid":
		return count(r.server.ServerPid)
	case "socket_path":
		return r.socket, true
	case "start_time":
		return moment(r.shared.Started)
	case "host":
		return hostName(), true
	case "host_short":
		short, _, _ := strings.Cut(hostName(), ".")
		return short, true
	case "uid":
		return count(os.Getuid())
	case "user":
		account, err := user.Current()
		return orZero(account).Username, err == nil
	case "server_sessions":
		return count(len(r.sessions))
	case "next_session_id":
		return "$" + strconv.Itoa(r.shared.NextSession), true
	case "session_format":
		return truth(s.session != nil && s.about == aSession)
	case "window_format":
		return truth(s.window != nil && s.about == aWindow)
	case "pane_format":
		return truth(s.pane != nil && s.about == aPane)
	}
	return "", false
}

func (s scope) sessionVariable(name string) (string, bool) {
	switch own := s.session; name {
	case "session_id":
		return "$" + strconv.Itoa(own.ID), true
	case "session_name":
		return own.name, true
	case "session_path":
		return own.Path, true
	case "session_windows":
		return count(len(own.windows))
	case "session_created":
		return moment(own.Created)
	case "session_activity":
		return moment(own.Activity)
	case "session_attached":
		return count(s.r.attached(own))
	case "session_many_attached":
		return truth(s.r.attached(own) > 1)
	case "session_grouped":
		return truth(false)
	case "session_marked":
		marked := s.r.pane(s.r.shared.Marked)
		return truth(marked != nil && marked.window.session == own)
	case "session_stack":
		indexes := strconv.Itoa(own.current().Index)
		for _, tab := range own.Recent {
			indexes += "," + strconv.Itoa(own.window(tab).Index)
		}
		return indexes, true
	case "active_window_index":
		return count(own.current().Index)
	case "last_window_index":
		return count(own.windows[len(own.windows)-1].Index)
	}
	return "", false
}

func (s scope) windowVariable(name string) (string, bool) {
	w, in := s.window, s.session
	marked := w.pane(s.r.shared.Marked) != nil
	switch name {
	case "window_id":
		return "@" + strconv.Itoa(w.ID), true
	case "window_index":
		return count(w.Index)
	case "window_name":
		return s.r.nameOf(w), true
	case "window_width":
		return count(w.Layout.Size[cells.X])
	case "window_height":
		return count(w.Layout.Size[cells.Y])
	case "window_panes":
		return count(len(w.panes))
	case "window_layout":
		return w.Layout.String(), true
	case "window_visible_layout":
		return w.visible().String(), true
	case "window_active", "window_active_sessions":
		return truth(w == in.current())
	case "window_last_flag":
		return truth(w == in.last())
	case "window_start_flag":
		return truth(w == in.windows[0])
	case "window_end_flag":
		return truth(w == in.windows[len(in.windows)-1])
	case "window_zoomed_flag":
		return truth(w.Zoomed)
	case "window_marked_flag":
		return truth(marked)
	case "window_stack_index":
		return count(slices.Index(in.Recent, w.tab) + 1)
	case "window_linked", "window_activity_flag", "window_bell_flag", "window_silence_flag":
		return truth(false)
	case "window_linked_sessions":
		return count(1)
	case "window_linked_sessions_list":
		return in.name, true
	case "window_flags", "window_raw_flags":
		var flags []byte
		for i, is := range [...]bool{w == in.current(), w == in.last(), marked, w.Zoomed} {
			if is {
				flags = append(flags, "*-MZ"[i])
			}
		}
		return string(flags), true
	}
	return "", false
}

func (s scope) paneVariable(name string) (string, bool) {
	if !strings.HasPrefix(name, "pane_") {
		return "", false
	}
	r, p, w := s.r, s.pane, s.pane.window
	placed, corner := w.place(p.Pane)
	switch name {
	case "pane_id":
		return "%" + paneOwner(p.Pane), true
	case "pane_index":
		return count(r.indexOf(p))
	case "pane_width":
		return count(p.size()[cells.X])
	case "pane_height":
		return count(p.size()[cells.Y])
	case "pane_left":
		return count(corner[cells.X])
	case "pane_top":
		return count(corner[cells.Y])
	case "pane_right":
		return count(corner[cells.X] + placed[cells.X] - 1)
	case "pane_bottom":
		return count(corner[cells.Y] + placed[cells.Y] - 1)
	case "pane_at_left":
		return truth(corner[cells.X] == 0)
	case "pane_at_top":
		return truth(corner[cells.Y] == 0)
	case "pane_at_right":
		return truth(corner[cells.X]+placed[cells.X] == w.Layout.Size[cells.X])
	case "pane_at_bottom":
		return truth(corner[cells.Y]+placed[cells.Y] == w.Layout.Size[cells.Y])
	case "pane_active":
		return truth(p.Pane == w.Active)
	case "pane_last":
		return truth(p == w.last())
	case "pane_marked":
		return truth(p.Pane == r.shared.Marked)
	case "pane_marked_set":
		return truth(r.pane(r.shared.Marked) != nil)
	case "pane_in_mode":
		return truth(false)
	case "pane_input_off":
		return truth(p.InputOff)
	case "pane_synchronized":
		return truth(r.option("synchronize-panes", s.target) == "on")
	case "pane_pipe":
		return truth(p.Pipe != 0)
	case "pane_dead":
		return truth(p.dead())
	case "pane_dead_status":
		if p.ExitCode != nil && r.screenOf(p).Signal == 0 {
			return count(*p.ExitCode)
		}
	case "pane_dead_signal":
		if p.dead() && r.screenOf(p).Signal != 0 {
			return count(r.screenOf(p).Signal)
		}
	case "pane_dead_time":
		if p.dead() {
			return count(int(orZero(r.factsOf(p).Ended)))
		}
	case "pane_pid":
		if p.Pid == 0 {
			p.Pid = orZero(r.factsOf(p).Pid)
		}
		return count(p.Pid)
	case "pane_current_command":
		return r.factsOf(p).Title, true
	case "pane_current_path":
		return r.factsOf(p).Cwd, true
	case "pane_start_path":
		return p.Path, true
	case "pane_start_command":
		words := make([]string, len(p.Command))
		for i, word := range p.Command {
			words[i] = syntax.Quote(word)
		}
		return strings.Join(words, " "), true
	case "pane_tty":
		return r.screenOf(p).Device, true
	case "pane_title":
		own := r.screenOf(p).Title
		if p.Title != nil && own == p.TitleOver {
			return *p.Title, true
		}
		return cmp.Or(own, hostName()), true
	}
	return "", false
}

func (s scope) screenVariable(name string) (string, bool) {
	switch r, p := s.r, s.pane; name {
	case "cursor_x":
		return count(r.screenOf(p).Caret.Col)
	case "cursor_y":
		return count(r.screenOf(p).Caret.Row)
	case "cursor_flag":
		return truth(r.screenOf(p).Caret.Visible)
	case "alternate_on":
		return truth(r.screenOf(p).Modes.AltScreen)
	case "keypad_cursor_flag":
		return truth(r.screenOf(p).Modes.CursorKeys)
	case "mouse_any_flag":
		return truth(r.screenOf(p).Modes.Mouse)
	case "history_limit":
		return count(r.number("history-limit", s.target))
	case "history_size":
		rows, _ := ask(r, messages.GetRows{Pane: p.Pane, History: r.number("history-limit", s.target), Since: p.Cleared, CountHistory: true})
		return count(rows.HistorySize)
	}
	return "", false
}

// screenOf is empty for a pane that is stopped or has just closed.
func (r *invocation) screenOf(p *pane) messages.Rows {
	rows, known := r.screens[p.Pane]
	if !known {
		rows, _ = ask(r, messages.GetRows{Pane: p.Pane})
		r.screens[p.Pane] = rows
	}
	return rows
}

// factsOf asks for a second pane's whole workspace, since that means that a list is being made.
func (r *invocation) factsOf(p *pane) messages.Pane {
	if _, known := r.facts[p.Pane]; !known && len(r.facts) == 0 {
		r.facts[p.Pane], _ = ask(r, messages.GetPane{Pane: p.Pane})
	} else if !known {
		listed, _ := ask(r, messages.ListPanes{Workspace: p.window.session.workspace})
		for _, row := range listed.Panes {
			r.facts[row.Pane] = row
		}
	}
	return r.facts[p.Pane]
}

// nameByFormat is what a window is called while automatic-rename is on.
func (r *invocation) nameByFormat(w *window) string {
	if w.naming {
		return w.Name
	}
	w.naming = true
	defer func() { w.naming = false }()
	return r.expand(r.option("automatic-rename-format", w.target()), w.target())
}

func (m *model) nameOf(w *window) string {
	if w.name != "" || m.option("automatic-rename", w.target()) == "off" {
		if w.name != w.Name { // It was given by one of tty7's own verbs.
			return cmp.Or(printable(w.name), w.Name)
		}
		return w.Name
	}
	return m.automaticName(w)
}
