package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"golang.org/x/sync/errgroup"

	"tty7/internal/wire"
	"tty7/messages"
)

// A workspace is given by its name, its id or the start of its id.

// Workspaces lists them in the order in which they were made.
func (c *Client) Workspaces(ctx context.Context) (messages.Workspaces, error) {
	return wire.Ask(ctx, c, messages.ListWorkspaces{})
}

// Tree is a workspace's tabs and splits.
func (c *Client) Tree(ctx context.Context, workspace string) (messages.Tree, error) {
	return askWorkspace(ctx, c, messages.GetTree{Workspace: workspace})
}

// NewOptions are the arguments of new. The directory is by default the caller's.
type NewOptions struct {
	Launch
	// Workspace is the new workspace's name.
	Workspace string
	// Open shows it in the window that is open.
	Open bool
}

// NewResult is a new workspace with its pane. Opened says that a window shows it.
type NewResult struct {
	ID     string `json:"id"`
	Pane   uint64 `json:"pane"`
	Opened bool   `json:"opened"`
}

// New makes a workspace with one tab and one pane.
func (c *Client) New(ctx context.Context, options NewOptions) (NewResult, error) {
	launch, err := c.launch(options.Launch, ".")
	if err != nil {
		return NewResult{}, err
	}
	made, err := wire.Ask(ctx, c, messages.NewWorkspace{Name: options.Workspace, Launch: &launch, Open: options.Open})
	return NewResult{made.ID, made.Pane, made.Opened}, err
}

// NewWorkspace makes an empty workspace. Its name may be empty.
func (c *Client) NewWorkspace(ctx context.Context, name string) (messages.WorkspaceNamed, error) {
	made, err := wire.Ask(ctx, c, messages.NewWorkspace{Name: name})
	return messages.WorkspaceNamed{ID: made.ID, Name: made.Name}, err
}

// RenameWorkspace names a workspace. An empty name clears it.
func (c *Client) RenameWorkspace(ctx context.Context, workspace, name string) (messages.WorkspaceNamed, error) {
	return askWorkspace(ctx, c, messages.RenameWorkspace{Workspace: workspace, Name: name})
}

// RemoveWorkspace deletes a workspace and closes its panes.
func (c *Client) RemoveWorkspace(ctx context.Context, workspace string) (messages.WorkspaceRemoved, error) {
	return askWorkspace(ctx, c, messages.RemoveWorkspace{Workspace: workspace})
}

// AttachWorkspace takes a workspace, in this host's name, from the window that holds it.
func (c *Client) AttachWorkspace(ctx context.Context, workspace string) (messages.WorkspaceAttached, error) {
	host, err := os.Hostname()
	if err != nil {
		return messages.WorkspaceAttached{}, err
	}
	return askWorkspace(ctx, c, messages.AttachWorkspace{Workspace: workspace, By: host})
}

// DetachWorkspace lets go of a workspace. Its panes keep running.
func (c *Client) DetachWorkspace(ctx context.Context, workspace string) (messages.WorkspaceDetached, error) {
	return askWorkspace(ctx, c, messages.DetachWorkspace{Workspace: workspace})
}

// StopWorkspace ends a workspace's processes and keeps its layout.
func (c *Client) StopWorkspace(ctx context.Context, workspace string) (messages.WorkspaceStopped, error) {
	return askWorkspace(ctx, c, messages.StopWorkspace{Workspace: workspace})
}

// StartOptions are the flags of ws start.
type StartOptions struct {
	// Resume also resumes the conversations of the agents that ran there.
	Resume bool
}

// StartWorkspace starts a shell in each of a workspace's stopped panes.
func (c *Client) StartWorkspace(ctx context.Context, workspace string, options StartOptions) (messages.WorkspaceStarted, error) {
	return askWorkspace(ctx, c, messages.StartWorkspace{Workspace: workspace, Resume: options.Resume, Env: wire.Env(c)})
}

// StartAllResult holds the ids of the workspaces that were started.
type StartAllResult struct {
	Started messages.List[string] `json:"started"`
	messages.Resumption
}

// StartAllWorkspaces starts every one that is stopped. One that fails holds up no other, and is named in the error.
func (c *Client) StartAllWorkspaces(ctx context.Context, options StartOptions) (result StartAllResult, _ error) {
	listed, err := c.Workspaces(ctx)
	if err != nil {
		return result, err
	}
	stopped := slices.DeleteFunc(listed.Workspaces, func(w messages.Workspace) bool { return !w.Stopped })
	failures := make([]error, len(stopped))
	replies := make([]messages.WorkspaceStarted, len(stopped))
	var starts errgroup.Group
	starts.SetLimit(maxStarts)
	for i, w := range stopped {
		starts.Go(func() error {
			var err error
			if replies[i], err = c.StartWorkspace(ctx, w.ID, options); err != nil {
				failures[i] = fmt.Errorf("workspace %s: %w", *cmp.Or(w.Name, &w.ID), err)
			}
			return nil
		})
	}
	_ = starts.Wait()
	for i, w := range stopped {
		if failures[i] == nil {
			result.Started = append(result.Started, w.ID)
			result.Interrupted, result.Notes = append(result.Interrupted, replies[i].Interrupted...), append(result.Notes, replies[i].Notes...)
		}
	}
	return result, errors.Join(failures...)
}

// maxStarts keeps a day's shells and agents from all loading at once.
const maxStarts = 4
