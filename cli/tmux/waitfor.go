package tmux

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"net/url"

	"tty7/internal/wire"
	"tty7/messages"
)

// A channel is two labels. The one for signals is absent, or signalled, or a token that is new for
// each set of waiters, who wait for it to change. The one for the lock is absent or a token.
const signalled = "signalled"

func (r *invocation) waitFor(a args) error {
	name := "signal/" + url.PathEscape(a.Operands[0])
	if !a.Has('S') && (a.Has('L') || a.Has('U')) {
		name = "lock/" + url.PathEscape(a.Operands[0])
	}
	for {
		stored, err := r.data(name)
		now, next, waits := string(stored[""]), "", false
		switch {
		case err != nil:
			return err
		case a.Has('S') && now == "":
			next = signalled
		case a.Has('S'):
		case a.Has('L'):
			next, waits = cmp.Or(now, newToken()), now != ""
		case a.Has('U') && now == "":
			return fmt.Errorf("channel %s not locked", a.Operands[0])
		case !a.Has('U') && now != signalled:
			next, waits = cmp.Or(now, newToken()), true
		}
		if r.putData("", name, []byte(next)); !waits {
			return nil
		}
		if err := r.release(); err != nil {
			return err
		}
		if err := r.awaitData(r.ctx, name, next); err != nil || !a.Has('L') {
			return err
		}
		if err := r.open(false, 0); err != nil {
			return err
		}
		r.changing = true
	}
}

// awaitData returns once a label no longer has a value, across any crash of the server.
func (r *invocation) awaitData(ctx context.Context, name, while string) error {
	return wire.Resume(ctx, r.Client, func() error {
		_, err := wire.Call(ctx, r.Client, messages.AwaitLabel{Key: r.dataKey(name), While: []byte(while)})
		return err
	})
}

// newToken is unique, not secret. crypto/rand would slow the start of every call.
func newToken() string { return fmt.Sprintf("%016x%016x", rand.Uint64(), rand.Uint64()) }
