package hooks

import (
	"strings"

	"tty7/internal/agent"
	"tty7/internal/host"
	"tty7/messages"
)

// NewAccount is the account that env belongs to, with hooks that run the tty7 beside this program.
func NewAccount(env []string) (Account, error) {
	program, err := host.Program("tty7")
	return Account{Env: env, Program: program}, err
}

// Manage carries out `tty7 hooks`, in the CLI for this machine and in the server for another's caller.
func Manage(request messages.ManageHooks) (reply messages.Hooks, err error) {
	account, err := NewAccount(request.Env)
	if err != nil {
		return reply, err
	}
	var kinds []agent.Kind
	for _, slug := range request.Agents {
		kind, _ := agent.Lookup(slug)
		if kind.Hooks.Format == agent.NoHooks {
			return reply, messages.Failf("there are no hooks for %q; there are for %s", slug, strings.Join(Slugs(), ", "))
		}
		kinds = append(kinds, kind)
	}
	if kinds == nil {
		kinds = account.Found()
	}
	act := account.Status
	switch request.Action {
	case messages.HooksInstall:
		act = account.Install
	case messages.HooksUninstall:
		act = account.Uninstall
	}
	for _, kind := range kinds {
		reply.Hooks = append(reply.Hooks, act(kind))
	}
	return reply, nil
}

// Slugs lists the agents that have hooks.
func Slugs() (slugs []string) {
	for _, kind := range agent.Catalogue() {
		if kind.Hooks.Format != agent.NoHooks {
			slugs = append(slugs, kind.Slug)
		}
	}
	return slugs
}
