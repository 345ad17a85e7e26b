package repository

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"strings"

	"tty7/actors/index"
	"tty7/actors/supervise"
	"tty7/internal/git"
	"tty7/messages"
)

// A script runs in a pane that no tab holds. So it can be watched, it outlasts a crash of the server, and it
// ends with `server stop`.

// lastLines is how much of a failed script's output is reported.
const lastLines = 40

// label is in the key of every pane that is started for a worktree.
func label(w git.Worktree) string {
	return fmt.Sprintf("worktree %.12x", sha256.Sum256([]byte(w.ID)))
}

// chooseScript gives the path of a worktree's script, or nothing if none is to run. flag is that of its verb.
func (v visit) chooseScript(w git.Worktree, name string, consent messages.Consent, flag string) (string, error) {
	path, trusted := v.repo.Own(w, name)
	switch {
	case consent == messages.Never, path == "" && consent == messages.IfTrusted:
		return "", nil
	case path == "":
		return "", messages.Failf("cannot run %s, since there is none; leave out --%s", name, flag)
	case !trusted && consent != messages.Always:
		return "", messages.Failf("%s on branch %s differs from the main checkout's; read it, and pass --%s to run it or --no-%[3]s to skip it", name, w.Branch, flag)
	}
	return path, nil
}

// runScript streams a script's output to the caller, and gives its failure if it has one. A script that an
// earlier sending of the request started is followed, not started again. passed is called before its pane goes.
func (v visit) runScript(ctx context.Context, w git.Worktree, name, path string, passed func() error) (*messages.FailedCheck, error) {
	if err := git.CheckScript(path); err != nil {
		return nil, err
	}
	relay := &relay{out: supervise.Unbuffered(supervise.OriginOf(ctx).Stream)}
	exited, err := index.Do(index.WithStream(ctx, relay), v.Index, messages.Run{Key: label(w) + name, Launch: messages.Launch{
		// Nobody is there to answer a question.
		Argv: []string{"/bin/sh", "-c", `exec "$0" </dev/null`, path}, Dir: w.Path, Env: v.Env,
		SetEnv: []string{"TTY7_REPO=" + v.repo.Root, "TTY7_WORKTREE=" + w.Word(), "PAGER=cat", "GIT_PAGER=cat"},
	}})
	if relay.pane != 0 {
		defer v.closeOwn(relay.pane)
	}
	switch {
	case err != nil:
		return nil, err
	case exited.Exit == 0:
		return nil, passed()
	}
	end, _ := v.Index.Tail(ctx, relay.pane, nil, lastLines)
	return &messages.FailedCheck{Script: name, Exit: exited.Exit, Output: end}, nil
}

// closeOwn closes a script's pane, which is the server's own and so not for the guard to protect.
func (v visit) closeOwn(pane uint64) {
	_, _ = index.Do(context.Background(), v.Index, messages.ClosePane{Pane: pane})
}

// closeScripts ends those that a caller who never came back has left in a worktree.
func (v visit) closeScripts(ctx context.Context, w git.Worktree, names ...string) error {
	open, err := v.Index.Open(ctx)
	for _, p := range open {
		for _, name := range names {
			if p.Unfiled() && strings.HasPrefix(p.Key, label(w)+name) {
				v.closeOwn(p.Row.ID)
			}
		}
	}
	return err
}

// A relay is the stream of a script's run. It passes the output on with the line ends of a file.
type relay struct {
	out  io.Writer
	pane uint64
	// afterReturn says that a carriage return is held back, since a newline may follow it.
	afterReturn bool
}

func (r *relay) Write(data []byte) (int, error) {
	text := data
	if r.afterReturn {
		text = append([]byte("\r"), data...)
	}
	text, r.afterReturn = bytes.CutSuffix(text, []byte("\r"))
	_, err := r.out.Write(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")))
	return len(data), err
}

func (r *relay) Send(batch ...messages.Message) (err error) {
	for _, message := range batch {
		switch m := message.(type) {
		case messages.PaneMade:
			r.pane = m.Pane
		case messages.Output:
			_, err = r.Write(m.Data)
		}
	}
	return err
}
