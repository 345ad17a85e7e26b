package actors

import (
	"tty7/actors/internal/terminal"
	"tty7/actors/layout"
	"tty7/actors/supervise"
	"tty7/messages"
)

// A route says who does the work of one kind of request.
type route struct {
	// forward runs in the root, and passes the caller on to the actor that owns the work.
	forward func(*root, request, permit, *supervise.Caller)
	// job is the alternative: the connection does the work, once the root has given it a permit.
	job func(*call, messages.Message) (messages.Message, error)

	// needsCaller asks for request.From, which takes a look at the kernel.
	needsCaller bool
	// needsOwner asks for the workspace of a pane, which takes a look at the store.
	needsOwner bool
	// spawnsWorkspace makes the permit's Owner the actor of a workspace that does not exist yet.
	spawnsWorkspace bool
	// outlivesCaller keeps the request from being withdrawn when its client hangs up.
	outlivesCaller bool
}

// routes is by wire name, and does not change once the program has started.
var routes = map[string]route{}

func addRoute[R messages.Request[Reply], Reply any](r route) {
	var zero R
	routes[zero.Spec().Name] = r
}

// toPane has the pane that a request names answer it.
func toPane[R messages.Request[Reply], Reply any]() {
	addRoute[R](route{forward: func(_ *root, req request, found permit, caller *supervise.Caller) {
		typed := req.Message.Message.(R)
		if err := found.running(typed.Spec().Touches.Pane); err != nil {
			caller.Fail(err)
		} else {
			caller.Forward(found.Actor, typed)
		}
	}})
}

// toWorkspace has the workspace that a request names, or that holds its tab, answer it.
func toWorkspace[R messages.Request[Reply], Reply any]() {
	toWorkspaceElse[R](nil)
}

// toWorkspaceElse is toWorkspace for a request that names a pane, which may be running in no tab.
func toWorkspaceElse[R messages.Request[Reply], Reply any](unfiled func(*root, R, *supervise.Caller)) {
	addRoute[R](route{needsCaller: true, needsOwner: true, forward: func(r *root, req request, found permit, caller *supervise.Caller) {
		switch typed := req.Message.Message.(R); {
		case found.Owner != nil:
			caller.Forward(found.Owner, layout.Routed[R]{Request: typed, Tab: found.Tab, Maker: req.From})
		case r.panes[typed.Spec().Touches.Pane].MayBeUnfiled && unfiled != nil:
			unfiled(r, typed, caller)
		default:
			caller.Fail(missing(typed.Spec().Touches))
		}
	}})
}

// handle makes a request a job of its connection. That is for one that streams, or only reads.
func handle[R messages.Request[Reply], Reply any](job func(*call, R) (Reply, error)) {
	addRoute[R](route{job: asJob(job)})
}

// handlePane is handle for a request that names a running pane.
func handlePane[R messages.Request[Reply], Reply any](job func(*call, terminal.Pane, R) (Reply, error)) {
	handle(func(c *call, request R) (reply Reply, err error) {
		id := request.Spec().Touches.Pane
		if err := c.permit.running(id); err != nil {
			return reply, err
		}
		return job(c, terminal.Pane{ID: id, Actor: c.permit.Actor, Memory: c.Memory}, request)
	})
}

func asJob[R messages.Request[Reply], Reply any](job func(*call, R) (Reply, error)) func(*call, messages.Message) (messages.Message, error) {
	return func(c *call, request messages.Message) (messages.Message, error) { return job(c, request.(R)) }
}
