// Package pane is the actor that owns one terminal's output and state, its two children, and the parent
// of all panes. Each has its table in the file named after it: pane.go, input.go, tracker.go and parent.go.
//
// A pane parses output into a session.Session, saves that session's record, and answers requests and
// subscriptions from it. It never waits: typing is its input actor's, the agent's status is its
// tracker's, and whatever takes time is a job.
//
// A restart loses nothing. The record and the log are in shared memory, the callers and children
// stay, and the rest is rebuilt just as it is after the server's own crash.
package pane

import (
	"strconv"
	"time"

	"tty7/actors/index"
	"tty7/actors/supervise"
	"tty7/internal/session"
	"tty7/messages"
	"tty7/ptyio"
	"tty7/ptyio/keeper"
)

// durable is the part of the actor's state that lasts across its restarts, but not the server's.
type durable struct {
	*Services
	id       uint64
	slot     *ptyio.Slot
	terminal terminal
	reader   *ptyio.Reader
	bell     *doorbell
	exit     *keeper.Exit
	// announce says that no change in the layout tells of the pane's start, so that it has yet to do so itself.
	announce bool
	// freeing says that a job may be freeing the terminal.
	freeing  bool
	activity *session.Activity
	// delivering says that a job is typing a message, and submitted names the last whose Enter was pressed.
	delivering bool
	submitted  string

	input, tracker *supervise.Ref
	requests       []waiter
	subscriptions  []waiter
	follower       follower
	// holds is how far each wait that searches the output has got.
	holds    map[uint64]int64
	crash    crashState
	recorded recorderState
	// These timers are long, and one that is left running keeps a closed pane in memory.
	alarm, comeback, expiry, restartTimer *time.Timer
}

// An actor is a pane between two restarts.
type actor struct {
	*durable
	*session.Session
	self *supervise.Self

	// listed is the entry that the index has, and unlisted says that it may be out of date.
	listed   *index.Entry
	unlisted bool
	kernel   kernelState
	// trackerStarts counts the times that the tracker has started since it last answered.
	trackerStarts int
	lastExec      session.Exec
	// started is what loadLaunch keeps.
	started index.Launch
}

