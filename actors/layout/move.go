package layout

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/google/uuid"

	"tty7/actors/pane"
	"tty7/actors/supervise"
	"tty7/internal/layout/plan"
	"tty7/internal/layout/store"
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

// Move has two workspaces, which may be the same, make a MovePane, a SwapPanes or a TransferTab whose
// tab is given by its id. from is zero for a pane that no tab holds.
func Move[Request messages.Request[Reply], Reply any](ctx context.Context, request Request, from, to Owner) (Reply, error) {
	m := move[Request]{request, from, to}
	reply, err := supervise.Await[Reply](ctx, m.owners()[0].Actor, m)
	if errors.Is(err, supervise.ErrGone) {
		err = ErrMoved // The next attempt finds out what has gone.
	}
	return reply, err
}

func init() {
	onMove(operation.movePane)
	onMove(func(_ operation, p *plan.Plan, m move[messages.SwapPanes]) (messages.PanesSwapped, error) {
		err := p.Swap(m.Request.Pane, m.Request.With)
		return messages.PanesSwapped{Swapped: []messages.Place{p.Place(m.Request.Pane), p.Place(m.Request.With)}}, err
	})
	onMove(func(_ operation, p *plan.Plan, m move[messages.TransferTab]) (messages.TabTransferred, error) {
		at, err := p.Transfer(m.Request.Tab, m.To.Workspace, m.Request.To)
		return messages.TabTransferred{Tab: m.Request.Tab, To: at, Workspace: m.To.Workspace}, err
	})
}

func onMove[Request, Reply any](edit func(operation, *plan.Plan, move[Request]) (Reply, error)) {
	onOperation(func(op operation, m move[Request]) (reply Reply, err error) {
		owners := m.owners()
		if last := owners[len(owners)-1]; last.Workspace != op.workspace {
			// This turn must be held until the other workspace has answered, even if the caller leaves.
			return supervise.Await[Reply](context.Background(), last.Actor, m)
		}
		p, err := op.plan(owners)
		if err == nil {
			reply, err = edit(op, p, m)
		}
		if errors.Is(err, plan.ErrElsewhere) || messages.CauseOf(err) == messages.CauseNoWorkspace {
			return reply, ErrMoved
		}
		if err != nil {
			return reply, err
		}
		return reply, op.carryOut(p, owners)
	})
}

func (op operation) plan(owners []Owner) (*plan.Plan, error) {
	workspaces := make([]plan.Workspace, len(owners))
	for i, owner := range owners {
		row, err := op.Store.Workspace(owner.Workspace)
		if err != nil {
			return nil, err
		}
		workspaces[i] = plan.Workspace{ID: row.ID, Active: row.ActiveTab}
		if workspaces[i].Tabs, err = op.Store.Tabs(row.ID); err != nil {
			return nil, err
		}
	}
	return plan.New(workspaces...), nil
}

func (op operation) movePane(p *plan.Plan, m move[messages.MovePane]) (place messages.Place, err error) {
	id := m.Request.Pane
	if m.From.Actor == nil {
		row, err := op.unfiled(id)
		if err != nil {
			return place, err
		}
		p.Adopt(row)
	}
	if m.Request.Beside != 0 {
		err = p.Beside(m.Request)
	} else {
		err = p.NewTab(id, m.To.Workspace, uuid.NewString())
	}
	return p.Place(id), err
}

// unfiled gives the row of a pane that lives in no tab.
func (op operation) unfiled(id uint64) (store.Pane, error) {
	if _, err := op.Store.Pane(id); err == nil {
		return store.Pane{}, ErrMoved
	}
	entries, err := op.Directory.Get(context.Background(), id)
	if err != nil {
		return store.Pane{}, err
	}
	if len(entries) == 0 || !entries[0].MayBeUnfiled {
		return store.Pane{}, messages.NoPane(id)
	}
	return entries[0].Row, nil
}

func (op operation) carryOut(p *plan.Plan, owners []Owner) error {
	outcome, err := p.Finish()
	if err != nil {
		return err
	}
	op.Events.Announce(func() []messages.Event {
		if err = op.Store.Rearrange(outcome.Change); err != nil {
			return nil
		}
		return outcome.Events
	})
	if err != nil {
		return err
	}
	var changed reload
	for _, tab := range outcome.Change.Tabs {
		changed.Tabs = append(changed.Tabs, tab.ID)
	}
	for _, owner := range owners {
		owner.Actor.Tell(changed)
	}
	// A pane that a crash keeps from hearing this is put right by the next server.
	for _, place := range outcome.Arrivals {
		if entries, _ := op.Directory.Get(context.Background(), place.Pane); len(entries) > 0 {
			_, _ = supervise.Ask[messages.Done](entries[0].Actor, pane.Filed{Workspace: place.Workspace})
		}
	}
	return nil
}
