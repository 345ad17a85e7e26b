package workspace

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/google/uuid"

	"tty7/actors/index"
	"tty7/actors/pane"
	"tty7/actors/supervise"
	"tty7/internal/layout"
	"tty7/messages"
)

// An Owner is a workspace and its actor.
type Owner struct {
	Workspace string
	Actor     *supervise.Ref
}

// A move is a request that needs the turn of each of its Owners. Each, while it has its own, passes
// the move to the next, and the last makes it. They are in the order of their ids, so that two
// moves never wait for each other.
type move[Request any] struct {
	Request  Request
	From, To Owner
}

func (m move[Request]) owners() []Owner {
	owners := slices.DeleteFunc([]Owner{m.From, m.To}, func(o Owner) bool { return o.Actor == nil })
	slices.SortFunc(owners, func(a, b Owner) int { return strings.Compare(a.Workspace, b.Workspace) })
	return slices.Compact(owners)
}

// Move has two workspaces, which may be the same, answer a MovePane, a SwapPanes or a TransferTab.
// from is zero for a pane that no tab holds.
func Move[Request any](caller *supervise.Caller, request Request, from, to Owner) {
	m := move[Request]{request, from, to}
	caller.Forward(m.owners()[0].Actor, m)
}

// moving is the row for a move.
func moving[Request, Reply any](apply func(operation, *layout.Plan, move[Request]) (Reply, error)) supervise.Handler[workspace] {
	return queued(func(op operation, m move[Request]) (reply Reply, err error) {
		owners := m.owners()
		if last := owners[len(owners)-1]; last != op.Owner {
			// This turn must be held until the other workspace has answered, even if the caller leaves.
			return supervise.Await[Reply](context.WithoutCancel(op.ctx), last.Actor, m)
		}
		plan, err := op.plan(owners...)
		if err == nil {
			reply, err = apply(op, plan, m)
		}
		if err != nil {
			return reply, err
		}
		change, err := op.commit(plan, reply, owners...)
		if err == nil {
			op.tellArrivals(change)
		}
		return reply, err
	})
}

// tellArrivals ignores failures. A pane that a crash keeps from hearing this is put right by the next server.
func (op operation) tellArrivals(change layout.Change) {
	for _, place := range change.Arrivals {
		if found, _ := op.Index.Pane(context.Background(), place.Pane); found.Running() != nil {
			_, _ = supervise.Ask[messages.Done](found.Actor, pane.Filed{Workspace: place.Workspace})
		}
	}
}

func (op operation) movePane(p *layout.Plan, m move[messages.MovePane]) (place messages.Place, err error) {
	id := m.Request.Pane
	if m.From.Actor == nil {
		found, err := op.Index.Pane(context.Background(), id)
		if err != nil || !found.Unfiled() {
			return place, cmp.Or(err, error(index.ErrMoved))
		}
		p.File(found.Row)
	}
	if m.Request.Beside != 0 {
		err = p.Beside(m.Request)
	} else {
		err = p.NewTab(id, m.To.Workspace, uuid.NewString())
	}
	return p.Place(id), err
}

func (operation) swapPanes(p *layout.Plan, m move[messages.SwapPanes]) (messages.PanesSwapped, error) {
	err := p.Swap(m.Request.Pane, m.Request.With)
	return messages.PanesSwapped{Swapped: []messages.Place{p.Place(m.Request.Pane), p.Place(m.Request.With)}}, err
}

func (op operation) transferTab(p *layout.Plan, m move[messages.TransferTab]) (messages.TabTransferred, error) {
	at, err := p.MoveTab(op.origin.Tab, m.To.Workspace, m.Request.To)
	return messages.TabTransferred{Tab: op.origin.Tab, To: at, Workspace: m.To.Workspace}, err
}
