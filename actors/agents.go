package actors

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"tty7/actors/internal/directory"
	"tty7/actors/internal/terminal"
	"tty7/actors/supervise"
	"tty7/internal/agent"
	"tty7/internal/agent/hooks"
	"tty7/internal/host/environment"
	"tty7/messages"
)

func init() {
	handle(listAgents)
	toPane[messages.GetReply]()
	handlePane(func(c *call, p terminal.Pane, _ messages.ResumeAgent) (messages.AgentResumed, error) {
		return p.Resume(c.ctx)
	})
	addRoute[messages.ReportHook](route{job: asJob(reportHook), outlivesCaller: true})
	handle(func(_ *call, request messages.ManageHooks) (messages.Hooks, error) {
		request.Env = callerEnv(request.Env)
		return hooks.Manage(request)
	})
	handlePane(func(c *call, p terminal.Pane, r messages.Prompt) (messages.Prompted, error) {
		return p.Prompt(c.ctx, r)
	})
	handlePane(func(c *call, p terminal.Pane, r messages.AwaitAgent) (messages.Prompted, error) {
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
	brief := request
	brief.Signal.Answer.Text = ""
	encoded, err := messages.Marshal(brief)
	if err != nil || len(encoded) > agent.MaxStateSize || len(request.Signal.Answer.Text) > agent.MaxAnswer || request.Signal.Cause != agent.CauseHook {
		return messages.Done{}, messages.Failf("that is not a hook's report")
	}
	// A report counts even if the hook has not waited for the answer.
	ctx, id := context.Background(), c.ancestorPane()
	if kind, _ := agent.Lookup(request.Signal.Agent); kind.SharedDaemon {
		id = agent.Route(request.Signal, c.candidates(ctx, kind.Slug), id, request.Named)
	}
	found, err := supervise.Ask[permit](c.Root, findPane{id})
	if err != nil || found.Actor == nil {
		return messages.Done{}, cmp.Or(err, error(messages.Failf("the hook belongs to no pane")))
	}
	if _, err = supervise.Ask[messages.Done](found.Actor, request); err == nil {
		// This is answered once the tracker has had its say, so the agent's next hook finds this one applied.
		_, err = supervise.Ask[directory.Entry](found.Actor, directory.Describe{})
	}
	return messages.Done{}, err
}

// candidates lists the panes that run an agent of this kind.
func (s *server) candidates(ctx context.Context, slug string) (found []agent.Candidate) {
	entries, _ := s.Directory.Known(ctx)
	for _, known := range entries {
		if known.Agent.Agent == slug {
			found = append(found, agent.Candidate{Pane: known.Row.ID, Dir: known.Facts.Cwd, State: known.Agent})
		}
	}
	return found
}

func listAgents(c *call, request messages.ListAgents) (list messages.Agents, _ error) {
	entries, err := c.Directory.All(c.ctx)
	if err != nil {
		return list, err
	}
	for _, known := range entries {
		switch state := known.Agent; {
		case !state.Present():
		case state.Status != agent.Unknown:
			list.Agents = append(list.Agents, agentRow(known.Row.ID, state))
		default:
			at := slices.IndexFunc(list.Diagnostics, func(d messages.AgentDiagnostic) bool { return d.Agent == state.Agent })
			if at < 0 {
				at, list.Diagnostics = len(list.Diagnostics), append(list.Diagnostics, messages.AgentDiagnostic{Agent: state.Agent})
			}
			list.Diagnostics[at].Panes = append(list.Diagnostics[at].Panes, known.Row.ID)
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
