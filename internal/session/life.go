package session

import (
	"cmp"
	"time"

	"tty7/internal/output"
	"tty7/messages"
	"tty7/ptyio"
	"tty7/ptyio/proc"
)

// Life is what the record holds of how the pane's latest process began and ended. It is zero for a
// process that a build without it started.
type Life struct {
	// CloseOn says which exits close the pane. It holds for later processes too.
	CloseOn messages.ExitKind `msgpack:",omitempty"`
	// Started and Ended are in nanoseconds since 1970, and Cursor is where the process's output starts.
	Started int64
	Ended   int64 `msgpack:",omitempty"`
	Cursor  int64 `msgpack:",omitempty"`
	// Command says that it is no shell, and Launch where the slot has what starts it again.
	Command bool       `msgpack:",omitempty"`
	Launch  ptyio.Span `msgpack:",omitempty"`
	// StartedIn is the process's TTY7_WS, once the pane has left that workspace.
	StartedIn string `msgpack:",omitempty"`
	// Name is the pane's, until it is in a tab and so in the store.
	Name    string       `msgpack:",omitempty"`
	Restart RestartState `msgpack:",omitempty"`
	// Respawning says that the process is being replaced. A server that finds it set does that again.
	Respawning bool `msgpack:",omitempty"`
	// Next is meanwhile the first Record of the process to come, and Replaced the pid of the old one. So a
	// server that finds another pid knows that the new process has been started.
	Next     []byte `msgpack:",omitempty"`
	Replaced int    `msgpack:",omitempty"`
	// Key is that of the request that opened the pane or last respawned it.
	Key string `msgpack:",omitempty"`
}

// Restarting reports that the pane is to have another process.
func (l Life) Restarting() bool { return l.Respawning || l.Restart.Due != 0 }

// IsCommand reports that the pane was started with a command in place of a shell.
func (r *Record) IsCommand() bool { return r.Life.Command || r.Life.Started == 0 && r.ShellArgv == nil }

// File takes note that a tab of this workspace holds the pane, and reports whether that is news.
func (r *Record) File(workspace string) (changed bool) {
	changed = r.Workspace != workspace || r.LayoutLost || r.Run != nil && !r.Run.Kept
	if r.Life.StartedIn == "" && r.Workspace != workspace {
		r.Life.StartedIn = cmp.Or(r.Workspace, messages.StartedOutside)
	}
	if r.Run != nil {
		r.Run.Kept = true
	}
	r.Workspace, r.LayoutLost = workspace, false
	return changed
}

// Refile is File for a running session. Those who follow the new workspace are told the pane's facts.
func (s *Session) Refile(workspace string) {
	if s.File(workspace) {
		s.Unsaved, s.published = true, messages.PaneFacts{}
		s.PublishFacts()
	}
}

// PlanRestart follows the end of the process, or a failure to start one.
func (s *Session) PlanRestart(policy messages.RestartPolicy, started bool) {
	failed, lived := true, time.Duration(0)
	if started {
		failed, lived = !s.Exit.Known || s.Exit.Code != 0, time.Duration(s.Life.Ended-s.Life.Started)
	}
	s.Life.Restart, s.Unsaved = s.Life.Restart.Exited(policy, failed, lived, s.Now), true
	if s.Life.Restarting() {
		s.forgetText()
	}
}

// forgetText keeps a wait from taking what the last process printed for a word from the next.
func (s *Session) forgetText() {
	s.Typed, s.TextSent, s.TypedText = output.Typed{Offset: s.Screen.Offset()}, 0, ""
}

// BeginRespawn comes before the process is ended. An automatic one counts as a restart.
func (s *Session) BeginRespawn(automatic bool) {
	switch life := &s.Life; {
	case !automatic:
		life.Restart = RestartState{Count: life.Restart.Count}
	case life.Restart.Due != 0:
		life.Restart.Count, life.Restart.Due = life.Restart.Count+1, 0
	}
	s.Life.Respawning, s.Unsaved = true, true
	s.forgetText()
}

// Renew takes up a new process, for which first is the record that a new pane would have. The
// history, the clock and the screen carry on.
func (s *Session) Renew(first Record) {
	s.Pid, s.Shell, s.ShellArgv, s.Cwd, s.Program, s.Prompt = first.Pid, first.Shell, first.ShellArgv, first.Cwd, first.Program, first.Prompt
	s.Exit, s.Run, s.Line, s.Impatient, s.LastExit, s.Person.Entered = nil, nil, Line{}, false, nil, false
	s.Life = Life{
		Started: first.Life.Started, Command: first.Life.Command, Cursor: s.Screen.Offset(),
		Launch: s.Life.Launch, Restart: s.Life.Restart, CloseOn: s.Life.CloseOn, Key: s.Life.Key,
	}
	if first.Workspace != s.Workspace {
		s.Life.StartedIn = first.Workspace
	}
	epoch := s.Epoch
	*s.Activity = *NewActivity(s.Now)
	s.Epoch, s.foreground, s.measured = epoch, proc.Foreground{}, nil
	s.stir()
	s.forgetText()
	s.Baseline = s.tick()
	s.PublishFacts()
}
