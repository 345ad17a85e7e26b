package mcp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	osexec "os/exec"
	"slices"
	"strings"

	"tty7/client"
	"tty7/internal/host"
	"tty7/messages"
)

// A tool for each verb would take three times the list's room, so the less common ones share this
// one. It goes through `tty7 batch`, which parses as the command line does, and refuses what needs a terminal.
func init() {
	register(tool{name: "verb", does: runs, description: "Any other tty7 verb (up, export, pane move...) by its command line; --help lists them."}, verb)
}

// makers are the verbs whose result's pane is a new one.
var makers = []string{"new", "split", "pane split", "tab new", "run", "worktree new"}

type verbInput struct {
	Args  []string `json:"args"`
	Stdin string   `json:"stdin,omitempty"`
	timeoutInput
}

type verbOutput struct {
	ExitCode int             `json:"exit_code"`
	Result   json.RawMessage `json:"result,omitempty"`
	// Output is what the verb streamed: text as it is, and any other event as a line of JSON.
	Output   string `json:"output,omitempty"`
	Notes    string `json:"notes,omitempty"`
	TimedOut bool   `json:"timed_out,omitempty"`
	Problem  string `json:"problem,omitempty"`
}

// The lines that batch takes and gives.
type (
	batchRequest struct {
		ID    int      `json:"id"`
		Args  []string `json:"args"`
		Stdin string   `json:"stdin"`
	}
	batchLine struct {
		Event, Result json.RawMessage
		Exit          *int
		Error         *client.Error
		Stderr        string
	}
)

func verb(ctx context.Context, s *session, in verbInput) (verbOutput, error) {
	limited, cancel := context.WithTimeout(ctx, *in.timeout())
	defer cancel()
	var printed output
	answer, err := s.batch(limited, batchRequest{ID: 1, Args: in.Args, Stdin: in.Stdin}, &printed)
	if err != nil {
		return verbOutput{}, err
	}
	s.noteMade(in.Args, answer.Result)
	out := verbOutput{ExitCode: *answer.Exit, Result: answer.Result, Output: s.clip(printed.String()), Notes: answer.Stderr}
	switch failure := answer.Error; {
	case failure == nil:
	case failure.Code == client.CodeCancelled, failure.Code == messages.CauseTimeout:
		out.TimedOut, out.Problem = true, failure.Message
	case out.Result == nil:
		return out, withOutput{errors.New(failure.Message), out.Output + out.Notes}
	default:
		out.Problem = failure.Message
	}
	return out, nil
}

// batch makes one request, which is cancelled when ctx ends, and returns its answer.
func (s *session) batch(ctx context.Context, request batchRequest, streamed io.Writer) (batchLine, error) {
	program, err := host.Program("tty7")
	dir, unfound := host.FindDir()
	if err = cmp.Or(err, unfound); err != nil {
		return batchLine{}, err
	}
	cmd := osexec.Command(program, "--machine="+cmp.Or(s.client.Machine, messages.MachineLocal), "batch")
	cmd.Env = append(slices.Clone(s.client.Environ()), host.DirVariable+"="+string(dir))
	requests, err := cmd.StdinPipe()
	answers, unpiped := cmd.StdoutPipe()
	if err = cmp.Or(err, unpiped, cmd.Start()); err != nil {
		return batchLine{}, err
	}
	defer func() { _, _ = requests.Close(), cmd.Wait() }()
	if err := json.NewEncoder(requests).Encode(request); err != nil {
		return batchLine{}, err
	}
	defer context.AfterFunc(ctx, func() { fmt.Fprintf(requests, "{\"cancel\":%d}\n", request.ID) })()
	for lines := json.NewDecoder(answers); ; {
		var line batchLine
		if err := lines.Decode(&line); err != nil {
			return line, fmt.Errorf("tty7 ended before it answered: %w", err)
		}
		if line.Exit != nil {
			return line, nil
		}
		var text struct{ Output string }
		if bytes.HasPrefix(line.Event, []byte(`{"output":`)) && json.Unmarshal(line.Event, &text) == nil {
			_, _ = io.WriteString(streamed, text.Output)
		} else {
			_, _ = streamed.Write(append(line.Event, '\n'))
		}
	}
}

// noteMade keeps list_panes' mine true of the panes that a verb made.
func (s *session) noteMade(args []string, result json.RawMessage) {
	var made struct {
		Pane  uint64
		Panes []client.UpPane
	}
	_ = json.Unmarshal(result, &made) // Most results have neither.
	line := strings.Join(args, " ") + " "
	if slices.ContainsFunc(makers, func(verb string) bool { return strings.HasPrefix(line, verb+" ") }) && !slices.Contains(args, "--pane") {
		s.made.Store(made.Pane, true)
	}
	for _, pane := range made.Panes {
		if pane.Started {
			s.made.Store(pane.Pane, true)
		}
	}
}
