package pane

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"tty7/actors/supervise"
	"tty7/internal/session"
	"tty7/messages"
	"tty7/ptyio"
	"tty7/ptyio/proc"
)

// keptSignals is how many callers may be signalling one pane when the server crashes.
const keptSignals = 8

// sendSignal is answered by messages.Signalled.
type sendSignal struct {
	Key    string
	Signal unix.Signal
}

// signal first lets a command that has just been sent take the terminal, or its shell would get the signal.
func (p handle) signal(ctx context.Context, request messages.SignalPane) (messages.Signalled, error) {
	name := "SIG" + strings.TrimPrefix(strings.ToUpper(request.Signal), "SIG")
	if number, err := strconv.ParseUint(request.Signal, 10, 8); err == nil {
		name = unix.SignalName(unix.Signal(number))
	}
	signal := unix.SignalNum(name)
	if signal == 0 {
		return messages.Signalled{}, messages.CauseUsage.Failf("%q is not a signal; give one such as INT, TERM, KILL or USR1", request.Signal)
	}
	if _, err := await[ptyio.Extent](ctx, p, settledLog{}); err != nil {
		return messages.Signalled{}, err
	}
	return ask[messages.Signalled](ctx, p, sendSignal{supervise.OriginOf(ctx).Key, signal})
}

func (a *actor) sendSignal(request sendSignal) (messages.Signalled, error) {
	name := unix.SignalName(request.Signal)
	earlier := slices.IndexFunc(a.Signalled, func(s session.Signalled) bool { return s.Key == request.Key && s.Key != "" })
	switch {
	case earlier >= 0 && a.Signalled[earlier].Result != nil:
		return *a.Signalled[earlier].Result, nil
	case earlier >= 0:
		return messages.Signalled{}, messages.Failf("the server crashed as it sent %s to pane %%%d, so whether that arrived is unknown", name, a.id)
	case a.Exit != nil:
		return messages.Signalled{}, a.Ended()
	}
	kept := a.Signalled[max(0, len(a.Signalled)-keptSignals+1):]
	a.Signalled, a.Unsaved = append(kept, session.Signalled{Key: request.Key}), true
	a.commit()
	group, err := proc.SignalForeground(a.terminal.Master, request.Signal)
	a.Unsaved = true
	if err != nil {
		a.Signalled = kept
		return messages.Signalled{}, messages.Failf("cannot send %s to pane %%%d: %v", name, a.id, err)
	}
	result := messages.Signalled{Pane: a.id, Signal: name, Group: group}
	a.Signalled[len(kept)].Result = &result
	return result, nil
}
