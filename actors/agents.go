package actors

import (
	"fmt"
	"slices"
	"strings"

	"tty7/actors/pane"
	"tty7/internal/agent"
	"tty7/internal/agent/hooks"
	"tty7/internal/host/environment"
	"tty7/messages"
)

func init() {
	handle(listAgents)
	handle(reportHook)
	handle(func(_ *call, request messages.ManageHooks) (messages.Hooks, error) {
		request.Env = callerEnv(request.Env)
		return hooks.Manage(request)
	})
	handleTouching(func(r messages.Prompt) uint64 { return r.Pane }, func(c *call, p *pane.Pane, r messages.Prompt) (messages.Prompted, error) {
		return p.Prompt(c.ctx, r)
	})
	handleTouching(func(r messages.AwaitAgent) uint64 { return r.Pane }, func(c *call, p *pane.Pane, r messages.AwaitAgent) (messages.Prompted, error) {
		return p.AwaitAgent(c.ctx, r)
	})
}

// callerEnv is the environment that a request brought or, from another machine, the account's own.
func callerEnv(env []string) []string {
	if len(env) == 0 {
		return environment.Login()
	}
	return env
}

func reportHook(c *call, request messages.ReportHook) (messages.Done, error) {
	if encoded, err := messages.Marshal(request); err != nil || len(encoded) > agent.MaxStateSize || request.Signal.Cause != agent.CauseHook {
		return messages.Done{}, messages.Failf("that is not a hook's report")
	}
	id := c.callerPane()
	if kind, _ := agent.Lookup(request.Signal.Agent); kind.SharedDaemon {
		id = agent.Route(request.Signal, c.panes.Running(kind.Slug), id, request.Named)
	}
	found, ok := c.panes.Find(id)
	if !ok {
		return messages.Done{}, messages.Failf("the hook belongs to no pane")
	}
	return messages.Done{}, found.Report(request.Signal)
}

func listAgents(c *call, request messages.ListAgents) (list messages.Agents, _ error) {
	for _, p := range c.panes.All() {
		known, err := p.Describe()
		switch state := known.Agent; {
		case err != nil || !state.Present():
		case state.Status != agent.Unknown:
			list.Agents = append(list.Agents, agentRow(p.ID, state))
		default:
			at := slices.IndexFunc(list.Diagnostics, func(d messages.AgentDiagnostic) bool { return d.Agent == state.Agent })
			if at < 0 {
				at, list.Diagnostics = len(list.Diagnostics), append(list.Diagnostics, messages.AgentDiagnostic{Agent: state.Agent})
			}
			list.Diagnostics[at].Panes = append(list.Diagnostics[at].Panes, p.ID)
		}
	}
	for i := range list.Diagnostics {
		diagnose(&list.Diagnostics[i], callerEnv(request.Env))
	}
	return list, nil
}

func agentRow(id uint64, s agent.State) messages.Agent {
	return messages.Agent{PaneID: id, Agent: messages.OrNull(agent.Variant(s.Agent)), State: messages.AgentState{
		Status: s.Status, Message: messages.OrNull(s.Message), Outcome: s.Outcome, SessionID: messages.OrNull(s.SessionID),
		LaunchArgv: s.LaunchArgv, Rich: s.Rich, Cwd: messages.OrNull(s.Cwd), Activity: s.Activity, Turns: s.Turns,
		Inferred: s.Inferred, Source: s.Source, SinceMs: s.Since,
	}}
}

// diagnose says why an agent may have given no status, and what to do.
func diagnose(d *messages.AgentDiagnostic, env []string) {
	kind, _ := agent.Lookup(d.Agent)
	d.Kind = messages.DiagnosticSilent
	fix := "it has no hooks, so use `tty7 wait --settled` or `--text`"
	if kind.Hooks.Format != agent.NoHooks {
		account, _ := hooks.NewAccount(env) // with no tty7 to run, any hooks are outdated
		d.HooksState = account.Status(kind).State
		fix = "it may be starting, showing a dialog, or older than its hooks"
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
