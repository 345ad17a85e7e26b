package model

import (
	"context"

	"tty7/cli/mirror"
	"tty7/cli/window/scrollback"
	"tty7/client"
	"tty7/messages"
)

// An Effect is one of the types below. Unless it names a machine, it is for the one on show.
type Effect any

// These are carried out one after another, and each is answered by Arrive once the mirror has its result.
type (
	// A Request is what the person asked for. The window goes to whatever it makes.
	Request struct{ Message messages.Message }
	// Open finds a place. It adds a tab if Launch has a directory, or if there is none and the window may.
	Open struct {
		Place  Place
		Launch messages.Launch
	}
	// Load adds these workspaces to the mirror's trees.
	Load struct{ Workspaces []string }
	// MoveOn finds a workspace to show in place of the one that has ended.
	MoveOn struct{ Ended string }
)

type (
	// Inform tells the server where the window is, in order with the above. It is answered by Informed.
	Inform struct{ Message messages.Message }
	// Watch is answered by Show for each change, until Unwatch.
	Watch   struct{ View *View }
	Unwatch struct{ View *View }
	// Type is input for a pane.
	Type struct {
		Machine string
		Pane    uint64
		Data    []byte
	}
	// Resize is kept in order with a pane's input.
	Resize struct {
		Machine    string
		Pane       uint64
		Cols, Rows int
		Window     uint64
	}
	// Call runs Do beside all else, and then gives its result to Then. Do must not touch the model.
	Call struct {
		Machine string
		Do      func(context.Context, *client.Client) error
		Then    func(error)
	}
	// Refresh has every checkout's counts read again.
	Refresh struct{}
	// Edit opens text in an editor, in a popup. It is answered by Arrive, and then by ShowPopup.
	Edit struct {
		Text string
		Line int
	}
	// ClosePopup closes the pane of a popup that is no longer on show.
	ClosePopup struct{ Pane mirror.Address }
	// Complete lists the words that could end the Run's line. It is answered by Completed.
	Complete struct{ Run }
	// Hold lets go of what the window held, and holds the workspace, or the pane, or nothing. It is
	// answered by Held, Displaced or HoldFailed.
	Hold struct {
		Workspace string
		Pane      uint64
		Share     bool
	}
	// Replay reads a pane's log into a viewer. It is answered by Replayed.
	Replay struct {
		View    *View
		Request messages.Scrollback
		then    func(*scrollback.Viewer, messages.ScrollbackSent)
	}
	// Run runs a verb as if in the pane. It is answered by Ran. StopRuns interrupts all that are running.
	Run struct {
		Line      string
		Pane      uint64
		Workspace string
		Dir       string
	}
	StopRuns struct{}
	// Emit is a control sequence for the outer terminal.
	Emit string
	// Redraw takes the outer terminal anew.
	Redraw struct{}
	// Quit closes the window, with an error or else with a reason to print.
	Quit struct {
		Reason string
		Err    error
	}
)

func (m *Model) emit(effect Effect) { m.effects = append(m.effects, effect) }

// command holds back the person's next keys until its effect is on show.
func (m *Model) command(effect Effect) {
	if _, leaves := effect.(Open); m.Offline() && !leaves {
		m.Tell("not done: the server is not answering")
		return
	}
	m.awaited++
	m.emit(effect)
}

func (m *Model) request(message messages.Message) { m.command(Request{message}) }

// act makes a request that the person's next keys do not wait for.
func (m *Model) act(machine string, do func(context.Context, *client.Client) error, then func(error)) {
	m.emit(Call{machine, do, func(err error) {
		then(err)
		m.Dirty = true
	}})
}

// inform is for the holder alone: any other window has a tab and a focus of its own.
func (m *Model) inform(message messages.Message) {
	if !m.Watching() && !m.Share && !m.Offline() {
		m.informs++
		m.emit(Inform{message})
	}
}

// Informed answers Inform.
func (m *Model) Informed() { m.informs-- }
