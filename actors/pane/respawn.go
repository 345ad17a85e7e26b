package pane

import (
	"fmt"
	"time"

	"github.com/vmihailenco/msgpack/v5"

	"tty7/actors/index"
	"tty7/actors/supervise"
	"tty7/internal/session"
	"tty7/messages"
	"tty7/ptyio/keeper"
	"tty7/ptyio/proc"
)

// The steps by which the pane's parent replaces its process. The actor, its callers and its log stay.
type (
	// getLaunch is answered by launchFacts.
	getLaunch struct{}
	// retireProcess begins a respawn, and keeps the launch that it is for, as encodeLaunch gave it. One that
	// is Automatic keeps the launch as it is, and is refused unless a restart is due.
	retireProcess struct {
		Launch             []byte
		Automatic, IfEnded bool
		// Key is the request's, and First is as in renewProcess.
		Key   string
		First []byte
	}
	// awaitRetired is answered by an inputRef once the old process's output is parsed, and its terminal let go.
	awaitRetired struct{}
	// renewProcess ends a respawn: with the record of the process that the keeper now holds, or a failure to
	// start one. It is answered by messages.Respawned.
	renewProcess struct {
		First   []byte
		Failure string
	}
	// restartDue is what a pane tells its parent when its process is to be started again.
	restartDue struct{ Pane uint64 }
)

// inputRef holds the pane's input actor, if it has one.
type inputRef struct{ Actor *supervise.Ref }

// launchFacts is how the pane was started, as far as that was kept, and its record.
type launchFacts struct {
	Launch messages.Launch
	Record []byte
}

// terminalFreed ends the job that frees the terminal of a process that has ended.
type terminalFreed struct{}

// resetTerminal cancels half a sequence, and undoes the modes that the last process may have left on.
const resetTerminal = "\x18\x1b[!p\x1b[?5;9;1000;1002;1003;1004;1006;2004;2026l\x1b[=0u\x1b[>4m"

func (a *actor) launched(getLaunch) (launchFacts, error) {
	return launchFacts{a.launch(), session.Encode(&a.Record)}, nil
}

func (a *actor) retired(awaitRetired, *session.Need) any {
	return when(inputRef{a.input}, a.Exit != nil && !a.freeing && !a.AgentChanging())
}

func (a *actor) terminalFreed(terminalFreed) { a.freeing = false }

// encodeLaunch gives the form in which a slot keeps a launch.
func encodeLaunch(launch messages.Launch) []byte {
	data, err := msgpack.Marshal(launch)
	if err != nil {
		panic(err)
	}
	return data
}

func (a *actor) launch() (launch messages.Launch) {
	_ = msgpack.Unmarshal(a.slot.Launch(a.Life.Launch), &launch) // Most shells have none.
	return launch
}

// loadLaunch keeps at hand the part of the launch that lists show.
func (a *actor) loadLaunch() {
	launch := a.launch()
	a.started = index.Launch{Argv: launch.Argv, Restart: launch.Restart, Revision: launch.Revision}
}

func (a *actor) retire(r retireProcess) (done messages.Done, err error) {
	switch {
	case r.Automatic && !a.Life.Restarting():
		return done, messages.Failf("no restart of pane %%%d is due", a.id)
	case r.IfEnded && a.Exit == nil:
		return done, messages.Failf("the process of pane %%%d is still running", a.id)
	case a.Followed() && !r.Automatic:
		return done, messages.Failf("a `tty7 run` is still following pane %%%d; end that first", a.id)
	case !r.Automatic:
		a.Life.Launch = a.slot.SaveLaunch(r.Launch, a.Life.Launch)
		a.loadLaunch()
		a.Life.Command, a.Life.Key = len(a.started.Argv) > 0, r.Key
	}
	stopTimer(a.restartTimer)
	a.BeginRespawn(r.Automatic)
	a.Life.Next, a.Life.Replaced = r.First, a.Pid
	if a.exit == nil {
		a.exit = &keeper.Exit{} // The keeper does not report the end of a process that it hangs up.
	}
	a.reader.Finish()
	a.parseLater()
	return done, nil
}

func (a *actor) renew(r renewProcess) (messages.Respawned, error) {
	if a.reader != nil {
		a.reader.Stop()
	}
	if a.input != nil {
		a.input.Stop()
		a.input = nil
	}
	process, held := a.Keeper.Process(a.id)
	if r.Failure != "" || !held {
		a.Life.Respawning, a.Life.Next, a.Life.Key = false, nil, ""
		a.say("cannot start: " + r.Failure)
		a.planRestart(false)
		return messages.Respawned{}, messages.Failf("%s", r.Failure)
	}
	first, err := session.Decode[session.Record](r.First)
	if err != nil {
		return messages.Respawned{}, err
	}
	if a.Screen.Modes().AltScreen {
		a.print("\x18\x1b[?1049l")
	}
	a.print(resetTerminal)
	a.endLine()
	a.terminal, a.exit = terminal{Master: process.Master, Pid: process.Pid}, process.Exit
	first.Pid = process.Pid
	a.Renew(first)
	a.commit()
	if first.Cols != a.Cols || first.Rows != a.Rows {
		_ = proc.Resize(process.Master, a.Cols, a.Rows)
	}
	a.startReader()
	a.orderLook()
	return messages.Respawned{Pane: a.id, Pid: a.Pid, Cursor: a.Life.Cursor}, nil
}

// print adds to the output of a pane whose reader has ended.
func (a *actor) print(text string) {
	a.slot.Log.Append([]byte(text))
	for a.behind() {
		a.parse(a.nextChunk())
	}
}

func (a *actor) endLine() {
	if a.Screen.Cursor().Col > 0 {
		a.print("\r\n")
	}
}

// say puts a line where the user will look for why the process is not running.
func (a *actor) say(text string) {
	a.endLine()
	a.print("tty7: " + text + "\r\n")
}

func (a *actor) planRestart(started bool) {
	a.PlanRestart(a.started.Restart, started)
	if a.Life.Restart.GaveUp() {
		a.say(fmt.Sprintf("gave up after %d quick failures; `tty7 pane respawn %%%d` tries again", session.MaxFailures, a.id))
	}
	a.orderRestart()
}

// orderRestart also finishes a respawn that the last server began.
func (a *actor) orderRestart() {
	stopTimer(a.restartTimer)
	if a.Life.Restarting() {
		a.restartTimer = a.parent.TellAfter(min(time.Until(time.Unix(0, a.Life.Restart.Due)), a.Life.Restart.Pause), restartDue{a.id})
	}
}
