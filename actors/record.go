package actors

import (
	"tty7/actors/internal/terminal"
	"tty7/actors/supervise"
	"tty7/messages"
)

// The requests about recordings, and about screens.
func init() {
	handlePane(setRecording)
	handle(listRecordings)
	handle(removeRecording)
	handleOutput(func(c *call, p terminal.Pane, r messages.GetScreen) (sent messages.ScreenSent, err error) {
		screen, err := p.Screen(c.ctx, r.At)
		if err != nil {
			return sent, err
		}
		sent.Cursor = screen.Offset()
		sent.Cols, sent.Rows = screen.Size()
		_, err = c.Write(screen.AppendSnapshot(nil))
		return sent, err
	})
}

// handleOutput is handlePane for a request that only reads output, which a recording can answer too.
func handleOutput[R messages.Request[Reply], Reply any](job func(*call, terminal.Pane, R) (Reply, error)) {
	handle(func(c *call, request R) (reply Reply, err error) {
		p, err := c.readable(request.Spec().Touches.Pane, c.permit)
		if err != nil {
			return reply, err
		}
		return job(c, p, request)
	})
}

// readable reaches a pane that is running or has a recording.
func (s *server) readable(id uint64, found permit) (p terminal.Pane, err error) {
	p = terminal.Pane{ID: id, Actor: found.Actor, Memory: s.Memory, Absent: found.running(id)}
	if found.Actor != nil {
		// What is in memory must stay readable, whatever is wrong with the disk.
		p.Recording, _ = s.panes.Recorder.Store.Reader(id)
		return p, nil
	}
	if p.Recording, err = s.panes.Recorder.Store.Reader(id); err == nil && p.Recording == nil {
		err = p.Absent
	}
	return p, err
}

func noRecording(pane uint64) error {
	return messages.Failf("pane %%%d has no recording; `tty7 record ls` lists them, and --record or `tty7 record start` makes one", pane)
}

func setRecording(c *call, p terminal.Pane, request messages.SetRecording) (messages.Recording, error) {
	if _, err := supervise.AskWithin[messages.Done](c.ctx, p.Actor, request); err != nil {
		return messages.Recording{}, err
	}
	row, exists := c.describeRecording(p.ID)
	if !exists {
		return row, noRecording(p.ID)
	}
	return row, nil
}

func listRecordings(c *call, request messages.ListRecordings) (list messages.Recordings, _ error) {
	panes := []uint64{request.Pane}
	if request.Pane == 0 {
		panes = c.panes.Recorder.Store.Panes()
	}
	for _, id := range panes {
		if row, exists := c.describeRecording(id); exists {
			list.Recordings = append(list.Recordings, row)
		}
	}
	return list, nil
}

// describeRecording prefers the layout's word, since a pane may have been renamed or moved since it last printed.
func (s *server) describeRecording(id uint64) (messages.Recording, bool) {
	row, exists := s.panes.Recorder.Store.Describe(id)
	if filed, err := s.Store.Pane(id); err == nil {
		row.Name, row.Workspace = messages.OrNull(filed.Name), &filed.Workspace
	}
	return row, exists
}

func removeRecording(c *call, request messages.RemoveRecording) (messages.RecordingRemoved, error) {
	if c.permit.Actor != nil {
		// The recording stops even if its end cannot be written, as on a full disk.
		_, _ = supervise.AskWithin[messages.Done](c.ctx, c.permit.Actor, messages.SetRecording{Pane: request.Pane})
	}
	existed, err := c.panes.Recorder.Store.Remove(request.Pane)
	if !existed {
		err = noRecording(request.Pane)
	}
	return messages.RecordingRemoved{Removed: request.Pane}, err
}
