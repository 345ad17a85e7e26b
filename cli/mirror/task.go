package mirror

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"tty7/client"
	"tty7/internal/agent"
)

// A Task is what the form for a new one holds. Repo is any directory of a repository, and Agent is a slug.
type Task struct {
	Repo  string `json:"repo"`
	Agent string `json:"agent"`
	Text  string `json:"text"`
}

// AgentChoices has every agent that can be started, with those that run on the machine first, the latest first.
func (m *Machine) AgentChoices() (slugs []string) {
	latest := map[string]int64{}
	for _, running := range m.agents {
		latest[running.Name] = max(latest[running.Name], running.Since, 1)
	}
	for _, kind := range agent.Catalogue() {
		slugs = append(slugs, kind.Slug)
		latest[kind.Slug] = max(latest[kind.Slug], latest[strings.ToLower(agent.Variant(kind.Slug))])
	}
	slices.SortStableFunc(slugs, func(a, b string) int { return int(max(-1, min(latest[b]-latest[a], 1))) })
	return slugs
}

// Start makes a worktree, starts the agent there on the text, and returns its pane. setup, which may be
// nil, is given what the repository's set-up script prints.
func (t Task) Start(ctx context.Context, c *client.Client, setup io.Writer) (Place, error) {
	t.Repo, t.Agent, t.Text = strings.TrimSpace(t.Repo), strings.TrimSpace(t.Agent), strings.TrimSpace(t.Text)
	switch {
	case t.Repo == "":
		return Place{}, errors.New("the task needs a repository")
	case t.Agent == "":
		return Place{}, errors.New("the task needs an agent")
	case t.Text == "":
		return Place{}, errors.New("say what the agent is to do")
	}
	made, err := c.NewWorktree(ctx, client.WorktreeOptions{Repo: t.Repo, Agent: t.Agent, Task: t.Text, SetupOutput: setup})
	return Place{Machine: c.Machine, Workspace: made.Workspace, Pane: made.Pane}, err
}
