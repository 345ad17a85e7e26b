package pane

import (
	"cmp"
	"context"

	"tty7/actors/supervise"
	"tty7/internal/session"
	"tty7/messages"
	"tty7/ptyio"
	"tty7/ptyio/keeper"
	"tty7/vtgrid"
)

// The requests about recordings, and the reading of a pane that has nothing else left.

// withRecording ignores a failure, since what is in memory must stay readable whatever is wrong with the disk.
func (p handle) withRecording() handle {
	p.Recording, _ = p.Recorder.Store.Reader(p.ID)
	return p
}

// readable reaches a pane that is running or has a recording.
func (s *Services) readable(ctx context.Context, id uint64) (p handle, err error) {
	found, err := s.Index.Pane(ctx, id)
	p = handle{Services: s, ID: id, Actor: found.Running()}
	if err != nil || p.Actor != nil {
		return p.withRecording(), err
	}
	p.Absent = found.NotRunning(id)
	if p.Recording, err = s.Recorder.Store.Reader(id); err == nil && p.Recording == nil {
		err = p.Absent
	}
	return p, err
}

// recordingJob is the parent's row for a readingJob of a pane that is stopped or closed.
func recordingJob[R messages.Request[Reply], Reply any](work func(handle, context.Context, R) (Reply, error)) supervise.Handler[parentActor] {
	return supervise.Task(func(a *parentActor, ctx context.Context, request R) (reply Reply, err error) {
		p, err := a.readable(ctx, request.Spec().Touches.Pane)
		if err != nil {
			return reply, err
		}
		return work(p, ctx, request)
	})
}

// fromRecording answers in place of the actor of a pane that is stopped or closed, so that the jobs
// that read a pane need not know.
func fromRecording[Reply any](p handle, request any) (reply Reply, err error) {
	var answer any
	log := ptyio.Extent{Pane: p.ID, End: p.Recording.End()}
	switch request := request.(type) {
	case getLog, settledLog:
		answer = log
	case moreOutput:
		answer = paneFrame{Log: log, Ended: true}
	case listCommands:
		answer = []session.Command(nil)
	case getFrame:
		facts := p.Recording.Facts()
		ended := &session.Session{Record: session.Record{Resized: facts.Resized, Cleared: facts.Cleared, Exit: &keeper.Exit{}}}
		if ended.Screen, err = p.Recording.Screen(); err != nil && (request.Rows || request.State) {
			return reply, p.noScreen(log.End, err)
		} else if err != nil {
			ended.Screen = vtgrid.New(facts.Cols, facts.Rows)
		}
		answer = frameOf(ended, log, request)
	}
	reply, answered := answer.(Reply)
	if !answered {
		return reply, p.Absent
	}
	return reply, nil
}

func noRecording(pane uint64) error {
	return messages.Failf("pane %%%d has no recording; `tty7 record ls` lists them, and --record or `tty7 record start` makes one", pane)
}

func (p handle) setRecording(ctx context.Context, request messages.SetRecording) (messages.Recording, error) {
	if _, err := ask[messages.Done](ctx, p, switchRecording{On: request.On}); err != nil {
		return messages.Recording{}, err
	}
	rows, err := p.describeRecordings(ctx, p.ID)
	if len(rows) == 0 {
		return messages.Recording{}, cmp.Or(err, noRecording(p.ID))
	}
	return rows[0], nil
}

func (a *parentActor) listRecordings(ctx context.Context, request messages.ListRecordings) (list messages.Recordings, err error) {
	ids := []uint64{request.Pane}
	if request.Pane == 0 {
		ids = a.Recorder.Store.Panes()
	}
	list.Recordings, err = a.describeRecordings(ctx, ids...)
	return list, err
}

// describeRecordings prefers the layout's word, since a pane may have been renamed or moved since it last printed.
func (s *Services) describeRecordings(ctx context.Context, ids ...uint64) (rows []messages.Recording, err error) {
	panes, err := s.Index.Panes(ctx, ids...)
	for i, p := range panes {
		row, exists := s.Recorder.Store.Describe(ids[i])
		if p.Tab != "" {
			row.Name, row.Workspace = messages.OrNull(p.Name), &p.Workspace
		}
		if exists {
			rows = append(rows, row)
		}
	}
	return rows, err
}

func (a *parentActor) removeRecording(ctx context.Context, request messages.RemoveRecording) (messages.RecordingRemoved, error) {
	if running := a.find(request.Pane); running != nil {
		// The recording stops even if its end cannot be written, as on a full disk.
		_, _ = supervise.AskWithin[messages.Done](ctx, running, switchRecording{Force: true})
	}
	err := a.Index.CheckOnce(ctx, func() error {
		if _, exists := a.Recorder.Store.Describe(request.Pane); !exists {
			return noRecording(request.Pane)
		}
		return nil
	})
	if err == nil {
		_, err = a.Recorder.Store.Remove(request.Pane)
	}
	return messages.RecordingRemoved{Removed: request.Pane}, err
}

func (p handle) export(ctx context.Context, _ messages.Export) (exported messages.Exported, err error) {
	var unwritten *ptyio.View
	if p.Actor != nil {
		if _, failure := ask[messages.Done](ctx, p, seal{}); failure != nil {
			log, err := ask[ptyio.Extent](ctx, p, getLog{})
			if err != nil {
				return exported, err
			}
			unwritten = new(p.Memory.Unarchived(log))
		}
	}
	reader, err := p.Recorder.Store.Reader(p.ID)
	if reader == nil {
		return exported, cmp.Or(err, noRecording(p.ID))
	}
	exported.Pane = p.ID
	exported.Bytes, exported.Dropped, err = reader.Export(streamOf(ctx), unwritten)
	return exported, err
}
