package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"tty7/cli/mirror"
	"tty7/client"
)

// act carries out a change's verb. Each is one call of the client, so the page has no queue or rule of its own.
func (ch change) act(ctx context.Context, c *client.Client) (_ result, err error) {
	pane := client.Pane(ch.Pane)
	switch ch.Verb {
	case "prompt":
		_, err = c.Prompt(ctx, pane, ch.Text, client.PromptOptions{Queue: true, Attachments: ch.Attachments})
	case "cancel":
		_, err = c.CancelMessage(ctx, pane, ch.Message)
	case "answer":
		answer := client.AnswerOptions{Choice: ch.Choice}
		if ch.Choice == "" {
			answer.Text = &ch.Text
		}
		err = mirror.Answer(ctx, c, ch.Pane, ch.Question, answer)
	case "seen":
		err = c.MarkSeen(ctx, pane, ch.Turn)
	case "comment":
		err = mirror.SendComments(ctx, c, ch.Pane, ch.Comments)
	case "merge":
		return ch.Merge.run(ctx, c, ch.Text)
	case "task":
		made, err := ch.Task.Start(ctx, c, nil)
		return result{Pane: made.Pane}, err
	case "forward":
		return forward(ctx, c, pane, ch.Port)
	case "workspace":
		workspace, err := c.New(ctx, client.NewOptions{})
		return result{Pane: workspace.Pane}, err
	case "tab":
		tab, err := c.NewTab(ctx, ch.Workspace, client.TabOptions{})
		return result{Pane: tab.Pane}, err
	case "right", "down":
		split, err := c.Split(ctx, pane, client.SplitOptions{Beside: ch.Verb == "right"})
		return result{Pane: split.Pane}, err
	case "close":
		_, err = c.ClosePanes(ctx, pane)
	case "fit":
		_, err = c.ResizePane(ctx, pane, ch.Cols, ch.Rows)
	case "start":
		_, err = c.StartWorkspace(ctx, ch.Workspace, client.StartOptions{})
	case "resume":
		_, err = c.ResumePane(ctx, pane)
	default:
		err = fmt.Errorf("unknown verb %.40q", ch.Verb)
	}
	return result{}, err
}

// forward gives the local address of one of a far pane's ports. The forward ends with the pane.
func forward(ctx context.Context, c *client.Client, pane client.Address, port int) (result, error) {
	made, err := c.Forward(ctx, string(pane), 0)
	for _, row := range made.Forwards {
		switch {
		case row.Port == nil || *row.Port != port:
		case row.URL == nil:
			return result{}, errors.New(row.Problem)
		default:
			return result{URL: *row.URL}, nil
		}
	}
	return result{}, cmp.Or(err, fmt.Errorf("nothing in %s listens on port %d", pane, port))
}
