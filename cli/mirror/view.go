package mirror

import (
	"context"
	"time"

	"tty7/client"
	"tty7/internal/wire"
	"tty7/messages"
	"tty7/vtgrid"
)

// framePatience is how long a program may hold a synchronized frame back before it is drawn anyway.
const framePatience = 150 * time.Millisecond

// A ScreenUpdate is a whole screen, output for the last one, or the end of a watch.
type ScreenUpdate struct {
	Snapshot *vtgrid.Terminal
	Output   []byte
	// Ended says that no more will come. Err is nil if that is because the pane has ended or closed.
	Ended bool
	Err   error
}

// A View is the screen of a pane on show. It follows one process: once Outlived says that the pane has
// another, the front end calls Begin and watches again.
type View struct {
	// Screen is nil until the first snapshot.
	Screen *vtgrid.Terminal
	// Ended means that no more will come, and Problem says why if that is a failure.
	Ended   bool
	Problem string
	// HeldUntil is set while the program asks for its screen not to be drawn yet.
	HeldUntil time.Time

	// pid is the pane's process as the mirror knew it when the watch began.
	pid int
	// overdue says that the frame in progress has been held back for too long.
	overdue bool
}

// Begin comes before each watch. It takes the pane's row, which may still be unknown.
func (v *View) Begin(pane messages.Pane) { *v = View{pid: pidOf(pane)} }

// Outlived reports that the watch has ended, and that the pane's row names another process.
func (v *View) Outlived(pane messages.Pane) bool {
	return v.Ended && pidOf(pane) != 0 && pidOf(pane) != v.pid
}

func pidOf(pane messages.Pane) int {
	if pane.Pid == nil {
		return 0
	}
	return *pane.Pid
}

// Apply takes the watch's next update.
func (v *View) Apply(update ScreenUpdate, now time.Time) {
	switch {
	case update.Err != nil:
		v.Ended, v.Problem = true, update.Err.Error()
	case update.Ended:
		v.Ended = true
	case update.Snapshot != nil:
		v.Screen = update.Snapshot
	default:
		v.Screen.Write(update.Output)
	}
	if v.Ended || !v.Screen.Modes().Synchronized {
		v.HeldUntil, v.overdue = time.Time{}, false
	} else if v.HeldUntil.IsZero() && !v.overdue {
		v.HeldUntil = now.Add(framePatience)
	}
}

// Release stops holding a frame back once its time is up, and reports that it did.
func (v *View) Release(now time.Time) bool {
	if !v.Held() || now.Before(v.HeldUntil) {
		return false
	}
	v.HeldUntil, v.overdue = time.Time{}, true
	return true
}

// Held reports that the screen is not to be drawn yet.
func (v *View) Held() bool { return !v.HeldUntil.IsZero() }

// ScrolledOff takes each row that leaves the top of a screen, oldest first.
type ScrolledOff func(screen *vtgrid.Terminal, cells []vtgrid.Cell, wrapped bool)

// Replay puts some of a pane's log through a terminal, and returns that.
func Replay(ctx context.Context, c *client.Client, request messages.Scrollback, scrolledOff ScrolledOff) (*vtgrid.Terminal, messages.ScrollbackSent, error) {
	return replay(ctx, c, request, false, scrolledOff)
}

// ReplayTabs is Replay with the terminal's KeepTabs set.
func ReplayTabs(ctx context.Context, c *client.Client, request messages.Scrollback, scrolledOff ScrolledOff) (*vtgrid.Terminal, messages.ScrollbackSent, error) {
	return replay(ctx, c, request, true, scrolledOff)
}

func replay(ctx context.Context, c *client.Client, request messages.Scrollback, keepTabs bool, scrolledOff ScrolledOff) (*vtgrid.Terminal, messages.ScrollbackSent, error) {
	screen := vtgrid.New(0, 0)
	sent, err := wire.Stream(ctx, c, request, func(message messages.Message) (err error) {
		switch message := message.(type) {
		case messages.Snapshot:
			if screen, err = vtgrid.Restore(message.State); err == nil {
				screen.KeepTabs = keepTabs
				screen.OnScrollOff = func(cells []vtgrid.Cell, wrapped bool) { scrolledOff(screen, cells, wrapped) }
			}
		case messages.PaneSize:
			screen.Resize(message.Cols, message.Rows)
		case messages.Output:
			screen.Write(message.Data)
		}
		return err
	})
	return screen, sent, err
}
