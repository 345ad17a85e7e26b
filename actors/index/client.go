package index

import (
	"context"
	"errors"
	"fmt"

	"tty7/actors/receipts"
	"tty7/actors/supervise"
	"tty7/internal/layout"
	"tty7/messages"
)

// maxMoves is how often a request follows its target to another place.
const maxMoves = 100

// ErrMoved asks for a request's address to be resolved again.
var ErrMoved = messages.CauseMoved.Failf("the pane or tab kept moving while the request waited, so nothing was done")

// What the root takes for its index. It also takes an *Entry and a layout.Change.
type (
	// Routed is a client's request, for whichever actor owns what it names. Orphaned says that the last
	// one to have it stopped without an answer.
	Routed struct {
		Request  messages.Packed
		Orphaned bool
	}
	// Closed is a pane's last word.
	Closed struct{ Pane uint64 }
	// GetPanes is answered by a []Pane: one for each id, with Open all that have an actor, or All.
	GetPanes struct {
		Panes     []uint64
		Open, All bool
	}
	// GetWorkspace is answered by the *layout.Workspace that an address names.
	GetWorkspace struct{ Address string }
	// GetTab is answered by the *layout.Tab that an address names.
	GetTab struct{ Address string }
	// GetOwner is answered by the *supervise.Ref of the workspace with this id.
	GetOwner struct{ Workspace string }
	// GetOpening is answered by an Opening.
	GetOpening struct {
		Pane, Maker uint64
		Key, Name   string
	}
	// AwaitChange is answered by a uint64 that counts the changes in what the lists show, once that is not Seen.
	// It is never 0. Touched tells of such a change outside the index.
	AwaitChange struct{ Seen uint64 }
	Touched     struct{}
	// Flush is answered by Done once every pane's row so far is stored. After a Final one no more are.
	Flush struct{ Final bool }
)

// An Opening is what bears on a pane that is about to be opened.
type Opening struct {
	// Existing has the id or the key that was asked about.
	Existing     Pane
	MakerLineage []uint64
	// Namesake is the pane that has the name, and no tab.
	Namesake uint64
	Theme    *messages.Theme
}

// What a pane takes for the index.
type (
	// Describe is answered by the pane's Entry: after a look at the kernel and any news of its agent,
	// unless it is wanted AsKnown.
	Describe struct{ AsKnown bool }
	// Announce has the pane send its entry again. It is answered by Done.
	Announce struct{}
)

// A Client is how jobs reach the root.
type Client struct{ Root, Receipts *supervise.Ref }

// Route gives a request to its owner on behalf of the Origin of ctx, to which the guard applies. A job may
// call it for a step of its own request. A step that is Keyed gets a key made from that request's, so
// it too happens once; there can be one such step of each kind for each target.
func (c Client) Route(ctx context.Context, request messages.Message) (messages.Message, error) {
	origin := *supervise.OriginOf(ctx)
	switch traits, _ := messages.TraitsOf(request); {
	case traits.Repeat != messages.Keyed:
		origin.Key = ""
	case origin.Routed && origin.Key != "":
		origin.Key = fmt.Sprint(origin.Key, "/", traits.Name, "/", traits.Touches.Pane, traits.Touches.Address)
	}
	origin.Routed, origin.Again, origin.Workspace, origin.Tab = true, false, "", ""
	ctx = supervise.WithOrigin(ctx, &origin)
	if origin.Key == "" {
		return c.follow(ctx, request)
	}
	return receipts.Once(ctx, c.Receipts, &origin, func() (messages.Message, error) { return c.follow(ctx, request) })
}

// CheckOnce is for a request whose own work would make its check fail, as a removal's does. If the request
// comes again, it gets the outcome that the check had the first time.
func (c Client) CheckOnce(ctx context.Context, check func() error) error {
	origin := *supervise.OriginOf(ctx)
	if origin.Key == "" {
		return check()
	}
	origin.Key += "/check"
	_, err := receipts.Once(ctx, c.Receipts, &origin, func() (messages.Message, error) { return messages.Done{}, check() })
	return err
}

// follow asks the root again for a pane or tab that moves while the request is on its way to it.
func (c Client) follow(ctx context.Context, request messages.Message) (reply messages.Message, err error) {
	routed := Routed{Request: messages.Packed{Message: request}}
	for range maxMoves {
		reply, err = supervise.Await[messages.Message](ctx, c.Root, routed)
		if routed.Orphaned = errors.Is(err, supervise.ErrGone); !routed.Orphaned && messages.CauseOf(err) != messages.CauseMoved {
			return reply, err
		}
	}
	return nil, ErrMoved
}

// Do is Route for a request whose type is known.
func Do[Reply any](ctx context.Context, c Client, request messages.Request[Reply]) (Reply, error) {
	answer, err := c.Route(ctx, request)
	reply, _ := answer.(Reply)
	return reply, err
}

// Panes gives a Pane for each id, as it last was. Look brings them up to date.
func (c Client) Panes(ctx context.Context, ids ...uint64) ([]Pane, error) {
	return supervise.AskWithin[[]Pane](ctx, c.Root, GetPanes{Panes: ids})
}

// Pane is Panes for one.
func (c Client) Pane(ctx context.Context, id uint64) (Pane, error) {
	found, err := c.Panes(ctx, id)
	if err != nil {
		return Pane{}, err
	}
	return found[0], nil
}

// Open lists the panes that have an actor, by id.
func (c Client) Open(ctx context.Context) ([]Pane, error) {
	return supervise.AskWithin[[]Pane](ctx, c.Root, GetPanes{Open: true})
}

// Workspace finds the one that an address names.
func (c Client) Workspace(ctx context.Context, address string) (*layout.Workspace, error) {
	return supervise.AskWithin[*layout.Workspace](ctx, c.Root, GetWorkspace{address})
}

// Tab finds the one that an address names.
func (c Client) Tab(ctx context.Context, address string) (*layout.Tab, error) {
	return supervise.AskWithin[*layout.Tab](ctx, c.Root, GetTab{address})
}

// Owner is the actor of the workspace with this id.
func (c Client) Owner(ctx context.Context, workspace string) (*supervise.Ref, error) {
	return supervise.AskWithin[*supervise.Ref](ctx, c.Root, GetOwner{workspace})
}

// AwaitChange returns the count of changes once it is not seen, and so with 0 at once.
func (c Client) AwaitChange(ctx context.Context, seen uint64) (uint64, error) {
	return supervise.Await[uint64](ctx, c.Root, AwaitChange{seen})
}

// Save returns once every pane's row is in the store, with the present directory of each of these.
func (c Client) Save(panes ...Pane) error {
	look(context.Background(), saveTime, panes, func(*Entry) bool { return true })
	_, err := supervise.Ask[messages.Done](c.Root, Flush{})
	return err
}

// Freeze stores what is known now, and nothing later. At a shutdown the panes' programs are
// signalled along with the server, and an agent that ends so must still be resumable.
func (c Client) Freeze() error {
	_, err := supervise.Ask[messages.Done](c.Root, Flush{Final: true})
	return err
}
