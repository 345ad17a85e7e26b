package model

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"tty7/cli/mirror"
	"tty7/cli/window/input"
	"tty7/client"
)

// The fields of the form, from the top.
const (
	RepoField = iota
	AgentField
	TextField
)

// A Form is for a new task.
type Form struct {
	Machine string
	Fields  [3]Question
	// At is the field that has the keyboard.
	At       int
	Starting bool
	Problem  string
}

// OpenForm offers the repository of the pane in focus, the agent used last, and any text that was not started.
func (m *Model) OpenForm() {
	if !m.mayChange() {
		return
	}
	from := mirror.Address{Machine: m.Server.Name, Pane: m.Focused}
	if m.Inbox != nil && m.Inbox.Chosen.Pane != 0 {
		from = m.Inbox.Chosen
	}
	machine := m.Mirror.Machine(from.Machine)
	repo := cmp.Or(machine.WorkOf(from.Pane).Repo, append(machine.Repos(), machine.Panes[from.Pane].Cwd)[0])
	m.Form = &Form{Machine: from.Machine, At: TextField, Fields: [3]Question{
		{Before: []rune(m.ShortPath(from.Machine, repo)), limit: maxCommand},
		{Before: []rune(cmp.Or(m.task.Agent, machine.AgentChoices()[0])), limit: maxAnswer},
		{Before: []rune(m.task.Text), limit: maxMessage, multiline: true},
	}}
	m.Dirty = true
}

// Suggestions is what the arrows go through in the field that has the keyboard.
func (m *Model) Suggestions() (choices []string) {
	switch machine := m.Mirror.Machine(m.Form.Machine); m.Form.At {
	case RepoField:
		for _, repo := range machine.Repos() {
			choices = append(choices, m.ShortPath(machine.Name, repo))
		}
	case AgentField:
		choices = machine.AgentChoices()
	}
	return choices
}

func (m *Model) pressInForm(key input.Key) {
	f := m.Form
	field := &f.Fields[f.At]
	switch m.Dirty = true; {
	case cancels(key.Name):
		m.closeForm()
	case f.Starting:
	case key.Name == "enter" && f.At == TextField:
		m.startTask()
	case key.Name == "tab" || key.Name == "enter":
		f.At = (f.At + 1) % len(f.Fields)
	case key.Name == "backtab":
		f.At = (f.At + len(f.Fields) - 1) % len(f.Fields)
	case slices.Contains([]string{"up", "down", "C-p", "C-n"}, key.Name):
		if choices := m.Suggestions(); len(choices) > 0 {
			next, _ := m.stepInList(key.Name, slices.Index(choices, field.Text()), len(choices))
			field.Before, field.After = []rune(choices[next]), nil
		}
	default:
		field.edit(key)
	}
}

// closeForm keeps the text for the next time, unless its task is being started.
func (m *Model) closeForm() {
	if f := m.Form; f != nil && !f.Starting {
		m.task.Text = f.Fields[TextField].Text()
	}
	m.Form = nil
}

func (m *Model) startTask() {
	f := m.Form
	task := mirror.Task{Repo: f.Fields[RepoField].Text(), Agent: f.Fields[AgentField].Text(), Text: f.Fields[TextField].Text()}
	if rest, atHome := strings.CutPrefix(task.Repo+"/", "~/"); atHome && f.Machine == "" {
		task.Repo = m.Home + "/" + rest
	}
	f.Starting, f.Problem, m.task = true, "", mirror.Task{}
	var made Place
	m.act(f.Machine, func(ctx context.Context, c *client.Client) (err error) {
		made, err = task.Start(ctx, c, nil)
		return err
	}, func(err error) {
		attended := m.Form == f
		switch f.Starting = false; {
		case made.Pane == 0 && attended:
			f.Problem = err.Error()
		case made.Pane == 0:
			m.task = task
			m.tellFailure("the task was not started", err)
		default:
			if m.task.Agent = task.Agent; attended {
				m.Form = nil
			}
			if attended && m.Inbox == nil {
				m.Go(made)
			}
			m.Tell("started the task in %s", m.Address(made.Machine, made.Pane))
			m.tellFailure("the task was not given", err)
		}
	})
}
