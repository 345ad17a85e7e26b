package panes

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"slices"
	"time"

	"tty7/actors/internal/input"
	"tty7/actors/pane"
	"tty7/actors/supervise"
	"tty7/internal/pane/restart"
	"tty7/internal/pane/session"
	"tty7/messages"
	"tty7/ptyio"
)

type (
	// respawn is answered by messages.Respawned. One that is Automatic has no caller.
	respawn struct {
		Request   messages.RespawnPane
		Automatic bool
	}
	respawned struct{ Pane uint64 }
)

// A replacement is a respawn in progress, with those of the same pane that wait for it.
type replacement struct {
	done    chan struct{}
	waiting []parked
}

func init() {
	supervise.OnSubscription(kind, (*actor).respawn)
	supervise.OnNote(kind, func(a *actor, due pane.RestartDue) {
		a.respawn(respawn{Request: messages.RespawnPane{Pane: due.Pane}, Automatic: true}, nil)
	})
	supervise.OnNote(kind, (*actor).respawned)
}

// Respawn replaces the process of a pane that is open. It fails with CauseNoPane for any other.
func (p Parent) Respawn(request messages.RespawnPane) (messages.Respawned, error) {
	// Once the old process has been hung up the rest must follow, so there is no giving up.
	return supervise.Await[messages.Respawned](context.Background(), p.Actor, respawn{Request: request})
}

func (a *actor) respawn(r respawn, caller *supervise.Caller) {
	id := r.Request.Pane
	found, running := a.children[id]
	if !running {
		caller.Fail(messages.NoPane(id))
		return
	}
	if earlier := a.replacing[id]; earlier != nil {
		earlier.waiting = append(earlier.waiting, parked{caller, r})
		return
	}
	self, services, done := a.self.Ref, a.Services, make(chan struct{})
	a.replacing[id] = &replacement{done: done}
	self.Job(func(context.Context) {
		var reply messages.Respawned
		err := self.Try(func() (err error) {
			reply, err = services.replace(found.Actor, r)
			return err
		})
		if errors.Is(err, supervise.ErrGone) {
			err = messages.NoPane(id)
		}
		self.Tell(respawned{id})
		close(done)
		caller.Answer(reply, err)
	})
}

func (a *actor) respawned(r respawned) {
	waiting := a.replacing[r.Pane].waiting
	delete(a.replacing, r.Pane)
	if found, running := a.children[r.Pane]; running {
		if process, held := a.Keeper.Process(r.Pane); held {
			found.master = process.Master
			a.children[r.Pane] = found
		}
	}
	for _, next := range waiting {
		a.respawn(next.request.(respawn), next.caller)
	}
}

// replace is the job of a respawn. What a user asks for is checked before the old process is ended.
func (s Services) replace(actor *supervise.Ref, r respawn) (none messages.Respawned, err error) {
	was, err := supervise.Ask[pane.Launched](actor, pane.GetLaunch{})
	if err != nil {
		return none, err
	}
	record, err := session.Decode[session.Record](was.Record)
	if err != nil {
		return none, err
	}
	var next prepared
	launch, failure := relaunch(was.Launch, &record, r.Request)
	if failure == nil {
		next, failure = s.prepare(Open{Launch: launch, ID: r.Request.Pane, Workspace: record.Workspace}, record.Lineage)
	}
	if failure == nil {
		failure = spawnFailure(next.process.Check(), launch.Argv)
	}
	if failure != nil && !r.Automatic {
		return none, failure
	}
	if _, err := supervise.Ask[messages.Done](actor, pane.Retire{Launch: next.kept, Automatic: r.Automatic, IfEnded: r.Request.IfEnded}); err != nil {
		return none, err
	}
	typing, err := supervise.Await[pane.Input](context.Background(), actor, pane.Retired{})
	if err != nil {
		return none, err
	}
	failure = cmp.Or(s.Keeper.Close(r.Request.Pane), failure)
	if typing.Actor != nil {
		ctx, cancel := context.WithTimeout(context.Background(), openTime)
		defer cancel()
		input.Retire(ctx, typing.Actor)
	}
	if failure == nil {
		next.process.Deadline, next.first.Life.Started = time.Now().Add(openTime), time.Now().UnixNano()
		_, failure = s.Keeper.Spawn(next.process)
	}
	renew := pane.Renew{First: session.Encode(&next.first)}
	if failure != nil {
		renew.Failure = failure.Error()
	}
	return supervise.Await[messages.Respawned](context.Background(), actor, renew)
}

// relaunch fills in what a request leaves empty from how the pane was started.
func relaunch(was messages.Launch, record *session.Record, request messages.RespawnPane) (messages.Launch, error) {
	asked := request.Launch
	launch := was
	switch {
	case request.Afresh:
		launch = asked
	case len(asked.Argv) > 0 || asked.Shell != "":
		launch.Argv, launch.Env, launch.Revision = asked.Argv, nil, asked.Revision
		if len(asked.Argv) == 0 {
			launch.Restart = ""
		}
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
	dir, _ = pane.Directory(dir)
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
	kept := pane.EncodeLaunch(launch)
	if len(kept) > ptyio.MaxLaunch && restart.Applies(launch.Restart) {
		return nil, messages.Failf("a command that is restarted may have %d KiB of arguments and variables, and this has %d", ptyio.MaxLaunch>>10, len(kept)>>10+1)
	}
	if len(kept) > ptyio.MaxLaunch {
		launch.Env = nil // A respawn then has its caller's.
		kept = pane.EncodeLaunch(launch)
	}
	if len(kept) > ptyio.MaxLaunch {
		kept = pane.EncodeLaunch(messages.Launch{Dir: launch.Dir})
	}
	return kept, nil
}
