package cli

import (
	"cmp"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"tty7/internal/agent"
	"tty7/internal/hooks"
	"tty7/messages"
)

func init() { register("hooks", newHooks) }

func newHooks(a *app) *cobra.Command {
	member := func(action messages.HookAction, short string) *cobra.Command {
		return &cobra.Command{
			Use:       string(action) + " [AGENT...]",
			Short:     short,
			Long:      short + ".\nWith no name: those found on the machine. The names are\n" + strings.Join(hooks.Slugs(), " ") + ".",
			Example:   "  tty7 hooks " + string(action) + " claude codex",
			ValidArgs: hooks.Slugs(),
			Args:      cobra.ArbitraryArgs,
			RunE: func(_ *cobra.Command, slugs []string) error {
				reply, err := a.client().Hooks(a.ctx, action, slugs...)
				if err != nil {
					return err
				}
				return a.printHooks(action, reply)
			},
		}
	}
	return group("hooks", "Manage the hooks through which agents report their status", "  tty7 hooks install",
		member(messages.HooksInstall, "Add tty7's hooks to agents' settings, leaving the rest as it is"),
		member(messages.HooksUninstall, "Take tty7's hooks out of agents' settings"),
		member(messages.HooksStatus, "Show whether agents' hooks are installed and up to date"))
}

func (a *app) printHooks(action messages.HookAction, reply messages.Hooks) error {
	t := table{header: []string{"AGENT", "STATE", "FILE"}, whenEmpty: "no agents found on this machine; name one to act on it anyway"}
	var problems []error
	for _, row := range reply.Hooks {
		t.add(row.Agent, string(row.State), row.Path)
		if row.Problem != "" {
			problems = append(problems, errors.New(row.Problem))
		}
		if note := cmp.Or(row.Problem, row.Advice); note != "" {
			t.footer = append(t.footer, note)
		}
	}
	if action != messages.HooksStatus && problems != nil {
		return errors.Join(problems...)
	}
	return a.print(reply, t.String())
}

// hooksReport is doctor's part on hooks.
type hooksReport struct {
	Installed    messages.List[string] `json:"installed"`
	Outdated     messages.List[string] `json:"outdated"`
	NotInstalled messages.List[string] `json:"not_installed"`
	Disabled     messages.List[string] `json:"disabled,omitempty"`
}

func (d *doctor) checkHooks() {
	reply, err := d.client().Hooks(d.ctx, messages.HooksStatus)
	if err != nil {
		d.rows.add("hooks", err.Error())
		return
	}
	report := &d.report.Hooks
	lists := map[agent.HookState]*messages.List[string]{
		agent.HooksInstalled: &report.Installed, agent.HooksOutdated: &report.Outdated, agent.HooksNotInstalled: &report.NotInstalled,
		agent.HooksDisabled: &report.Disabled,
	}
	var parts []string
	for _, row := range reply.Hooks {
		list := cmp.Or(lists[row.State], &report.NotInstalled)
		*list = append(*list, row.Agent)
		parts = append(parts, row.Agent+": "+cmp.Or(row.Problem, row.Advice, strings.ReplaceAll(string(row.State), "_", " ")))
	}
	summary := cmp.Or(strings.Join(parts, ", "), "no agents found on this machine")
	if len(report.Installed)+len(report.Disabled) < len(reply.Hooks) {
		summary += "; run `tty7 hooks install`"
	}
	d.rows.add("hooks", summary)
}
