package pane

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"slices"
	"time"

	"tty7/actors/supervise"
	"tty7/internal/agent"
	"tty7/internal/session"
	"tty7/messages"
	"tty7/ptyio"
)

// replaceProcess is answered by messages.Respawned. One that is Automatic has no caller.
type replaceProcess struct {
	Request   messages.RespawnPane
	Key       string
	Automatic bool
	// Deadline, if set, is when the new process may no longer be started.
	Deadline time.Time
}

// Respawn replaces the process of a pane that is open. It fails with CauseNoPane for any other.
func (p Parent) Respawn(request messages.RespawnPane, key string, deadline time.Time) (messages.Respawned, error) {
	// Once the old process has been hung up the rest must follow, so there is no giving up.
	return supervise.Await[messages.Respawned](context.Background(), p.Actor(), replaceProcess{Request: request, Key: key, Deadline: deadline})
}

func (a *parentActor) restart(due restartDue) {
	a.respawn(replaceProcess{Request: messages.RespawnPane{Pane: due.Pane}, Automatic: true}, nil)
}

func (a *parentActor) respawn(r replaceProcess, caller *supervise.Caller) {
	id := r.Request.Pane
	a.self.Enqueue(supervise.Operation{Caller: caller, Groups: groups(id), Parallel: true, Run: func(context.Context, supervise.Turn) (any, error) {
		if running := a.find(id); running != nil {
			if reply, err := a.replace(running, r); !errors.Is(err, supervise.ErrGone) {
				return reply, err
			}
		}
		return nil, messages.NoPane(id)
	}})
}

// replace is the job of a respawn. What a user asks for is checked before the old process is ended.
func (s *Services) replace(actor *supervise.Ref, r replaceProcess) (none messages.Respawned, err error) {
	was, err := supervise.Ask[launchFacts](actor, getLaunch{})
	if err != nil {
		return none, err
	}
	record, err := session.Decode[session.Record](was.Record)
	if err != nil {
		return none, err
	}
	switch again := r.Key != "" && r.Key == record.Life.Key; {
	case again && !record.Life.Respawning:
		return messages.Respawned{Pane: r.Request.Pane, Pid: record.Pid, Cursor: record.Life.Cursor}, nil
	case record.Life.Next != nil && (again || r.Automatic):
		// The last server died in this respawn, whose launch is kept without its shell.
		pending, _ := session.Decode[session.Record](record.Life.Next)
		record.Shell, record.Cwd, r.Request.IfEnded = cmp.Or(pending.Shell, record.Shell), cmp.Or(pending.Cwd, record.Cwd), false
	}
	var next prepared
	launch, failure := relaunch(was.Launch, &record, r.Request)
	if failure == nil {
		next, failure = s.prepare(Open{Launch: launch, ID: r.Request.Pane, Workspace: record.Workspace}, record.Lineage)
	}
	if failure == nil {
		next.first.Conversation = record.LastConversation()
		failure = spawnFailure(next.process.Check(), launch.Argv)
	}
	if failure != nil && !r.Automatic {
		return none, failure
	}
	retire := retireProcess{Launch: next.kept, Automatic: r.Automatic, IfEnded: r.Request.IfEnded, Key: r.Key, First: session.Encode(&next.first)}
	if _, err := supervise.Ask[messages.Done](actor, retire); err != nil {
		return none, err
	}
	typing, err := supervise.Await[inputRef](context.Background(), actor, awaitRetired{})
	if err != nil {
		return none, err
	}
	failure = cmp.Or(s.Keeper.Close(r.Request.Pane), failure)
	if typing.Actor != nil {
		ctx, cancel := context.WithTimeout(context.Background(), openTime)
		defer cancel()
		retireInput(ctx, typing.Actor)
	}
	if failure == nil {
		next.process.Deadline, next.first.Life.Started = cmp.Or(r.Deadline, time.Now().Add(openTime)), time.Now().UnixNano()
		_, failure = s.Keeper.Spawn(next.process)
	}
	renew := renewProcess{First: session.Encode(&next.first)}
	if failure != nil {
		renew.Failure = failure.Error()
	}
	return supervise.Await[messages.Respawned](context.Background(), actor, renew)
}

// relaunch fills in what a request leaves empty from how the pane was started.
func relaunch(was messages.Launch, record *session.Record, request messages.RespawnPane) (messages.Launch, error) {
	asked := request.Launch
	launch, last := was, record.LastConversation()
	slug, _ := agent.Recognise(was.Argv, nil)
	switch {
	case request.Afresh:
		launch = asked
	case len(asked.Argv) > 0 || asked.Shell != "":
		launch.Argv, launch.Env, launch.Revision = asked.Argv, nil, asked.Revision
		if len(asked.Argv) == 0 {
			launch.Restart = ""
		}
	case record.IsCommand() && last.Argv != nil && (request.Resume || slug == last.Agent || len(was.Argv) == 0):
		launch.Argv = last.Argv // The first command would do its task again.
	case record.IsCommand() && len(was.Argv) == 0:
		return launch, messages.Failf("the command of pane %%%d was not kept, since it is too long or an earlier tty7 started it; give it after --", request.Pane)
	}
	if !request.Afresh {
		launch.Dir, launch.Shell = cmp.Or(asked.Dir, was.Dir, existing(record.Cwd)), cmp.Or(asked.Shell, record.Shell)
		launch.Restart = cmp.Or(asked.Restart, launch.Restart)
		// The last setting of a variable wins, and the list must not grow with each respawn.
		launch.SetEnv = append(slices.DeleteFunc(slices.Clone(was.SetEnv), func(entry string) bool { return slices.Contains(asked.SetEnv, entry) }), asked.SetEnv...)
	}
	if len(launch.Env) == 0 {
		launch.Env = asked.Env
	}
	launch.Name, launch.Cols, launch.Rows = "", record.Cols, record.Rows
	return launch, nil
}

func existing(dir string) string {
	dir, _ = Directory(dir)
	return dir
}

// keep gives the part of a launch that a respawn will need. That is nothing for most shells, which so
// take no memory for it.
func keep(launch messages.Launch, dir string) ([]byte, error) {
	launch.Name, launch.Shell, launch.Cols, launch.Rows, launch.Dir = "", "", 0, 0, dir
	if len(launch.SetEnv) == 0 {
		launch.SetEnv = nil
	}
	if len(launch.Argv) == 0 {
		launch.Argv, launch.Dir, launch.Env = nil, "", nil
	}
	if reflect.ValueOf(launch).IsZero() {
		return nil, nil
	}
	kept := encodeLaunch(launch)
	if len(kept) > ptyio.MaxLaunch && session.Restarts(launch.Restart) {
		return nil, messages.Failf("a command that is restarted may have %d KiB of arguments and variables, and this has %d", ptyio.MaxLaunch>>10, len(kept)>>10+1)
	}
	if len(kept) > ptyio.MaxLaunch {
		launch.Env = nil // A respawn then has its caller's.
		kept = encodeLaunch(launch)
	}
	if len(kept) > ptyio.MaxLaunch {
		kept = encodeLaunch(messages.Launch{Dir: launch.Dir})
	}
	return kept, nil
}
