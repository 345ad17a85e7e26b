package pane

import (
	"context"
	"math"
	"slices"
	"sync"
	"time"

	"tty7/actors/recorder"
	"tty7/actors/supervise"
	"tty7/internal/recording"
	"tty7/internal/session"
	"tty7/messages"
)

const (
	// flushTime is how long output may stay in memory alone, and so about what a power cut costs.
	flushTime = time.Second
	// batchSize is how much of a flood is worth waking the recorder for.
	batchSize = 1 << 20
	// tickTime is the grain of a recording's timing. Past maxTicks in hand, it is coarser.
	tickTime = 10 * time.Millisecond
	maxTicks = 4096
	// maxUnrecorded bounds the commands that are held for a recorder that is stuck.
	maxUnrecorded = 4096
)

// recorderState is how far the recorder has got with this pane.
type recorderState struct {
	// ticks and commands have not been sent yet.
	ticks    []recording.Tick
	commands []session.Command
	// sent is the offset that the last batch reached. flushed and facts are those of the last that
	// left nothing in memory alone.
	sent, flushed int64
	facts         recording.Facts
	needed        int64
	failing       bool

	// serial counts the recorder's restarts, so that the answer to a batch that was given up is passed over.
	serial    uint64
	busy, due bool
	timer     *time.Timer
	// controls wait their turn. While busy, serving is the one that the batch is for.
	controls []control
	serving  control
}

// A control is a request that is answered once a batch has been written.
type control struct {
	caller             *supervise.Caller
	start, stop, force bool
}

type flushDue struct{}

// switchRecording is answered by Done once what has been printed so far is written.
// If the rest cannot be written the recording stays on, unless it is turned off by Force.
type switchRecording struct{ On, Force bool }

// seal is answered by Done once what has been printed so far is written, if the pane is being recorded.
type seal struct{}

// SealRecordings writes what every pane has printed, as far as there is time.
func (p Parent) SealRecordings() {
	ctx, cancel := context.WithTimeout(context.Background(), recorder.CloseTime)
	defer cancel()
	var sealing sync.WaitGroup
	for _, pane := range paneKind.Children(p.Actor()) {
		sealing.Go(func() { _, _ = supervise.Await[messages.Done](ctx, pane, seal{}) }) // The recorder logs a failure.
	}
	sealing.Wait()
}

func (a *actor) switchRecording(set switchRecording, caller *supervise.Caller) {
	a.control(control{caller, set.On, !set.On, set.Force})
}

func (a *actor) seal(_ seal, caller *supervise.Caller) { a.control(control{caller: caller}) }

func (a *actor) flushDue(flushDue) { a.recorded.timer, a.recorded.due = nil, true }

func (a *actor) control(c control) {
	a.parseSlice()
	a.recorded.controls = append(a.recorded.controls, c)
}

// resumeRecording offers the pane's commands again, since the last server may not have written them.
func (a *actor) resumeRecording() {
	if r := &a.recorded; a.Recording && r.sent == 0 {
		r.commands, r.due = session.History(nil, a.notes), true
	}
}

// recorderRestarted sends again what the recorder may have lost.
func (a *actor) recorderRestarted(recorder.Restarted) {
	r := &a.recorded
	if r.busy && r.serving.caller != nil {
		r.controls = slices.Insert(r.controls, 0, r.serving)
	}
	r.serial++
	r.busy, r.sent = false, 0
	a.resumeRecording()
}

// noteTime says when the output that has just been parsed came.
func (a *actor) noteTime() {
	r, tick := &a.recorded, recording.Tick{Offset: a.Screen.Offset(), Time: a.Now.UnixMilli()}
	switch last := len(r.ticks) - 1; {
	case !a.Recording:
	case last >= 0 && (tick.Time-r.ticks[last].Time < tickTime.Milliseconds() || last >= maxTicks):
		r.ticks[last].Offset = tick.Offset
	default:
		r.ticks = append(r.ticks, tick)
	}
}

