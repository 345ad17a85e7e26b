package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"tty7/client"
	"tty7/messages"
)

func addPaneTools(t toolbox) {
	add(t, "list_panes", reads, "List the panes with their directory, foreground program and creator.", listPanes)
	add(t, "new_pane", adds, "Open a terminal in a workspace of its own. It runs a shell unless a command is given, and stays until close_pane.", newPane)
	add(t, "exec", alters, "Run one shell line at a pane's prompt and return its output and exit code. The shell keeps its directory and "+
		"variables between calls. Refused if the pane is busy. After a timeout the command keeps running: wait until free, then capture.", exec)
	add(t, "send", alters, "Type text, then keys, then Enter into a pane, and return at once. Use it to start a long-running command, "+
		"answer a program or a dialog, or interrupt with the key C-c. Follow it with wait.", send)
	add(t, "capture", reads, "Read a pane's output as plain text, the last 32 kB at most. Pass the cursor of an earlier capture or wait to read only what is new.", capture)
	add(t, "wait", reads, "Block until one of the conditions holds in any of the panes, and say which. With no condition: until an agent "+
		"needs an answer, finishes its turn or exits. Returns early, unmatched, if the awaited command has died.", wait)
	add(t, "close_pane", alters, "Close a pane that you created, ending what runs in it. A workspace goes with its last pane.", closePane)
}

type listPanesInput struct {
	Mine bool `json:"mine,omitempty" jsonschema:"only those created from the pane that this server runs in"`
}

func listPanes(ctx context.Context, c *client.Client, in listPanesInput) (out paneList, err error) {
	reply, err := client.Ask(ctx, c, messages.ListPanes{All: true, Mine: in.Mine})
	const maxRows = 200 // about maxOutput
	out.Omitted = max(0, len(reply.Panes)-maxRows)
	for _, p := range reply.Panes[out.Omitted:] {
		out.Panes = append(out.Panes, paneRow{p.Pane, p.Title, p.Cwd, p.Live, p.ExitCode, p.CreatedBy})
	}
	return out, err
}

type paneList struct {
	Panes   messages.List[paneRow] `json:"panes"`
	Omitted int                    `json:"omitted,omitempty" jsonschema:"how many earlier panes were left out"`
}

type paneRow struct {
	Pane      uint64  `json:"pane"`
	Program   string  `json:"program"`
	Cwd       string  `json:"cwd"`
	Live      bool    `json:"live"`
	ExitCode  *int    `json:"exit_code,omitempty"`
	CreatedBy *uint64 `json:"created_by,omitempty"`
}

type newPaneInput struct {
	Cwd     string   `json:"cwd,omitempty" jsonschema:"where it starts; by default this server's directory"`
	Name    string   `json:"name,omitempty" jsonschema:"the workspace's name, which the user sees"`
	Command []string `json:"command,omitempty" jsonschema:"an argv to run in place of a shell"`
}

type newPaneOutput struct {
	Pane      uint64 `json:"pane"`
	Workspace string `json:"workspace"`
}

func newPane(ctx context.Context, c *client.Client, in newPaneInput) (newPaneOutput, error) {
	dir, err := c.Path(cmp.Or(in.Cwd, "."))
	if err != nil {
		return newPaneOutput{}, err
	}
	made, err := client.Call(ctx, c, messages.NewWorkspace{Name: in.Name, Launch: &messages.Launch{Dir: dir, Argv: in.Command, Env: c.Env()}})
	return newPaneOutput{made.Pane, made.ID}, err
}

type execInput struct {
	paneInput
	Command string `json:"command" jsonschema:"one line for the shell"`
	timeoutInput
}

type execOutput struct {
	Output   string          `json:"output"`
	ExitCode *int            `json:"exit_code" jsonschema:"null if the command has not ended"`
	Ending   messages.Ending `json:"ending" jsonschema:"finished, timed_out, pane_exited, or rejected or incomplete for a line that the shell did not run"`
	Problem  string          `json:"problem,omitempty"`
}

func exec(ctx context.Context, c *client.Client, in execInput) (execOutput, error) {
	var output tail
	reply, err := c.Exec(ctx, client.Pane(in.Pane), in.Command, client.ExecOptions{Timeout: in.timeout(), Output: &output})
	if err == nil && reply.Ending == messages.EndingRefused {
		err = errors.New(reply.Problem)
	}
	return execOutput{output.String(), reply.Exit, reply.Ending, reply.Problem}, err
}

