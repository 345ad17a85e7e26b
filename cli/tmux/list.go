package tmux

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"tty7/cli/tmux/format"
)

// list prints one line of a list, unless -f leaves it out.
func (r *invocation) list(a args, usual string, s scope) {
	if !a.Has('f') || format.True(format.Expand(a.Get('f'), s)) {
		r.println(format.Expand(a.Or('F', usual), s))
	}
}

// listed is the scope of a line, with its number.
func (r *invocation) listed(t target, about level, line int) scope {
	return scope{r: r, target: t, about: about, extra: map[string]string{"line": strconv.Itoa(line)}}
}

func (r *invocation) listSessions(a args) error {
	const usual = "#{session_name}: #{session_windows} windows (created #{t:session_created})#{?session_attached, (attached),}"
	for i, s := range r.sessions {
		r.list(a, usual, r.listed(s.target(), aSession, i))
	}
	return nil
}

func (r *invocation) listWindows(a args) error {
	t, err := r.target(a, aSession)
	if err != nil {
		return err
	}
	usual := "#{window_index}: #{window_name}#{window_raw_flags} (#{window_panes} panes) [#{window_width}x#{window_height}] "
	windows := t.session.windows
	if a.Has('a') {
		usual, windows = "#{session_name}:"+usual, r.windows()
	} else {
		usual += "[layout #{window_layout}] #{window_id}#{?window_active, (active),}"
	}
	for i, w := range windows {
		r.list(a, usual, r.listed(w.target(), aWindow, i))
	}
	return nil
}

func (r *invocation) listPanes(a args) error {
	t, err := r.target(a, aWindow)
	if err != nil {
		return err
	}
	usual := "#{pane_index}: [#{pane_width}x#{pane_height}] [history #{history_size}/#{history_limit}] " +
		"#{pane_id}#{?pane_active, (active),}#{?pane_dead, (dead),}"
	windows := []*window{t.window}
	if a.Has('a') {
		usual, windows = "#{session_name}:#{window_index}."+usual, r.windows()
	} else if a.Has('s') {
		usual, windows = "#{window_index}."+usual, t.session.windows
	}
	for _, w := range windows {
		for i, p := range w.panes {
			r.list(a, usual, r.listed(p.target(), aPane, i))
		}
	}
	return nil
}

// report prints what -P asks for.
func (r *invocation) report(a args, usual string, t target) {
	if a.Has('P') {
		r.println(r.expand(a.Or('F', cmp.Or(usual, "#{session_name}:#{window_index}.#{pane_index}")), t))
	}
}

// displayMessage shows nothing without -p, as tmux does when no client is attached.
func (r *invocation) displayMessage(a args) error {
	if a.Has('F') && len(a.Operands) > 0 {
		return errors.New("only one of -F or argument must be given")
	}
	t, _ := r.target(a, aPane)
	s := r.scope(t)
	if shown, err := r.findClient(a.Get('c')); err == nil && (a.Has('c') || shown.session == t.session) {
		s.extra = shown.extra
	}
	text := a.Or('F', "[#{session_name}] #{window_index}:#{window_name}, current pane #{pane_index} - (%H:%M %d-%b-%y)")
	if len(a.Operands) > 0 {
		text = a.Operands[0]
	}
	switch {
	case a.Has('a'):
		for _, name := range variableNames() {
			if value, found := s.Lookup(name); found {
				r.println(name + "=" + value)
			}
		}
	case !a.Has('p'):
	case a.Has('l'):
		r.println(text)
	default:
		r.println(format.ExpandTime(text, s))
	}
	return nil
}

// variableNames is those that display-message -a lists.
func variableNames() []string {
	return strings.Fields(`
		active_window_index alternate_on cursor_flag cursor_x cursor_y history_limit history_size host host_short
		keypad_cursor_flag last_window_index mouse_any_flag next_session_id pane_active pane_at_bottom pane_at_left
		pane_at_right pane_at_top pane_bottom pane_current_command pane_current_path pane_dead pane_dead_signal pane_dead_status
		pane_dead_time pane_format pane_height pane_id pane_in_mode pane_index pane_input_off pane_last pane_left pane_marked
		pane_marked_set pane_pid pane_pipe pane_right pane_start_command pane_start_path pane_synchronized pane_title pane_top
		pane_tty pane_width pid server_sessions session_activity session_attached session_created session_format session_grouped
		session_id session_many_attached session_marked session_name session_path session_stack session_windows socket_path
		start_time uid user version window_active window_active_sessions window_activity_flag window_bell_flag window_end_flag
		window_flags window_format window_height window_id window_index window_last_flag window_layout window_linked
		window_linked_sessions window_linked_sessions_list window_marked_flag window_name window_panes window_raw_flags
		window_silence_flag window_stack_index window_start_flag window_visible_layout window_width window_zoomed_flag
	`)
}
