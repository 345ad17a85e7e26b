package actors

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"tty7/actors/index"
	"tty7/actors/supervise"
	"tty7/internal/agent"
	"tty7/internal/hooks"
	"tty7/internal/host"
	"tty7/messages"
)

// checkoutTime is how long the list of agents waits for git.
const checkoutTime = 2 * time.Second

// callerEnv is the environment that a request brought or, from another machine, the account's own.
func callerEnv(env []string) []string {
	if len(env) == 0 {
		return host.LoginEnv()
	}
	return env
}

func (*server) manageHooks(_ context.Context, request messages.ManageHooks) (messages.Hooks, error) {
	request.Env = callerEnv(request.Env)
	return hooks.Manage(request)
}

func (s *server) reportHook(ctx context.Context, request messages.ReportHook) (messages.Done, error) {
	brief := request
	brief.Signal.Answer.Text = ""
	encoded, err := messages.Marshal(brief)
	if err != nil || len(encoded) > agent.MaxSignalSize || len(request.Signal.Answer.Text) > agent.MaxAnswer || request.Signal.Cause != agent.CauseHook {
		return messages.Done{}, messages.Failf("that is not a hook's report")
	}
	id := s.ancestorPane(supervise.OriginOf(ctx))
	if kind, _ := agent.Lookup(request.Signal.Agent); kind.SharedDaemon {
		id = agent.Route(request.Signal, s.candidates(ctx, kind.Slug), id, request.Named, time.Now())
	}
	found, err := s.Index.Pane(ctx, id)
	if err != nil || found.Running() == nil {
		return messages.Done{}, cmp.Or(err, error(messages.Failf("the hook belongs to no pane")))
	}
	if _, err = supervise.Ask[messages.Done](found.Actor, request); err == nil {
		// This is answered once the tracker has had its say, so the agent's next hook finds this one applied.
		_, err = supervise.Ask[index.Entry](found.Actor, index.Describe{})
	}
	return messages.Done{}, err
}

// candidates lists the panes that run an agent of this kind.
func (s *server) candidates(ctx context.Context, slug string) (found []agent.Candidate) {
	entries, _ := s.Index.Open(ctx)
	for _, known := range entries {
		if known.Agent.Agent == slug {
			found = append(found, agent.Candidate{Pane: known.Row.ID, Dir: known.Facts.Cwd, State: known.Agent})
		}
	}
	return found
}

func (r *root) listAgents(request messages.ListAgents) (report[messages.Agents], error) {
	open, names := r.known.Open(), map[string]*string{}
	for _, known := range open {
		if _, named := names[known.Workspace]; !named && known.Workspace != "" {
			if w, err := r.known.Workspace(known.Workspace); err == nil {
				names[w.ID] = messages.OrNull(w.Name)
			}
		}
	}
	return func(ctx context.Context) (messages.Agents, error) {
		panes := index.Look(ctx, open)
		list := agentsOf(panes, request.Env)
		ctx, cancel := context.WithTimeout(ctx, checkoutTime)
		defer cancel()
		var looks sync.WaitGroup
		checkouts := map[string]func() (messages.Checkout, error){}
		for i := range list.Agents {
			row := &list.Agents[i]
			known := panes[slices.IndexFunc(panes, func(p index.Pane) bool { return p.Row.ID == row.PaneID })]
			row.WorkspaceName = names[known.Workspace]
			dir := known.Facts.Cwd
			if checkouts[dir] == nil {
				checkouts[dir] = sync.OnceValues(func() (messages.Checkout, error) {
					return index.Do(ctx, r.Index, messages.GetCheckout{Dir: dir, Env: request.Env})
				})
			}
			look := checkouts[dir]
			looks.Go(func() {
				if checkout, err := look(); err == nil && checkout.Path != "" {
					row.Branch, row.Added, row.Removed = checkout.Branch, &checkout.Added, &checkout.Removed
				}
			})
		}
		looks.Wait()
		return list, nil
	}, nil
}

func agentsOf(panes []index.Pane, env []string) (list messages.Agents) {
	for _, known := range panes {
		state := known.Agent
		if state.Status != agent.Unknown || len(known.Facts.Messages) > 0 {
			list.Agents = append(list.Agents, agentRow(known))
		}
		if state.Present() && state.Status == agent.Unknown {
			at := slices.IndexFunc(list.Diagnostics, func(d messages.AgentDiagnostic) bool { return d.Agent == state.Agent })
			if at < 0 {
				at, list.Diagnostics = len(list.Diagnostics), append(list.Diagnostics, messages.AgentDiagnostic{Agent: state.Agent})
			}
			list.Diagnostics[at].Panes = append(list.Diagnostics[at].Panes, known.Row.ID)
		}
	}
	for i := range list.Diagnostics {
		diagnose(&list.Diagnostics[i], callerEnv(env))
	}
	return list
}

func agentRow(known index.Pane) messages.Agent {
	s, facts := known.Agent, known.Facts
	return messages.Agent{Pane: known.Row.ID, PaneID: known.Row.ID, Name: messages.OrNull(known.Name), Workspace: messages.OrNull(known.Workspace), Agent: messages.OrNull(agent.Variant(s.Agent)), State: messages.AgentState{
		Status: cmp.Or(s.Status, agent.Status(messages.StateNoAgent)), Message: messages.OrNull(s.Message), Outcome: s.Outcome, SessionID: messages.OrNull(s.SessionID),
		LaunchArgv: s.LaunchArgv, Rich: s.Rich, Cwd: messages.OrNull(s.Cwd), Activity: s.Activity, Turns: s.Turns,
		Inferred: s.Inferred, Source: s.Source, SinceMs: s.Since,
		Question: messages.QuestionOf(s), Unread: facts.Agent != nil && facts.Agent.Unread, Messages: facts.Messages,
	}}
}

// diagnose says why an agent may have given no status, and what to do.
func diagnose(d *messages.AgentDiagnostic, env []string) {
	kind, _ := agent.Lookup(d.Agent)
	d.Kind = messages.DiagnosticSilent
	fix := "it has no hooks, so use `tty7 wait --settled` or `--text`"
	if kind.Hooks.Format != agent.NoHooks {
		account, _ := hooks.NewAccount(env) // with no tty7 to run, any hooks are outdated
		status := account.Status(kind)
		d.HooksState, fix = status.State, cmp.Or(status.Advice, "it may be starting, showing a dialog, or older than its hooks")
		if action := map[agent.HookState]string{agent.HooksNotInstalled: "install", agent.HooksOutdated: "update"}[d.HooksState]; action != "" {
			d.Kind, d.Action = messages.DiagnosticHooks, action
			fix = fmt.Sprintf("run `tty7 hooks install %s` and start it again", kind.Slug)
		}
	}
	var panes []string
	for _, id := range d.Panes {
		panes = append(panes, fmt.Sprintf("%%%d", id))
	}
	d.Message = fmt.Sprintf("%s in %s has given no status; %s", kind.Slug, strings.Join(panes, ", "), fix)
}
