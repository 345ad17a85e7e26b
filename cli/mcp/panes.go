package mcp

import (
	"context"
	"errors"
	"slices"

	"tty7/client"
	"tty7/messages"
)

func init() {
	register(tool{name: "list_panes", does: reads, description: "List the panes. mine: only those you made."}, listPanes)
	register(tool{name: "new_pane", does: runs,
		description: "Open a shell, or the argv in command, in a new workspace called name; or split a pane, below or beside. pane_name web is %web."}, newPane)
	register(tool{name: "resize_pane", does: arranges, description: "Resize a pane."}, resizePane)
	register(tool{name: "close_pane", does: ends, description: "Close a pane you made, ending what runs in it."}, closePane)
	register(tool{name: "procs", does: reads, description: "List a pane's processes and listening ports."}, procs)
}

type listPanesInput struct {
	Mine bool `json:"mine,omitempty"`
}

// paneList has the last of the panes, and counts the earlier ones that were left out.
type paneList struct {
	messages.Panes
	Rows    messages.List[paneRow] `json:"panes"`
	Omitted int                    `json:"omitted,omitempty"`
}

type paneRow struct {
	messages.Pane
	WorkspaceName *string `json:"workspace_name,omitempty"`
}

func listPanes(ctx context.Context, s *session, in listPanesInput) (out paneList, err error) {
	if out.Panes, err = s.panes(ctx, in.Mine); err != nil {
		return out, err
	}
	listed, err := s.client.Workspaces(ctx)
	names := map[string]*string{}
	for _, workspace := range listed.Workspaces {
		names[workspace.ID] = workspace.Name
	}
	for _, p := range out.Panes.Panes {
		row := paneRow{Pane: p}
		if p.Workspace != nil {
			row.WorkspaceName = names[*p.Workspace]
		}
		out.Rows = append(out.Rows, row)
	}
	out.Rows, out.Omitted = lastThatFit(out.Rows)
	return out, err
}

// panes with mine are those made from the pane that this server runs in or, in none, through this session.
// Only the server can tell which, since a client may have cleared the environment.
func (s *session) panes(ctx context.Context, mine bool) (messages.Panes, error) {
	reply, err := s.client.Panes(ctx, client.PanesOptions{All: true, Mine: mine})
	if err == nil || !mine {
		return reply, err
	}
	reply, err = s.client.Panes(ctx, client.PanesOptions{All: true})
	reply.Panes = slices.DeleteFunc(reply.Panes, func(p messages.Pane) bool {
		_, made := s.made.Load(p.Pane)
		return !made
	})
	return reply, err
}

type newPaneInput struct {
	Command  []string `json:"command,omitempty"`
	Name     string   `json:"name,omitempty"`
	PaneName string   `json:"pane_name,omitempty"`
	launchInput
	Split  address `json:"split,omitempty"`
	Beside bool    `json:"beside,omitempty"`
}

type newPaneOutput struct {
	// NewResult is nil for a split.
	*client.NewResult
	Pane uint64 `json:"pane"`
}

func newPane(ctx context.Context, s *session, in newPaneInput) (out newPaneOutput, err error) {
	launch := in.launch(in.Command)
	launch.Name = in.PaneName
	switch {
	case in.Split != "" && in.Name != "":
		return out, errors.New("name is for a new workspace, and split makes none; pane_name names the pane")
	case in.Split != "":
		var made messages.PaneMade
		made, err = s.client.Split(ctx, client.Address(in.Split), client.SplitOptions{Launch: launch, Beside: in.Beside})
		out.Pane = made.Pane
	case in.Beside:
		return out, errors.New("beside goes with split, which names the pane")
	default:
		var made client.NewResult
		made, err = s.client.New(ctx, client.NewOptions{Launch: launch, Workspace: in.Name})
		out = newPaneOutput{&made, made.Pane}
	}
	s.made.Store(out.Pane, true)
	return out, err
}

type resizeInput struct {
	paneInput
	sizeInput
}

func resizePane(ctx context.Context, s *session, in resizeInput) (messages.PaneSize, error) {
	return s.client.ResizePane(ctx, in.pane(), int(in.Cols), int(in.Rows))
}

func closePane(ctx context.Context, s *session, in paneInput) (messages.PanesClosed, error) {
	target, err := s.client.Resolve(ctx, in.pane())
	if err != nil {
		return messages.PanesClosed{}, err
	}
	c, address := target.Client, client.Pane(target.ID)
	pane, _ := c.Pane(ctx, address) // closing gives the better error
	reply, err := c.ClosePanes(ctx, address)
	if len(reply.Errors) > 0 {
		err = errors.New(reply.Errors[0])
	}
	if err != nil || pane.Workspace == nil {
		return reply, err
	}
	// The workspace that new_pane made would otherwise stay for ever.
	if tree, gone := c.Tree(ctx, *pane.Workspace); gone == nil && len(tree.Tabs) == 0 {
		_, err = c.RemoveWorkspace(ctx, tree.ID)
	}
	return reply, err
}

func procs(ctx context.Context, s *session, in paneInput) (messages.Processes, error) {
	return s.client.Processes(ctx, in.pane())
}