func (a *actor) noteCommand(command *session.Command) {
	if r := &a.recorded; a.Recording && command != nil {
		r.commands = append(r.commands[max(0, len(r.commands)-maxUnrecorded):], *command)
	}
}

// record follows every message, and sends the recorder a batch if it is time for one.
func (a *actor) record() {
	r := &a.recorded
	for !r.busy && len(r.controls) > 0 {
		r.serving, r.controls = r.controls[0], r.controls[1:]
		if r.serving.start && !a.Recording {
			a.Recording, a.RecordedFrom, a.Unsaved, r.needed = true, a.Screen.Offset(), true, a.Screen.Offset()
			a.commit()
		}
		switch {
		case !a.Recording:
			r.serving.caller.Reply(messages.Done{})
		case r.serving.force:
			a.sendBatch(recording.Abandon)
		case r.serving.stop:
			a.sendBatch(recording.Close)
		default:
			a.sendBatch(recording.Seal)
		}
	}
	if r.busy || !a.Recording {
		return
	}
	r.serving = control{}
	switch offset := a.Screen.Offset(); {
	case r.due, a.Exit != nil && !r.facts.Exited:
		a.sendBatch(recording.Flush)
	case offset-r.sent >= batchSize && !r.failing:
		a.sendBatch(recording.Fill)
	}
	if news := a.Screen.Offset() > r.flushed || a.recordedFacts() != r.facts || r.failing; news && r.timer == nil {
		r.timer = a.self.TellAfter(flushTime, flushDue{})
	}
}

func (a *actor) sendBatch(step recording.Step) {
	r := &a.recorded
	a.Recorder.Actor.Tell(recorder.Batch{Pane: a.self.Ref, Serial: r.serial, Log: a.log(), Progress: a.progress(step)})
	r.busy, r.sent, r.ticks, r.commands = true, a.Screen.Offset(), nil, nil
	if step != recording.Fill {
		r.due, r.flushed, r.facts = false, r.sent, a.recordedFacts()
	}
}

func (a *actor) progress(step recording.Step) recording.Progress {
	r := &a.recorded
	return recording.Progress{From: a.RecordedFrom, Ticks: r.ticks, Commands: append(r.commands, a.Running()...), Facts: a.recordedFacts(), Step: step}
}

func (a *actor) recordedFacts() recording.Facts {
	return recording.Facts{
		Name: a.Life.Name, Workspace: a.Workspace, Cols: a.Cols, Rows: a.Rows, Resized: a.Resized, Cleared: a.Cleared,
		Exited: a.Exit != nil, Stopped: a.recorded.serving.stop,
	}
}

func (a *actor) written(w recorder.Written) {
	r := &a.recorded
	if w.Serial != r.serial {
		return
	}
	r.busy, r.needed, r.failing = false, w.Needed, w.Failure != nil
	if r.serving.stop && (!r.failing || r.serving.force) {
		a.Recording, a.Unsaved, r.ticks, r.commands = false, true, nil, nil
		a.commit()
	}
	if w.Failure != nil {
		r.serving.caller.Fail(messages.Failf("%s; the recording stays on, and the output is held in memory until it can be written", w.Failure.Message))
	} else {
		r.serving.caller.Reply(messages.Done{})
	}
	r.serving = control{}
}

// pinnedForRecording is the offset from which the recorder needs the log. The log keeps only so
// much for it, so that the pane never waits.
func (a *actor) pinnedForRecording() int64 {
	if !a.Recording {
		return math.MaxInt64
	}
	return max(a.recorded.needed, a.Screen.Offset()-a.slot.Log.Room())
}

// releaseSlot leaves that to the recorder if there is output still to be written, parsed or not.
func (a *actor) releaseSlot() {
	stopTimer(a.recorded.timer)
	if !a.Recording || a.Screen == nil {
		a.slot.Release()
		return
	}
	a.Now = time.Now()
	log := a.slot.Log.View(a.slot.Log.End()).Extent()
	a.Recorder.Actor.Tell(recorder.Batch{Pane: a.self.Ref, Log: log, Progress: a.progress(recording.Abandon), Closed: true})
}