type sendInput struct {
	paneInput
	Text  string   `json:"text,omitempty" jsonschema:"typed exactly; a newline is an Enter unless paste is set"`
	Paste bool     `json:"paste,omitempty" jsonschema:"paste the text, so that its lines are not submitted one by one"`
	Keys  []string `json:"keys,omitempty" jsonschema:"enter, escape, tab, backspace, up, down, left, right, C-c, C-d, M-x and the like"`
	Enter bool     `json:"enter,omitempty" jsonschema:"press Enter last"`
}

type sendOutput struct {
	Bytes int      `json:"bytes"`
	Notes []string `json:"notes,omitempty"`
}

func send(ctx context.Context, c *client.Client, in sendInput) (sendOutput, error) {
	if in.Text == "" && len(in.Keys) == 0 && !in.Enter {
		return sendOutput{}, errors.New("nothing to send; give text, keys or enter")
	}
	reply, err := client.Call(ctx, c, messages.Send{Pane: in.Pane, Text: []byte(in.Text), Paste: in.Paste, Keys: in.Keys, Enter: in.Enter})
	return sendOutput{len(in.Text), reply.Notes}, err
}

type captureInput struct {
	paneInput
	Screen bool   `json:"screen,omitempty" jsonschema:"only the visible rows, as for a full-screen program or a dialog"`
	Tail   uint16 `json:"tail,omitempty" jsonschema:"only the last so many lines"`
	Since  *int64 `json:"since,omitempty" jsonschema:"an earlier cursor"`
}

type captureOutput struct {
	Text   string `json:"text"`
	Cursor int64  `json:"cursor"`
}

func capture(ctx context.Context, c *client.Client, in captureInput) (captureOutput, error) {
	if in.Screen && in.Since != nil {
		return captureOutput{}, errors.New("give screen or since, not both")
	}
	var text tail
	reply, err := c.Capture(ctx, client.Pane(in.Pane), client.CaptureOptions{Plain: true, Screen: in.Screen, Tail: int(in.Tail), Since: in.Since, Output: &text})
	return captureOutput{text.String(), reply.Cursor}, err
}

type waitInput struct {
	Panes     []uint64         `json:"panes" jsonschema:"one or more pane ids"`
	Until     []messages.State `json:"until,omitempty" jsonschema:"free (the shell is at its prompt), input (a program wants input), exit, no-agent, or an agent's idle, working, waiting or done"`
	Changed   bool             `json:"changed,omitempty" jsonschema:"the state must have been entered since the last send, exec, prompt or matched wait"`
	Text      string           `json:"text,omitempty" jsonschema:"a line holding this, printed since text was last sent"`
	Regex     string           `json:"regex,omitempty" jsonschema:"as text, for an RE2 expression"`
	Port      uint16           `json:"port,omitempty" jsonschema:"a process of the pane listens on this TCP port"`
	SettledMs uint32           `json:"settled_ms,omitempty" jsonschema:"no input or output for this long"`
	timeoutInput
}

type waitOutput struct {
	messages.WaitReport
	Problem string `json:"problem,omitempty" jsonschema:"why nothing matched"`
}

func wait(ctx context.Context, c *client.Client, in waitInput) (waitOutput, error) {
	if len(in.Panes) == 0 {
		return waitOutput{}, errors.New("name at least one pane")
	}
	for _, state := range in.Until {
		if !slices.Contains(messages.States(), state) {
			return waitOutput{}, fmt.Errorf("%q is not a state; they are %s", state, strings.Trim(fmt.Sprint(messages.States()), "[]"))
		}
	}
	var panes []client.Address
	for _, id := range in.Panes {
		panes = append(panes, client.Pane(id))
	}
	reply, err := c.WaitAny(ctx, panes, client.WaitOptions{
		Until: in.Until, Changed: in.Changed, Text: in.Text, Regex: in.Regex, Port: int(in.Port),
		Settled: time.Duration(in.SettledMs) * time.Millisecond, Timeout: in.timeout(),
	})
	return waitOutput{reply.WaitReport, reply.Problem}, err
}

func closePane(ctx context.Context, c *client.Client, in paneInput) (messages.PanesClosed, error) {
	pane, _ := client.Ask(ctx, c, messages.GetPane(in)) // closing gives the better error
	reply, err := client.Call(ctx, c, messages.ClosePanes{Panes: []uint64{in.Pane}})
	if err == nil && len(reply.Errors) > 0 {
		err = errors.New(reply.Errors[0])
	}
	if err != nil || pane.Workspace == nil {
		return reply, err
	}
	// No tool removes a workspace, so the one that new_pane made would otherwise stay for ever.
	if tree, gone := client.Ask(ctx, c, messages.GetTree{Workspace: *pane.Workspace}); gone == nil && len(tree.Tabs) == 0 {
		_, err = client.Call(ctx, c, messages.RemoveWorkspace{Workspace: tree.ID})
	}
	return reply, err
}