// paneKind is all that a pane takes. adapters.go says what each sort of row means.
//
// A pane sends its entry to the root, its events to the bus and its output to the recorder. It tells its
// parent overBudget and restartDue, and the root CloseDue.
var paneKind = supervise.NewKind("pane",
	// Requests that clients make, and that jobs answer in several steps.
	job(handle.exec),
	job(handle.wait),
	job(handle.awaitResponse),
	job(handle.signal),
	job(handle.prompt),
	job(handle.resume),
	job(handle.follow),
	job(handle.watch),
	job(handle.rows),
	job(handle.setRecording),
	readingJob(handle.capture),
	readingJob(handle.history),
	readingJob(handle.sendScreen),
	readingJob(handle.followOutput),
	readingJob(handle.scrollback),
	readingJob(handle.export),

	// Requests that clients make, and that the actor answers itself or passes to its input actor.
	toInput[messages.Send](),
	toInput[messages.Feed](),
	toInput[messages.InitShell](),
	onPrinted((*actor).takeHook),
	supervise.Subscription((*actor).listProcesses),
	supervise.Subscription((*actor).foreground),
	supervise.Subscription((*actor).resetScreen),
	onRequest((*actor).resize),
	onRequest((*actor).setTheme),
	onUrgentRequest((*actor).moveMark),
	onUrgentRequest((*actor).closeOnExit),
	onChange((*actor).reply),
	toInput[messages.Answer](),
	onSubscription((*actor).openQuestion),
	onRequest((*actor).markSeen),
	onRequest((*actor).listMessages),
	onRequest((*actor).cancelMessage),

	// What its jobs ask.
	onUrgentRequest((*actor).currentLog),
	onUrgentRequest((*actor).becomeFollower),
	onRequest((*actor).listCommands),
	onRequest((*actor).clockAt),
	onUrgentRequest((*actor).sendSignal),
	onSubscription((*actor).settledLog),
	onSubscription((*actor).frame),
	onSubscription((*actor).awaitOpening),
	onSubscription((*actor).printed),
	onSubscription((*actor).resumption),
	onUrgentSubscription((*actor).findExec),
	onUrgentSubscription((*actor).moreOutput),
	onUrgentSubscription((*actor).watched),
	onUrgentSubscription((*actor).described),
	onSubscriptionUrgentIf(func(w session.Wait) bool { return w.Late }, (*actor).judge),
	onSubscriptionUrgentIf(func(get getResponse) bool { return get.Late }, (*actor).response),
	supervise.Subscription((*actor).describeWork),
	supervise.Subscription((*actor).describeProcesses),
	supervise.Subscription((*actor).switchRecording),
	supervise.Subscription((*actor).typeKeys),
	onUrgentRequest((*actor).countKeys),
	toInput[typeExec](),
	toInput[cancelLine](),
	onChange((*actor).addMessage),
	onChange((*actor).awaitOutcome),
	onRequest((*actor).withdrawMessage),
	onNote((*actor).messageTyped),
	onPrinted(func(*actor, resetPrinted) {}),
	onNote((*actor).holdLog),
	onNote((*actor).releaseLog),
	onNote((*actor).unfollow),

	// What its input actor asks while it types.
	onRequestUrgentIf(func(i inspect) bool { return i.Urgent }, (*actor).inspect),
	onRequestUrgentIf(func(w noteWriting) bool { return w.Urgent }, (*actor).noteWriting),
	onUrgentRequest((*actor).noteKeys),
	onUrgentRequest((*actor).writeKeys),
	onUrgentRequest((*actor).writeStdin),
	onRequest((*actor).getStdin),
	onRequest((*actor).stopHolding),
	onRequest((*actor).checkLine),
	onRequest((*actor).beginExec),
	onSubscription((*actor).shellStarted),
	onSubscription((*actor).lineLength),
	onSubscription((*actor).leftContinuation),
	onChange((*actor).noteMessage),
	onSubscription((*actor).chunksLoaded),
	onSubscription((*actor).awaitReader),
	onSubscription((*actor).awaitEcho),
	onSubscription((*actor).awaitAnswer),
	onSubscription((*actor).awaitMarks),
	onSubscription((*actor).pasteTaken),
	onSubscription((*actor).planAnswer),
	onChange((*actor).noteAnswer),
	onSubscription((*actor).answerTaken),
	onNote((*actor).typingEnded),

	// What its tracker says.
	onNote((*actor).trackerReady),
	onNote((*actor).agentChanged),
	onNote((*actor).tick),

	// What its parent, its workspace, the root and the services ask.
	onUrgentRequest((*actor).launched),
	onUrgentRequest((*actor).retire),
	onUrgentSubscription((*actor).retired),
	onRequest((*actor).renew),
	onRequest((*actor).evictOldest),
	onUrgentRequest((*actor).filed),
	onUrgentRequest((*actor).rename),
	onRequest((*actor).returnSize),
	onUrgentRequest((*actor).relist),
	supervise.Subscription((*actor).describe),
	supervise.Subscription((*actor).seal),
	onNote((*actor).written),
	onNote((*actor).recorderRestarted),
	onNote(func(a *actor, _ serverReady) { a.cutIfFull() }),

	// News from the terminal, the kernel and its own timers.
	onNote((*actor).outputRead),
	onNote((*actor).exited),
	onNote((*actor).takeLook),
	onNote((*actor).looked),
	onNote((*actor).sampled),
	onNote((*actor).terminalFreed),
	onNote((*actor).flushDue),
	onNote(func(*actor, alarm) {}),

	supervise.Note((*actor).restore),
	supervise.Note((*actor).review),
	supervise.Note((*actor).withdrawn),
	supervise.Note((*actor).stopped),
)

// Takes reports whether a request is one for a pane's own actor.
func Takes(request any) bool { return paneKind.Takes(request) }

// spawnPane starts the actor of a process whose slot holds a record. The actor releases the slot when it stops.
func (s *Services) spawnPane(slot *ptyio.Slot, process keeper.Process, announce bool) *supervise.Ref {
	kept := &durable{
		Services: s, id: process.Pane, slot: slot, terminal: terminal{Master: process.Master, Pid: process.Pid},
		bell: &doorbell{}, exit: process.Exit, announce: announce, activity: session.NewActivity(time.Now()),
	}
	return paneKind.Spawn(s.parent, actorID(kept.id), func(self *supervise.Self) *actor {
		return &actor{durable: kept, self: self, Session: &session.Session{
			Activity: kept.activity, ID: kept.id, AgentCommands: s.Config.AgentCommands, ReadText: slot.Text,
		}}
	})
}

func actorID(pane uint64) string { return strconv.FormatUint(pane, 10) }

func (a *actor) stopped(supervise.Stopped) {
	for _, timer := range []*time.Timer{a.alarm, a.comeback, a.expiry, a.restartTimer} {
		stopTimer(timer)
	}
	if a.reader != nil {
		a.reader.Stop()
	}
	a.releaseSlot()
	a.Index.Root.Tell(index.Closed{Pane: a.id})
	if a.Exit == nil {
		a.Events.Publish(session.FactsEvent(a.Workspace, messages.PaneFacts{ID: a.id, Cwd: a.Cwd}))
	}
}

func stopTimer(timer *time.Timer) {
	if timer != nil {
		timer.Stop()
	}
}
