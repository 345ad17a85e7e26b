// Package attachments keeps the files that are sent to a pane's agent, until that pane closes.
//
// The directory is the only state: PANE/ID/NAME is a whole file, and PANE/ID.part one that is arriving.
package attachments

import (
	"cmp"
	"context"
	"time"

	"tty7/actors/index"
	"tty7/actors/supervise"
	"tty7/internal/agent"
	"tty7/internal/deadline"
	"tty7/messages"
)

const (
	// sweepPause keeps a busy server from reading the directory at each change.
	sweepPause = 250 * time.Millisecond
	// An agent is recognised as soon as its process runs, and may take much longer to start.
	recognitionTime = time.Second
	startTime       = 20 * time.Second
	lookPause       = 50 * time.Millisecond
)

type actor struct {
	folder
	self  *supervise.Self
	index index.Client
	// held reports a pane whose process the keeper has, which a server that is starting may not have listed yet.
	held func(pane uint64) bool
}

var kind = supervise.NewKind("attachments",
	supervise.Task((*actor).put),
	supervise.Task(func(a *actor, _ context.Context, request messages.DropAttachment) (messages.Done, error) {
		return messages.Done{}, a.drop(request.Pane, request.ID)
	}),
	supervise.Note((*actor).started),
)

// Spawn starts the actor.
func Spawn(root index.Client, dir string, held func(pane uint64) bool) *supervise.Ref {
	return kind.Spawn(root.Root, "", func(self *supervise.Self) *actor { return &actor{folder(dir), self, root, held} })
}

func (a *actor) put(ctx context.Context, part messages.PutAttachment) (messages.Attachment, error) {
	found, err := a.index.Pane(ctx, part.Pane)
	if err != nil {
		return messages.Attachment{}, err
	}
	if found.Running() == nil {
		return messages.Attachment{}, found.NotRunning(part.Pane)
	}
	if part.Offset == 0 {
		defer a.index.Root.Tell(index.Touched{}) // The sweep must see this file, even if the pane has closed by then.
	}
	made, err := a.write(part)
	if err != nil || !part.Last {
		return made, err
	}
	var temp string
	if made.Agent, temp = a.awaitAgent(ctx, found); temp != "" {
		if made.Path, err = a.share(part.Pane, made, temp); err != nil {
			return messages.Attachment{}, a.abandon(part, err)
		}
	}
	return made, nil
}

// awaitAgent gives the slug of a pane's agent, and the directory from which it reads files, if it needs one.
// It allows for an agent that has only just been started.
func (a *actor) awaitAgent(ctx context.Context, pane index.Pane) (slug, temp string) {
	for began := time.Now(); ; {
		now, err := supervise.AskWithin[index.Entry](ctx, pane.Actor, index.Describe{})
		if slug = now.Agent.Agent; slug == "gemini" {
			temp = geminiTemp(cmp.Or(now.Agent.Cwd, now.Facts.Cwd))
		}
		unrecognised := slug == "" && time.Since(began) < recognitionTime
		starting := slug == "gemini" && temp == "" && now.Agent.Status == agent.Unknown && time.Since(began) < startTime
		if err != nil || !unrecognised && !starting || deadline.Sleep(ctx, time.Now().Add(lookPause)) != nil {
			return slug, temp
		}
	}
}

func (a *actor) started(supervise.Started) {
	life := a.self.Incarnation()
	a.self.Job(func(context.Context) {
		for seen := uint64(0); deadline.Sleep(life, time.Now().Add(sweepPause)) == nil; {
			var err error
			if seen, err = a.index.AwaitChange(life, seen); err != nil || !a.sweep(life) {
				seen = 0
			}
		}
	})
}

// sweep removes what no pane needs. It reports false if it is to look again although nothing changes.
func (a *actor) sweep(ctx context.Context) (settled bool) {
	ids := a.panes()
	if len(ids) == 0 {
		return true
	}
	panes, err := a.index.Panes(ctx, ids...)
	settled = err == nil
	for i, found := range panes {
		switch id := ids[i]; {
		case found.Entry != nil:
			settled = !a.dropAbandoned(id, time.Now()) && settled
		case a.held(id):
			settled = false
		default:
			a.dropPane(id)
		}
	}
	return settled
}
