package index

import (
	"tty7/actors/supervise"
	"tty7/internal/agent"
	"tty7/internal/layout"
	"tty7/internal/session"
	"tty7/messages"
)

// An Entry is what a pane last said of itself. It is large, so it is passed by pointer, and nobody
// changes it once it has been sent. That of a stopped pane has only a Row and Facts.
type Entry struct {
	Actor *supervise.Ref
	// Row is what is needed to start the pane again.
	Row      layout.Pane
	Facts    messages.PaneFacts
	Agent    agent.State
	Pid      int
	ExitCode *int
	// Lineage is the pane that made this one, then the maker of that, and so on.
	Lineage []uint64
	// Key is that of the request that opened it.
	Key   string
	Theme *messages.Theme
	// Followed says that a `run` of the pane is in progress.
	Followed bool
	// MayBeUnfiled is set for a pane that can live in no tab. Any other that is in none is being opened or closed.
	MayBeUnfiled bool
	Life         session.Life
	Launch       Launch
	// Certain says that a look at the kernel could add nothing, and Stale that one is due.
	Certain, Stale bool
}

// A Launch is what the lists show of how a pane was started.
type Launch struct {
	Argv     []string
	Restart  messages.RestartPolicy
	Revision string
}

// A Pane is an entry and its place. Tab and Workspace are empty for a pane that no tab holds, and Entry
// is nil for one that does not exist.
type Pane struct {
	*Entry               `msgpack:",noinline"`
	Tab, Workspace, Name string
}

// Unfiled reports that the pane lives in no tab, as a run does.
func (p Pane) Unfiled() bool { return p.Entry != nil && p.Tab == "" && p.MayBeUnfiled }

// Running is the pane's actor, or nil if it is stopped or does not exist.
func (p Pane) Running() *supervise.Ref {
	if p.Entry == nil {
		return nil
	}
	return p.Actor
}

// NotRunning is the failure for a request that needs the actor of a pane that has none.
func (p Pane) NotRunning(id uint64) error {
	if p.Tab == "" {
		return messages.NoPane(id)
	}
	return messages.Failf("pane %%%d is stopped; `tty7 ws start %s` starts it", id, p.Workspace)
}

func stoppedEntry(row layout.Pane) *Entry {
	return &Entry{Row: row, Facts: messages.PaneFacts{ID: row.ID, Cwd: row.Cwd}, Certain: true}
}

// RowOf is a pane as the store would hold it, less its tab.
func RowOf(id uint64, r *session.Record) layout.Pane {
	return layout.Pane{
		ID: id, Workspace: r.Workspace, Cwd: r.Cwd, Shell: r.Shell, Cols: r.Cols, Rows: r.Rows, CreatedBy: r.Maker(), Name: r.Life.Name,
		Resume: r.ResumeCommand(), Conversation: r.LastConversation(),
	}
}
